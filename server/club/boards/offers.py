"""What players agree on: a draw, taking a move back, and swapping sides."""

from turnpost.server.club.boards import endings, log
from turnpost.server.club.boards.events import (
    DrawAccepted,
    Offered,
    QueueDropped,
    Rejected,
    Swapped,
    Undone,
)
from turnpost.server.club.boards.options import may_swap, read_terms
from turnpost.server.club.boards.positions import position_of
from turnpost.server.club.boards.seats import (
    faces_computer,
    refusal_at,
    require_active,
    require_turn,
)
from turnpost.server.club.boards.turns import pass_turn, revise
from turnpost.server.club.transaction.visit import Visit
from turnpost.server.store import Board, Offer, Player, Seat


def propose_draw(visit: Visit, seat: Seat) -> None:
    _require_no_offer(seat)
    if faces_computer(seat):
        raise refusal_at(seat, "The computer takes no draw offers. Play on, or resign.")
    _offer(visit, seat, Offer.DRAW)


def ask_undo(visit: Visit, seat: Seat) -> None:
    _require_no_offer(seat)
    if last_move_by(seat) is None:
        raise refusal_at(seat, "You have no move to take back.")
    if faces_computer(seat):
        take_back(visit, seat, by=seat.player)
    else:
        _offer(visit, seat, Offer.UNDO)


def accept(visit: Visit, seat: Seat) -> None:
    offer, offerer = _answer(seat)
    if offer is Offer.UNDO:
        take_back(visit, offerer, by=seat.player)
    else:
        log.record(visit, DrawAccepted(seat.board, seat.player))
        endings.finish(visit, seat.board, None, "both players agreed")


def reject(visit: Visit, seat: Seat) -> None:
    offer, _ = _answer(seat)
    revise(seat.board)
    log.record(visit, Rejected(seat.board, seat.player, offer))


def lapse_after_move(mover: Seat) -> None:
    """Only a draw offer outlives its maker's own move: an undo would now mean another move."""
    board = mover.board
    if not (board.offer is Offer.DRAW and board.offered_by == mover.side):
        board.offer = board.offered_by = None


def last_move_by(seat: Seat) -> int | None:
    """How many moves came before this side's last one."""
    board = seat.board
    first = 1 if board.swapped else 0  # A swap makes the first move final.
    counts = reversed(range(first, len(board.moves)))
    return next((count for count in counts if position_of(board, count).turn == seat.side), None)


def take_back(visit: Visit, seat: Seat, *, by: Player | None) -> None:
    """Take back this side's last move, and the answer to it."""
    board, kept = seat.board, last_move_by(seat)
    assert kept is not None
    undone = board.moves[kept:]
    board.moves, board.move_times = board.moves[:kept], board.move_times[:kept]
    log.record(visit, Undone(board, by, undone))
    _forget_pending(visit, board)
    pass_turn(visit, board, seat.side)


def swap(visit: Visit, seat: Seat) -> None:
    """Afterwards `seat` is the other player's."""
    require_turn(seat)
    board, swapper = seat.board, seat.player
    if not read_terms(board.terms).swap:
        raise refusal_at(seat, "This board was not started with -swap.")
    if not may_swap(board):
        raise refusal_at(seat, "A swap can only be the second player's first move.")
    pass_turn(visit, board, None)  # The time so far is the swapper's.
    log.record(visit, Swapped(board, swapper))
    _forget_pending(visit, board)
    first, second = board.seats
    first.player, second.player = second.player, first.player
    first.token_salt, second.token_salt = second.token_salt, first.token_salt
    first.digested, second.digested = second.digested, first.digested
    first.chat_read, second.chat_read = second.chat_read, first.chat_read
    first.seconds_used, second.seconds_used = second.seconds_used, first.seconds_used
    first.grace_used = second.grace_used = None
    second.has_moved = board.swapped = True
    pass_turn(visit, board, second.side)


def _forget_pending(visit: Visit, board: Board) -> None:
    board.offer = board.offered_by = None
    for seat in board.seats:
        if seat.queued:
            seat.queued = {}
            log.record(visit, QueueDropped(board, seat.player, None))


def _require_no_offer(seat: Seat) -> None:
    require_active(seat)
    if seat.board.offer:
        raise refusal_at(seat, "An offer already stands on this board, and must be answered first.")


def _offer(visit: Visit, seat: Seat, offer: Offer) -> None:
    seat.board.offer, seat.board.offered_by = offer, seat.side
    revise(seat.board)
    log.record(visit, Offered(seat.board, seat.player, offer))


def _answer(seat: Seat) -> tuple[Offer, Seat]:
    """Take the standing offer off the board, with the seat that made it."""
    require_active(seat)
    board, offer = seat.board, seat.board.offer
    if offer is None or board.offered_by is None:
        raise refusal_at(seat, "There is no offer to answer.")
    offerer = board.seats[board.offered_by]
    if seat.player not in offerer.opponents:
        raise refusal_at(seat, "That offer is your own. Your opponent answers it.")
    board.offer = board.offered_by = None
    return offer, offerer
