"""Hints: who may ask for one, and the one that a seat has been given."""

from turnpost.games import Verdict
from turnpost.server.club.boards import log
from turnpost.server.club.boards.events import HintAsked
from turnpost.server.club.boards.options import read_terms
from turnpost.server.club.boards.positions import keeps_secrets
from turnpost.server.club.boards.seats import faces_computer, refusal_at, require_turn
from turnpost.server.club.computer import jobs
from turnpost.server.club.transaction import Transaction, budgets
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.club.transaction.seen import record_if_new
from turnpost.server.store import Seat, Task


def are_allowed(seat: Seat) -> bool:
    return faces_computer(seat) or read_terms(seat.board.terms).unrated


def ask(tx: Transaction, seat: Seat, *, is_private: bool) -> None:
    """`is_private` says whether only the seat's player will see the answer."""
    require_turn(seat)
    board = seat.board
    if not are_allowed(seat):
        raise refusal_at(seat, "Hints are only for boards against the computer, or with -unrated.")
    if keeps_secrets(board) and not is_private:
        raise refusal_at(seat, "A hint could give your secrets away, so ask from your own address.")
    if jobs.is_under_way(tx, board, Task.HINT):
        raise Refusal("The computer is already at work on that. Its answer will follow.")
    jobs.add(tx, board, Task.HINT, seat.player)
    if record_if_new(tx, "hint", board.id, board.revision, remember=budgets.DAY):
        log.record(tx, HintAsked(board, seat.player))


def given_to(seat: Seat) -> Verdict | None:
    return Verdict(**seat.hint) if seat.hint else None
