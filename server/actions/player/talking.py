"""Talking to other players, and watching them."""

from dataclasses import replace

from turnpost.server.actions.actors import Proof
from turnpost.server.actions.declaring import action
from turnpost.server.actions.fields import (
    BOARD,
    OTHER,
    PLAYER,
    PLAYER_WITH_PASSWORD,
    SEAT,
    SPEECH,
    some_players,
)
from turnpost.server.actions.results import Result
from turnpost.server.club.boards import challenges, talk
from turnpost.server.club.members import mutes
from turnpost.server.club.members.players import require_can_play
from turnpost.server.club.members.speech import Speech
from turnpost.server.club.notifications.views import view_for_sender
from turnpost.server.club.transaction import Transaction
from turnpost.server.store import Board, Player, Seat

#: A reply to a message answers it with no password.
AUTHOR = replace(PLAYER, needs=Proof.TOKEN)
RECIPIENTS = some_players("<to>...", least=1, what="recipient")


@action("GAME chat", SEAT, SPEECH, is_talk=True)
def chat(tx: Transaction, seat: Seat, speech: Speech) -> Result:
    """Send your text, or the body of your mail, to the board's other players. Only they see it."""
    talk.say(tx, seat, speech)
    view = view_for_sender(tx, seat.board, prefer=seat.player)
    facts = {"removed": speech.removed, "slip": None}
    return Result("board/passed_on", facts, view=view, leads_to=seat.board)


@action("message", AUTHOR, RECIPIENTS, SPEECH, is_talk=True)
def message(tx: Transaction, player: Player, players: list[Player], speech: Speech) -> Result:
    """Send your text, or the body of your mail, to the players that you name.

    They can reply, and no one sees anyone's address.
    """
    to = [require_can_play(recipient) for recipient in dict.fromkeys(players)]
    talk.message(tx, player, to, speech)
    return Result("message_sent", {"count": len(to), "to": to, "removed": speech.removed})


@action(
    "broadcast",
    PLAYER_WITH_PASSWORD,
    SPEECH,
    is_talk=True,
    question=lambda **_: "Mail this to the whole club? It cannot be called back.",
)
def broadcast(tx: Transaction, player: Player, speech: Speech) -> Result:
    """Send your text, or the body of your mail, to the whole club, if the admin allows you to.

    Players who have turned broadcasts off do not get it.
    """
    count = talk.broadcast(tx, player, speech)
    return Result("message_sent", {"count": count, "to": (), "removed": speech.removed})


@action("mute", PLAYER, OTHER)
def mute(tx: Transaction, player: Player, other: Player) -> Result:
    """Get no more messages, chat or challenges from that player, who is not told."""
    mutes.mute(tx, player, other)
    challenges.apply_mute(tx, player, other)
    return _who_is_muted(tx, player, other)


@action("unmute", PLAYER, OTHER)
def unmute(tx: Transaction, player: Player, other: Player) -> Result:
    """Hear from that player again."""
    mutes.unmute(tx, player, other)
    challenges.apply_mute(tx, player, other)
    return _who_is_muted(tx, player, other)


def _who_is_muted(tx: Transaction, player: Player, other: Player) -> Result:
    return Result("muted", {"player": player, "other": other, "muted": mutes.muted_by(tx, player)})


@action("GAME watch", BOARD, PLAYER, aliases=("GAME subscribe",))
def watch(tx: Transaction, board: Board, player: Player) -> Result:
    """Get a mail for each move of someone else's board."""
    talk.watch(board, player)
    return Result("board/watching", {"player": player}, view=view_for_sender(tx, board))


@action("GAME unwatch", BOARD, PLAYER, aliases=("GAME unsubscribe",))
def unwatch(tx: Transaction, board: Board, player: Player) -> Result:
    """Stop watching a board."""
    talk.unwatch(board, player)
    return Result("board/not_watching", {"player": player}, view=view_for_sender(tx, board))
