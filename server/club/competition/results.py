"""A board's end reaches the ratings and its tournament."""

from turnpost.server.club.boards.events import Ended, TimedOut
from turnpost.server.club.boards.positions import is_installed
from turnpost.server.club.boards.seats import own_seat
from turnpost.server.club.competition import ratings, rounds, withdrawals
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.faults import note_fault
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.referee import GameFault
from turnpost.server.store import Status, Tournament


def apply_results(tx: Transaction) -> None:
    touched: dict[Tournament, None] = {}
    for event in tx.events:  # The list grows: a withdrawal ends more boards.
        match event:
            case TimedOut(board, player) if board.tournament and player:
                if not (seat := own_seat(board, player)).has_moved:
                    withdrawals.note_absence(tx, board.tournament, seat)
            case Ended(board, _, is_rated):
                if board.status is Status.FINISHED:
                    ratings.record(tx, board, is_rated=is_rated)
                if board.tournament:
                    touched[board.tournament] = None
    for tournament in touched:
        advance_if_possible(tx, tournament)


def advance_if_possible(tx: Transaction, tournament: Tournament) -> None:
    """While its game fails or is not installed, a tournament waits. `inspection` tries it again."""
    try:
        if is_installed(tournament.game):
            with tx.all_or_nothing():
                rounds.advance(tx, tournament)
    except (GameFault, Refusal) as cause:
        trace = cause.trace if isinstance(cause, GameFault) else "its options are refused"
        note_fault(tx, f"tournament {tournament.id}", f"tournament {tournament.name}: {trace}")
