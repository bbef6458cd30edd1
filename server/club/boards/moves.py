"""Playing. A mail, a click and the computer all come through `play`."""

import re
from collections.abc import Callable
from contextlib import suppress

from turnpost.games import GameError, IllegalMove, UnreadableMove
from turnpost.server.club.boards import (
    autoroll,
    leaving,
    move_numbers,
    offers,
    plies,
    queue,
    talk,
)
from turnpost.server.club.boards.events import Forced
from turnpost.server.club.boards.positions import keeps_secrets, position_of
from turnpost.server.club.boards.seats import refusal_at, require_active, require_turn, seat_of
from turnpost.server.club.members.speech import SILENCE, Speech
from turnpost.server.club.transaction import Transaction
from turnpost.server.referee import GameFault, Position
from turnpost.server.store import Board, Seat, Status


def _resign(tx: Transaction, seat: Seat) -> None:
    if seat.board.status is not Status.OPEN:
        require_active(seat)
    leaving.resign(tx, seat)


def _is_asked(seat: Seat) -> bool:
    """Whether an offer waits for this seat's answer."""
    return seat.player in seat.board.answerers and seat.board.offered_by != seat.side


def decline(tx: Transaction, seat: Seat) -> None:
    board = seat.board
    if _is_asked(seat):
        return offers.reject(tx, seat)
    if board.status is Status.OPEN and seat is not board.poster:
        return leaving.resign(tx, seat)
    require_active(seat)
    if not may_decline(seat):
        cause = "You have moved on it"
        if board.is_binding:
            cause = "It is a tournament's" if board.tournament else "It is a ladder's"
        raise refusal_at(seat, f"Board {board.id} cannot be declined. {cause}, so resign instead.")
    return leaving.decline(tx, seat)


def may_decline(seat: Seat) -> bool:
    board = seat.board
    if board.status is Status.OPEN:
        return seat is not board.poster
    return board.status is Status.ACTIVE and not (seat.has_moved or seat.is_out or board.is_binding)


#: What a player may send in place of a move, in any game.
KEYWORDS: dict[str, Callable[[Transaction, Seat], None]] = {
    "resign": _resign,
    "propose": offers.propose_draw,
    "undo": offers.ask_undo,
    "accept": offers.accept,
    "reject": offers.reject,
    "withdraw": offers.withdraw,
    "swap": offers.swap,
    "decline": decline,
}
_PASS = "pass"
#: In a match, this offers to give up only the game under way.
RESIGN_GAME = "resign:game"
_RESIGNING = re.compile(r"resign[ :](?:(?:the|this) )?(?:whole )?(game|match)", re.I)


def reads_as_move(board: Board, text: str) -> bool:
    """Whether the text has the shape of a move here, legal or not."""
    try:
        position_of(board).parse_run(move_numbers.split_number(text)[0])
    except UnreadableMove:
        return False
    except (IllegalMove, GameFault):  # Playing it will say what is wrong.
        pass
    return True


def is_keyword(seat: Seat, text: str) -> bool:
    """Whether it is the server's. A legal move wins over any word but `resign` and an answer."""
    board, word = seat.board, text.lower()
    if word not in KEYWORDS or word == "resign" or _is_asked(seat):
        return word in KEYWORDS
    if seat is board.to_move and seat.player not in board.answerers and not board.set_aside_at:
        with suppress(GameFault):
            return not position_of(board).legal_among((text,)).get(text)
    return True


def play(
    tx: Transaction,
    seat: Seat,
    text: str,
    chat: Speech = SILENCE,
    add_lines: Callable[[], None] | None = None,
) -> None:
    """Do what `text` says for this seat, and pass `chat` on with it.

    `add_lines` queues the lines that come with a move. It runs before any answer to that move.
    """
    board, player = seat.board, seat.player  # After a swap, the seat is the other player's.
    seat.moved_on_web_at = tx.now if tx.sender.is_on_web else None
    text, is_on = autoroll.split(text)
    if is_on is not None:
        routine = autoroll.switch(seat, is_on)
        if not (text := text or routine or ""):
            talk.say_with_move(tx, seat, chat)
            if add_lines:
                add_lines()
            return
    text = _with_plain_resign(seat, move_numbers.without_number(seat, text))
    seat.is_hidden_by_mute = False
    if act := KEYWORDS.get(text.lower()) if is_keyword(seat, text) else None:
        if board.to_move and not board.set_aside_at:
            position_of(board).check()
        act(tx, seat)
    else:
        require_turn(seat)
        planned = plies.plan(board, *legal_run(seat, position_of(board), text))
        offers.lapse_after_move(seat)
        # A line may start with the opponent's forced move, so that waits until it is queued.
        forced = [ply.kind is Forced and ply.side != seat.side for ply in planned]
        count = forced.index(True) if add_lines and any(forced) else len(planned)
        plies.carry_out(tx, board, planned[:count])
    for address in player.addresses:  # Wherever they moved from, they are still there.
        address.forget_bounces()
    if own := seat_of(board, player):
        talk.say_with_move(tx, own, chat)
    if add_lines:
        add_lines()
    if act is None:
        queue.play_out(tx, seat, planned[:count], planned[count:])


def _with_plain_resign(seat: Seat, text: str) -> str:
    """`resign`, if the text gives up the whole board. An offer of less must wait for its turn."""
    if "resign" not in text.lower() or text.lower() == "resign":
        return text
    position, found = position_of(seat.board), _RESIGNING.fullmatch(text)
    if found and (found[1].lower() == "match" or not position.is_match):
        return "resign"
    if position.may_resign_a_game and seat.board.to_move not in (None, seat):
        raise refusal_at(
            seat,
            "You can offer to resign a game only on your own turn, so send that again when it"
            " comes. Nothing has been given up.",
        )
    return text


def legal_run(seat: Seat, position: Position, text: str) -> tuple[str, ...]:
    """The canonical text of each move that the text holds, or a refusal that shows the board."""
    try:
        return position.parse_run(text)
    except GameError as error:
        is_pass = isinstance(error, UnreadableMove) and text.lower() == _PASS
        reason = "This game has no passing: you must make a move." if is_pass else str(error)
        refusal = refusal_at(seat, reason)
        if keeps_secrets(seat.board):
            refusal.in_public = "That is not a legal move. Only your own address is told why."
        raise refusal from None
