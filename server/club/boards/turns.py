"""What follows any change to a board: a new revision, and the clocks."""

import random

from turnpost.server.club.boards import deadlines, time_budgets
from turnpost.server.club.transaction import Transaction
from turnpost.server.store import Board
from turnpost.server.store.columns import LARGEST_ID

_LARGEST_STEP = 2**16
_MOST_REMEMBERED = 20


def revise(board: Board) -> None:
    """Note an offer or its answer. An earlier mail can still move, but cannot answer an offer."""
    board.same_position = (*board.same_position, str(board.revision))[-_MOST_REMEMBERED:]
    _next_revision(board)


def pass_turn(tx: Transaction, board: Board, side: int | None, *, ends_turn: bool = False) -> None:
    """This ends every reply token that was made for the position as it was.

    `ends_turn` says that the player to move has played a whole turn.
    """
    deadlines.stop_clock(tx, board)
    if ends_turn and board.to_move:
        time_budgets.count_turn(board.to_move)
    if board.to_move:
        board.to_move.hint = None
    board.turn = side
    deadlines.start_clock(tx, board)
    _next_revision(board)
    if board.same_position:
        board.same_position = ()


def has_same_position(board: Board, revision: int) -> bool:
    return revision == board.revision or str(revision) in board.same_position


def _next_revision(board: Board) -> None:
    """A new revision voids the submitted moves."""
    # The step is random, or a restored board would pass through the revisions of its lost moves.
    board.revision = (board.revision + random.randint(1, _LARGEST_STEP)) % LARGEST_ID
    for seat in board.seats:
        if seat.submitted:
            seat.submitted = None
