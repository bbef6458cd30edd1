"""What players agree on: a draw, taking a move back, and swapping sides."""

from collections.abc import Iterator
from itertools import takewhile

from turnpost.games import Outcome
from turnpost.games.interface import is_resignation, side_leaving
from turnpost.server.club.boards import endings, log, plies, time_budgets
from turnpost.server.club.boards.events import (
    Agreed,
    DrawAccepted,
    Offered,
    OfferWithdrawn,
    QueueDropped,
    Rejected,
    Swapped,
    Undone,
)
from turnpost.server.club.boards.options import may_swap, read_terms
from turnpost.server.club.boards.positions import (
    first_turn_length,
    game_of,
    position_of,
    start_of_turn,
)
from turnpost.server.club.boards.seats import refusal_at, require_active, require_turn, reseat
from turnpost.server.club.boards.turns import pass_turn, revise
from turnpost.server.club.transaction import Transaction
from turnpost.server.referee.shown import in_a_line, shown_moves
from turnpost.server.store import Board, Offer, Player, Seat

#: Each offer mails the opponent, and `withdraw` lets a player make them in a row.
_MOST_UNANSWERED = 3


def propose_draw(tx: Transaction, seat: Seat) -> None:
    _require_no_offer(seat)
    if not may_draw(seat.board):
        raise refusal_at(seat, "The computer takes no draw offers. Play on, or resign.")
    _offer(tx, seat, Offer.DRAW)


def may_draw(board: Board) -> bool:
    return not any(seat.player.is_computer for seat in board.remaining)


def _is_too_early_to_draw(board: Board) -> bool:
    """Every game has the rule of article 5.2.3 of FIDE's Laws of Chess."""
    return not all(seat.has_moved for seat in board.remaining)


def ask_undo(tx: Transaction, seat: Seat) -> None:
    _require_no_offer(seat)
    if last_move_by(seat) is None:
        raise refusal_at(seat, why_final(seat.board, seat) or "You have no move to take back.")
    if all(other is seat or other.player.is_computer for other in seat.board.remaining):
        take_back(tx, seat, by=seat.player)
    else:
        _offer(tx, seat, Offer.UNDO)


def accept(tx: Transaction, seat: Seat) -> None:
    board, (offer, offerer) = seat.board, _offer_for(seat)
    if offer is Offer.DRAW and _is_too_early_to_draw(board):
        raise refusal_at(
            seat, "A draw can be agreed only once every player has moved. The offer waits for that."
        )
    if any(player is not seat.player for player in board.answerers):
        # The revision stays, so that the others can answer the mail that they have.
        seat.agrees = True
        log.record(tx, Agreed(board, seat.player, offer))
    elif offer is Offer.UNDO:
        take_back(tx, offerer, by=seat.player)
    else:
        log.record(tx, DrawAccepted(board, seat.player))
        who = "both players" if board.size == 2 else "all who remained"
        endings.finish(tx, board, Outcome(None, f"{who} agreed"))


def reject(tx: Transaction, seat: Seat) -> None:
    offer, _ = _offer_for(seat)
    seat.board.offer = seat.board.offered_by = None
    revise(seat.board)
    log.record(tx, Rejected(seat.board, seat.player, offer))


def withdraw(tx: Transaction, seat: Seat) -> None:
    """End an offer that this player has made, or has accepted while it waits for others."""
    require_active(seat)
    board, offer = seat.board, seat.board.offer
    if is_resignation_open(board):
        raise refusal_at(seat, "An offer to resign cannot be withdrawn.")
    if offer is None or not _wants_offer(seat):
        raise refusal_at(seat, "You have no offer to withdraw.")
    board.offer = board.offered_by = None
    revise(board)
    log.record(tx, OfferWithdrawn(board, seat.player, offer))


def _wants_offer(seat: Seat) -> bool:
    return seat.board.offered_by == seat.side or seat.agrees


def lapse_after_move(mover: Seat) -> None:
    """A draw offer outlives the moves of those who want it, or could not accept it yet.

    An undo would mean another move, so that offer always lapses.
    """
    board = mover.board
    if not (board.offer is Offer.DRAW and (_wants_offer(mover) or _is_too_early_to_draw(board))):
        board.offer = board.offered_by = None


def last_move_by(seat: Seat) -> int | None:
    """How many moves came before this side's last one, or its last run, if that is not final."""
    own = (count for count, mover in open_moves(seat.board) if mover is seat)
    if (last := next(own, None)) is None:
        return None
    start = start_of_turn(seat.board, last)
    return last if start == last else min([last, *takewhile(lambda count: count >= start, own)])


def open_moves(board: Board) -> Iterator[tuple[int, Seat]]:
    """Yield each move that is not final, latest first, as the count before it and its seat."""
    first = first_turn_length(board) if board.swapped else 0  # A swap makes that turn final.
    for count in reversed(range(first, len(board.moves))):
        position = position_of(board, count)
        if position.turn is None or side_leaving(game_of(board), board.moves[count]) is not None:
            return
        if position.reveals(board.moves[count]):
            return
        if not position.forced_move:
            yield count, board.seats[position.turn]


def why_final(board: Board, seat: Seat | None = None) -> str:
    """What has made the last move final: this seat's, or anyone's. Empty if nothing has."""
    since = ""
    for count in reversed(range(len(board.moves))):
        position = position_of(board, count)
        if side_leaving(game_of(board), board.moves[count]) is not None:
            since = "a player has dropped out"
        elif position.turn is None:
            since = "dice have been rolled"
        elif position.reveals(board.moves[count]):
            return "A move cannot be taken back once it, or a later one, has shown a secret."
        elif not position.forced_move and seat in (None, board.seats[position.turn]):
            return since and f"A move cannot be taken back once {since} after it."
    return ""


def take_back(tx: Transaction, seat: Seat, *, by: Player | None) -> None:
    """Take back this side's last move or run, and the answers to it."""
    board, kept = seat.board, last_move_by(seat)
    assert kept is not None
    public = board.moves_for(None)
    shown = in_a_line(shown_moves(position_of(board), kept, public))
    pass_turn(tx, board, None)  # The running turn is undone too.
    plies.cut_back(board, kept)
    # An undo that needs no one's consent would otherwise be a way to think for free.
    time_budgets.rewind(board, refunds=by is not seat.player)
    log.record(tx, Undone(board, by, public[kept:], shown))
    forget_pending(tx, board)
    pass_turn(tx, board, seat.side)


def swap(tx: Transaction, seat: Seat) -> None:
    """Afterwards `seat` is the other player's."""
    require_turn(seat)
    board, swapper = seat.board, seat.player
    if not read_terms(board.terms).swap:
        raise refusal_at(seat, "This board was not started with -swap.")
    if not may_swap(board):
        raise refusal_at(seat, "A swap can only be the second player's first move.")
    pass_turn(tx, board, None, ends_turn=True)  # The turn and its time are the swapper's.
    log.record(tx, Swapped(board, swapper))
    forget_pending(tx, board)
    first, second = board.seats
    reseat(board, (1, 0))
    first.grace_used = second.grace_used = None
    second.has_moved = board.swapped = True
    pass_turn(tx, board, second.side)


def forget_pending(tx: Transaction, board: Board) -> None:
    board.offer = board.offered_by = None
    for seat in board.seats:
        if seat.queued:
            seat.queued = {}
            log.record(tx, QueueDropped(board, seat.player, None))


def _require_no_offer(seat: Seat) -> None:
    require_active(seat)
    if seat.board.offer:
        raise refusal_at(
            seat, "An offer already stands on this board. It must be answered or withdrawn first."
        )
    if is_resignation_open(seat.board):
        raise refusal_at(
            seat, "An offer to resign stands on this board. It must be answered first."
        )


def is_resignation_open(board: Board) -> bool:
    return bool(board.moves) and is_resignation(board.moves[-1])


def _offer(tx: Transaction, seat: Seat, offer: Offer) -> None:
    # The command `accept` names no offer, so a yes to an undo could otherwise agree to a draw.
    earlier = log.unanswered_offers(tx, seat.board, seat.player, _MOST_UNANSWERED)
    if len(earlier) == _MOST_UNANSWERED or any(each.offer is not offer for each in earlier):
        raise refusal_at(
            seat,
            "An answer to your last offer may still be on its way, and would be taken for an answer"
            " to this one. Ask again once an opponent has moved.",
        )
    seat.board.offer, seat.board.offered_by = offer, seat.side
    for each in seat.board.seats:
        each.agrees = False
    revise(seat.board)
    log.record(tx, Offered(seat.board, seat.player, offer))


def _offer_for(seat: Seat) -> tuple[Offer, Seat]:
    """The standing offer that this player may answer, with the seat that made it."""
    require_active(seat)
    board, offer = seat.board, seat.board.offer
    if offer is None or board.offered_by is None:
        raise refusal_at(seat, "There is no offer to answer.")
    if seat.agrees:
        raise refusal_at(seat, "You have accepted that offer already. It waits for the others.")
    if seat.player not in board.answerers:
        who = "Your opponent answers" if board.size == 2 else "The others answer"
        raise refusal_at(seat, f"That offer is your own. {who} it.")
    return offer, board.seats[board.offered_by]
