"""Runs the computer's stored jobs. Each answer's transaction checks the board again."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from typing import Any

from sqlalchemy import ColumnElement, exists, func, select
from sqlalchemy.orm import aliased

from turnpost.games import Level
from turnpost.server.club.computer import jobs
from turnpost.server.club.computer.process import (
    NotPrepared,
    Question,
    ThinkingProcess,
    ThoughtFailed,
)
from turnpost.server.club.members.players import COMPUTERS
from turnpost.server.club.transaction import Club, Sender, Transaction
from turnpost.server.isolation.traces import trace_of
from turnpost.server.referee import GameFault
from turnpost.server.referee.children import LONGEST_SECONDS
from turnpost.server.store import Job, Task, Unavailable

log = logging.getLogger(__name__)

_LEVELS = dict(zip(COMPUTERS, (Level.STRONG, Level.MEDIUM, Level.EASY), strict=True))
_PREPARE_SECONDS = 3600
_REVIEW_SECONDS = 60
#: However short its time, judging a move costs something, such as an engine's start.
_LEAST_SECONDS_A_MOVE = 0.5
_failed = aliased(Job)
#: One who has a failing job probably has more boards of that game.
_IS_SUSPECT = exists().where(
    _failed.failures > 0, (_failed.id == Job.id) | (_failed.player_id == Job.player_id)
)
_IS_SLOW = Job.waits_for_table | (Job.task == Task.ANALYSIS) | _IS_SUSPECT


@dataclass(frozen=True)
class _Order:
    """A job, as read outside any transaction."""

    id: int
    player_id: int | None
    task: Task
    email: str
    question: Question
    level: Level
    waits_for_table: bool
    #: The board has changed, or already has its analysis.
    needs_no_thought: bool


@dataclass(frozen=True)
class Computer:
    """Two lanes, so that a table, an analysis or a job that has failed never holds up a move."""

    club: Club
    quick: ThinkingProcess = field(default_factory=ThinkingProcess)
    slow: ThinkingProcess = field(default_factory=ThinkingProcess)
    #: When each player was last served, as a rising number.
    _served: dict[int | None, int] = field(default_factory=dict)
    _turns: Iterator[int] = field(default_factory=count)

    async def answer_moves(self) -> None:
        await self._work_off("computer-moves", ~_IS_SLOW, self.quick)

    async def study(self) -> None:
        await self._work_off("computer-study", _IS_SLOW, self.slow)

    def stop(self) -> None:
        self.quick.stop()
        self.slow.stop()

    async def _work_off(
        self, lane: str, wanted: ColumnElement[bool], process: ThinkingProcess
    ) -> None:
        if not await asyncio.to_thread(self._next, wanted):
            return
        async with self.club.database.alone_async(lane) as alone:
            while alone and (order := await asyncio.to_thread(self._next, wanted)):
                self._served[order.player_id] = next(self._turns)
                try:
                    await self._carry_out(order, process)
                except NotPrepared:
                    await self._with_job(order, jobs.wait_for_table)
                except Unavailable:
                    raise
                except Exception as error:
                    trace = (
                        error.trace
                        if isinstance(error, GameFault | ThoughtFailed)
                        else trace_of(error)
                    )
                    log.error("Job %d failed: %s", order.id, trace)
                    await self._with_job(order, partial(jobs.fail, trace=trace))

    def _next(self, wanted: ColumnElement[bool]) -> _Order | None:
        """The oldest job of the member who has waited longest for a turn; strangers come last."""
        with self.club.looking() as tx:
            firsts = select(Job.player_id, func.min(Job.id)).group_by(Job.player_id)
            due = tx.session.execute(firsts.where(wanted, Job.not_before <= tx.now)).all()
            if not due:
                return None
            _, number = min(due, key=lambda d: (d[0] is None, self._served.get(d[0], -1), d[1]))
            job = tx.session.get_one(Job, number)
            board = job.board
            mover = board.to_move.player.userid if board.to_move else ""
            engine = tx.settings.computer.engines.get(board.game)
            return _Order(
                job.id,
                job.player_id,
                job.task,
                job.email,
                Question(board.game, board.options, board.moves, engine),
                _LEVELS.get(mover, Level.STRONG),
                job.waits_for_table,
                needs_no_thought=job.revision != board.revision or board.analysis is not None,
            )

    async def _carry_out(self, order: _Order, process: ThinkingProcess) -> None:
        question, seconds = order.question, self.club.settings.computer.seconds
        if order.waits_for_table:
            await process.think(question.prepare, within=_PREPARE_SECONDS)
        thought: Callable[[], Any]
        if order.task is Task.MOVE:
            thought = partial(question.choose, seconds, order.level)
        elif order.task is Task.HINT:
            thought = partial(question.best, seconds)
        else:
            # For each position, one search and as long again to check a better move.
            seconds = min(2 * seconds * (len(question.moves) + 1), _REVIEW_SECONDS)
            thought = partial(question.review, seconds)
        within = seconds + LONGEST_SECONDS
        if order.task is Task.ANALYSIS:
            within += _LEAST_SECONDS_A_MOVE * len(question.moves)
        result = None if order.needs_no_thought else await process.think(thought, within=within)
        await self._with_job(order, partial(jobs.finish, result=result))

    def _with_job(self, order: _Order, act: Callable[[Transaction, Job], None]) -> Awaitable[None]:
        def work(tx: Transaction) -> None:
            if job := tx.session.get(Job, order.id):
                tx.receipt = job.receipt
                act(tx, job)

        return asyncio.to_thread(self.club.run, work, Sender(order.email))
