"""Playing at a board."""

from collections.abc import Callable, Sequence

from turnpost.server.actions.declaring import Field, action
from turnpost.server.actions.fields import ADD_LINES, BOARD, SEAT, SPEECH, many, read_count
from turnpost.server.actions.reading import UsageError, WordReader
from turnpost.server.actions.results import Result
from turnpost.server.club.boards import (
    autoroll,
    move_numbers,
    moves,
    pending_moves,
    queue_reading,
    talk,
)
from turnpost.server.club.boards import queue as queues
from turnpost.server.club.boards.positions import keeps_secrets
from turnpost.server.club.boards.queue_reading import Plan
from turnpost.server.club.members.speech import SILENCE, Speech
from turnpost.server.club.notifications.views import view_for_sender
from turnpost.server.club.transaction import Transaction
from turnpost.server.store import Board, Player, Seat


def _read_move(words: WordReader) -> str:
    """All of the words that are left."""
    parts = [words.take_move()]
    while words.more():
        parts.append(words.take_move())
    return " ".join(parts)


def _read_plan(words: WordReader) -> Plan:
    return queue_reading.plan_in(_read_move(words))


def _read_switch(words: WordReader) -> str:
    word = words.take("switch") if words.more() else "on"
    if word not in ("on", "off"):
        raise UsageError("After the password comes on, off, or nothing.")
    return autoroll.ON if word == "on" else autoroll.OFF


SWITCH = Field("switch", "[on|off]", "on or off", _read_switch)
AMOUNT = Field("amount", "<how much>", "How much", _read_move)
MOVE = Field("move", "<move>", "Your move", _read_move)
MOVES = Field("texts", "<move>...", "The moves", many(WordReader.take_move, "moves", least=1))
PLAN = Field(
    "plan", "[if <move> then] <move>...", "A move, or a line: if a move then a move", _read_plan
)
LINES = Field(
    "numbers",
    "[<line>...]",
    "The numbers of the lines, or none for all",
    many(read_count, "lines"),
    is_addition=True,
)


@action("GAME move", SEAT, MOVE, SPEECH, ADD_LINES)
def move(
    tx: Transaction, seat: Seat, move: str, speech: Speech, add_lines: Callable[[], None] | None
) -> Result:
    """Play a move. You can also just reply to the board's mail with the move.

    Text under the move goes to your opponent. In a game where a move can earn another move, you may
    send several at once, as in 3 6 1.

    These words can stand in place of a move. "resign" gives up the board. "propose" offers a draw,
    and "undo" asks to take your last move back. "accept" and "reject" answer such an offer, and
    "withdraw" takes back your own. "decline" turns down a challenge on which you have not moved.
    "swap" takes over the first player's side, as the second player's first move on a board with
    -swap.

    An offer ends when the other player moves, unless they had queued that move. A draw can be
    accepted only once both players have moved, and an earlier offer waits until then.

    A move may have a number, which counts the moves of all sides: d3#7 plays d3 only as the board's
    seventh move. If it is not your turn and that number is still to come, the move is queued.
    """
    if move_numbers.is_for_later(seat, move):
        replaced = queue_reading.add(seat, (None, move))
        talk.say_with_move(tx, seat, speech)
        return _listing(tx, seat, "queued", replaced=replaced)
    return _playing(tx, seat, move, speech, add_lines)


def _playing(
    tx: Transaction,
    seat: Seat,
    text: str,
    speech: Speech = SILENCE,
    add_lines: Callable[[], None] | None = None,
) -> Result:
    board, count = seat.board, len(seat.board.moves)
    moves.play(tx, seat, text, speech, add_lines)
    if len(board.moves) > count or not autoroll.is_only_a_switch(text):
        return Result(leads_to=board)
    view = view_for_sender(tx, board, prefer=seat.player).brief()
    return Result("board/autoroll", {"is_on": seat.autoroll}, view=view, leads_to=board)


@action("GAME autoroll", SEAT, SWITCH)
def set_autoroll(tx: Transaction, seat: Seat, switch: str) -> Result:
    """Have the server roll for you on this board, without asking whether you want to double.

    This lasts until you turn it off. If you are being asked now, the server rolls at once. You can
    also just reply "autoroll" or "autoroll off", by itself or after a move.
    """
    return _playing(tx, seat, switch)


@action("GAME resign", SEAT)
def resign(tx: Transaction, seat: Seat) -> Result:
    """Give up a board. If a player has not moved yet, this only cancels the board.

    In a tournament or on a ladder, resigning always counts as a loss. On a board of more than two
    players you drop out, and the others play on.
    """
    moves.play(tx, seat, "resign")
    return Result(leads_to=seat.board)


@action("GAME resign", SEAT, AMOUNT)
def offer_to_resign(tx: Transaction, seat: Seat, amount: str) -> Result:
    """In a match, offer to give up only the game under way.

    Say how much you give up: "game", "gammon" or "backgammon". It must be your turn, and your
    opponent then accepts or rejects the offer. You can also just reply "resign game".
    """
    return _playing(tx, seat, f"resign {amount}")


@action("GAME decline", SEAT)
def decline(tx: Transaction, seat: Seat) -> Result:
    """Turn down a challenge on which you have not moved. You can also just reply "decline"."""
    moves.decline(tx, seat)
    return Result(leads_to=seat.board)


@action("GAME preview", BOARD, MOVES, is_query=True)
def preview(tx: Transaction, board: Board, texts: list[str]) -> Result:
    """See how the board would look after these moves. Nothing is played.

    A preview stops at the next roll of dice. A game with secrets has no preview until it has ended.
    """
    return _previewing(tx, board, pending_moves.preview(board, texts), None)


def _previewing(
    tx: Transaction, board: Board, played: tuple[str, ...], by: Player | None
) -> Result:
    view = view_for_sender(tx, board, prefer=by).previewing(played)
    return Result("preview", {"submitted_by": by}, view=view)


@action("GAME submit", SEAT, MOVE)
def submit(tx: Transaction, seat: Seat, move: str) -> Result:
    """See the result of a move before you play it. The command confirm then plays it."""
    board, run = seat.board, pending_moves.submit(seat, move)
    if keeps_secrets(board):
        view = view_for_sender(tx, board, prefer=seat.player).brief()
        facts = {"player": seat.player, "move": seat.submitted if view.reader else None}
        return Result("board/submitted", facts, view=view)
    return _previewing(tx, board, board.moves + run, seat.player)


@action("GAME confirm", SEAT)
def confirm(tx: Transaction, seat: Seat) -> Result:
    """Play the move that you submitted, if the board has not changed since."""
    moves.play(tx, seat, pending_moves.submitted(seat))
    return Result(leads_to=seat.board)


@action("GAME queue", SEAT, PLAN)
def queue(tx: Transaction, seat: Seat, plan: Plan) -> Result:
    """Leave a move to be played as soon as your turn comes. No one else sees it.

    "if e5 then Nf3" plays Nf3 only if your opponent plays e5. Such a line may go on for up to 40
    moves, as in "if e5 then Nf3 if Nc6 then Bb5". You can queue several lines, to answer different
    moves. A new line replaces an earlier one that answers the same moves differently.

    A move with no "if" is played whatever your opponent does. If it is illegal by then, it is
    dropped and you are told. A game that numbers its positions anew on each turn always needs the
    "if".

    You can also queue by number: Nc6#4 is the board's fourth move. If the fourth move is yours, it
    is played, and otherwise it is the move that you expect from your opponent.

    A line cannot go past a roll of dice, and nothing can be queued in a game with secrets.
    """
    return _listing(tx, seat, "queued", replaced=queue_reading.add(seat, plan))


@action("GAME lines", SEAT)
def lines(tx: Transaction, seat: Seat) -> Result:
    """List the lines that you have queued on a board. You can also just reply "lines"."""
    return _listing(tx, seat, "your lines")


@action("GAME unqueue", SEAT, LINES)
def unqueue(tx: Transaction, seat: Seat, numbers: list[int]) -> Result:
    """Drop the queued lines with these numbers. With no number, drop all of them."""
    return _listing(tx, seat, "dropped", dropped=queues.remove(seat, numbers))


def _listing(
    tx: Transaction,
    seat: Seat,
    headline: str,
    replaced: Sequence[queues.Line] = (),
    dropped: Sequence[queues.Line] = (),
) -> Result:
    board = seat.board
    facts = {
        "headline": headline,
        "lines": queues.listed(seat),
        "replaced": [queues.written(board, line) for line in replaced],
        "dropped": [queues.written(board, line) for line in dropped],
    }
    view = view_for_sender(tx, board, prefer=seat.player).brief()
    return Result("board/lines", facts, view=view, leads_to=board)
