"""The exceptions by which the club refuses something, or puts it off."""

from turnpost.server.store import Board, Player


class Refusal(Exception):
    """Why nothing was done, in the player's terms.

    The reason repeats no word that we did not recognise: it may be a password in the wrong place.
    """

    def __init__(
        self,
        reason: str,
        *,
        send: str | tuple[str, ...] = (),
        tip: str = "",
        board: Board | None = None,
        player: Player | None = None,
    ) -> None:
        """`send` is a command to try instead, and `tip` says how to write it in a mail.

        `board` is shown, as `player` sees it.
        """
        super().__init__(reason)
        self.send = (send,) if isinstance(send, str) else send
        self.tip = tip
        self.board = board
        self.player = player
        #: The reason for anyone but that player, if the real one may give away their secrets.
        self.in_public = reason


class TryLater(Exception):
    """A budget is used up. Nothing is stored, and the sender's mail server tries again."""
