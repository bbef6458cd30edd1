"""A board on which the game's code fails is set aside, with its clocks held, until it works."""

import logging

from turnpost.server.club.boards import deadlines, log
from turnpost.server.club.boards.events import Resumed, SetAside
from turnpost.server.club.boards.positions import is_installed, position_of
from turnpost.server.club.boards.seats import find_board, set_aside_reason
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.faults import note_fault
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.referee import GameFault
from turnpost.server.store import Board

logger = logging.getLogger(__name__)


def refusal_for(tx: Transaction, fault: GameFault, *, sets_aside: bool) -> Refusal:
    """Note the fault for the admin. What only looks at a board must not be able to stop it."""
    board = find_board(tx, fault.board) if fault.board else None
    if board and sets_aside and not board.ended_at:
        set_aside(tx, board, fault.trace, fault.moves[len(board.moves) :])
        return Refusal(set_aside_reason(board))
    trace = f"{fault.game.name}: {fault.trace}"
    note_fault(tx, tx.signer.digest("game", trace), trace)
    return Refusal(f"{fault} It is tried anew after a minute.")


def is_playable(tx: Transaction, board: Board) -> bool:
    """Tries the board's position, and sets the board aside if that fails."""
    if board.set_aside_at:
        return False
    if not is_installed(board.game):
        set_aside(tx, board, "the game is not installed, or does not load: see the log")
        return False
    try:
        position_of(board).check()
    except GameFault as fault:
        set_aside(tx, board, fault.trace)
    return board.set_aside_at is None


def set_aside(
    tx: Transaction, board: Board, trace: str, failed_moves: tuple[str, ...] = ()
) -> None:
    note_fault(tx, f"board {board.id}", f"{board.game}: {trace}", board.id)
    if board.set_aside_at is None:
        logger.error("Board %d is set aside: %s", board.id, trace)
        deadlines.hold_clock(tx, board)
        board.failed_moves = failed_moves
        log.record(tx, SetAside(board, None))


def resume(tx: Transaction, board: Board) -> None:
    if board.set_aside_at:
        deadlines.release_clock(tx, board)
        board.failed_moves = None
        log.record(tx, Resumed(board, None))
