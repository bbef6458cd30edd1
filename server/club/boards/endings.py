"""How a board ends."""

from itertools import combinations

from turnpost.games import Outcome
from turnpost.server.club.boards import log, places
from turnpost.server.club.boards.events import Ended
from turnpost.server.club.boards.options import read_terms
from turnpost.server.club.boards.seats import two_have_moved
from turnpost.server.club.boards.turns import pass_turn
from turnpost.server.club.transaction import Transaction
from turnpost.server.identity.addresses import mailbox_of
from turnpost.server.store import Board, Player, Status


def finish(tx: Transaction, board: Board, outcome: Outcome) -> None:
    places.settle(board, outcome)
    close(tx, board, Status.FINISHED, outcome.reason)
    log.record(tx, Ended(board, None, is_rated(board)))


def cancel(tx: Transaction, board: Board, reason: str) -> None:
    close(tx, board, Status.CANCELLED, reason)
    log.record(tx, Ended(board, None))


def close(tx: Transaction, board: Board, status: Status, reason: str) -> None:
    """End the board with no event, so that no rating or tournament follows."""
    board.status, board.reason, board.ended_at = status, reason, tx.now
    board.offer = board.offered_by = board.set_aside_at = board.failed_moves = None
    board.masks = {}
    for seat in board.seats:
        seat.queued = {}
    pass_turn(tx, board, None)


def is_rated(board: Board) -> bool:
    are_apart = not any(_share_a_mailbox(*pair) for pair in combinations(board.players, 2))
    are_people = not any(player.is_computer for player in board.players)
    return (
        two_have_moved(board) and are_people and are_apart and not read_terms(board.terms).unrated
    )


def _share_a_mailbox(one: Player, other: Player) -> bool:
    """The address of a signup may be forged, so it counts only while neither has proved any."""
    has_proof = bool(one.proved_addresses or other.proved_addresses)
    ones, others = (
        {mailbox_of(a.email) for a in player.confirmed_addresses if a.proved or not has_proof}
        for player in (one, other)
    )
    return not ones.isdisjoint(others)
