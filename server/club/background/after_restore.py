"""Sends the players of each active board the board as a restore has left it."""

from dataclasses import dataclass

from sqlalchemy import select

from turnpost.server.club.boards import log
from turnpost.server.club.boards.events import Restored
from turnpost.server.club.transaction import Club, Transaction
from turnpost.server.store import Board

_AT_ONCE = 20


@dataclass
class RestoreNotifier:
    """A restore comes before the server's start, so once all is told there is no more to find."""

    club: Club
    _is_done: bool = False

    def notify_some(self) -> bool:
        """Send the next few boards, and return False if none was waiting."""
        self._is_done = self._is_done or not self.club.run(_tell_some)
        return not self._is_done


def _tell_some(tx: Transaction) -> bool:
    untold = select(Board).where(Board.was_restored).order_by(Board.id).limit(_AT_ONCE)
    boards = tx.session.scalars(untold).unique().all()
    for board in boards:
        board.was_restored = False
        if not board.ended_at:
            log.record(tx, Restored(board, None))
    return bool(boards)
