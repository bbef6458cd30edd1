"""The stamps by which an open page notices that its board has changed."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import exists, select

from turnpost.server.club.transaction import Transaction
from turnpost.server.store import Board, Job, Task


class Stamp(NamedTuple):
    revision: int
    logged: int
    is_analysed: bool
    is_being_analysed: bool
    waits_for_table: bool
    is_finding_hint: bool

    def as_seen(self, *, by_player: bool) -> str:
        """Only the players may learn that something was said, or that a hint was asked for."""
        seen = self if by_player else self._replace(logged=0, is_finding_hint=False)
        return ".".join(f"{part:d}" for part in seen)


_HAS_JOB = exists().where(Job.board_id == Board.id)
_IS_HINT = Job.task == Task.HINT
_STAMPS = select(
    Board.id,
    Board.revision,
    Board.logged,
    Board.analysis.is_not(None).label("is_analysed"),
    _HAS_JOB.where(Job.task == Task.ANALYSIS).label("is_being_analysed"),
    _HAS_JOB.where(Job.waits_for_table, ~_IS_HINT).label("waits_for_table"),
    _HAS_JOB.where(_IS_HINT, Job.revision == Board.revision).label("is_finding_hint"),
)


def stamps_of(tx: Transaction, numbers: Collection[int]) -> dict[int, Stamp]:
    rows = tx.session.execute(_STAMPS.where(Board.id.in_(numbers)))
    return {row[0]: Stamp(*row[1:]) for row in rows}
