"""Runs the computer's stored jobs. Each answer's transaction checks the board again."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count
from typing import Any

from sqlalchemy import ColumnElement, exists, func, select
from sqlalchemy.orm import aliased

from turnpost.games import Level
from turnpost.games.engines.program import PATIENCE
from turnpost.games.registry import registry
from turnpost.server.club.boards.options import is_swap_ahead
from turnpost.server.club.computer import engines, jobs
from turnpost.server.club.computer.process import Problem, ThinkingProcess
from turnpost.server.club.members.players import COMPUTERS
from turnpost.server.club.transaction import Club, Sender, Transaction
from turnpost.server.isolation.processes import CallFailed, NoProcess
from turnpost.server.isolation.traces import trace_of
from turnpost.server.referee import GameFault, workers
from turnpost.server.store import Job, Task, Unavailable

log = logging.getLogger(__name__)

_LEVELS = dict(zip(COMPUTERS, (Level.STRONG, Level.MEDIUM, Level.EASY), strict=True))
_PREPARE_SECONDS = 3600
_REVIEW_SECONDS = 60
#: However short its time, judging a move costs something, since an engine may keep to no clock.
_LEAST_SECONDS_A_MOVE = 0.5
_failed = aliased(Job)
#: One who has a failing job probably has more boards of that game.
_IS_SUSPECT = exists().where(
    _failed.failures > 0, (_failed.id == Job.id) | (_failed.player_id == Job.player_id)
)
_IS_SLOW = Job.waits_for_table | (Job.task == Task.ANALYSIS) | _IS_SUSPECT


@dataclass(frozen=True)
class _DueJob:
    """A job, as read outside any transaction."""

    id: int
    player_id: int | None
    task: Task
    email: str
    problem: Problem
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
            while alone and (job := await asyncio.to_thread(self._next, wanted)):
                self._served[job.player_id] = next(self._turns)
                try:
                    await self._carry_out(job, process)
                except Unavailable:
                    raise
                except NoProcess as error:
                    # It is no fault of the game's. The next round tries again.
                    log.error("Job %d waits: %s", job.id, error)
                    return
                except Exception as error:
                    trace = _trace_of(error)
                    log.error("Job %d failed: %s", job.id, trace)
                    await self._with_job(job, partial(jobs.fail, trace=trace))

    def _next(self, wanted: ColumnElement[bool]) -> _DueJob | None:
        """The oldest job of the member who has waited longest for a turn; strangers come last."""
        with self.club.reading() as tx:
            firsts = select(Job.player_id, func.min(Job.id)).group_by(Job.player_id)
            due = tx.session.execute(firsts.where(wanted, Job.not_before <= tx.now)).all()
            if not due:
                return None
            _, number = min(due, key=lambda row: self._place_in_line(*row))
            job = tx.session.get_one(Job, number)
            board = job.board
            mover = board.to_move.player.userid if board.to_move else ""
            level, game = _LEVELS.get(mover, Level.STRONG), registry().games.get(board.game)
            # The weaker levels never use an engine, so they are as weak in every club.
            engine = engines.engine_in_use(tx, game) if game and level is Level.STRONG else None
            return _DueJob(
                job.id,
                job.player_id,
                job.task,
                job.email,
                Problem(board.game, board.options, board.moves, engine, is_swap_ahead(board)),
                level,
                job.waits_for_table,
                needs_no_thought=job.revision != board.revision or board.analysis is not None,
            )

    def _place_in_line(self, player_id: int | None, job_id: int) -> tuple[bool, int, int]:
        return player_id is None, self._served.get(player_id, -1), job_id

    async def _carry_out(self, job: _DueJob, process: ThinkingProcess) -> None:
        if job.waits_for_table:
            await process.think(job.problem.prepare, within=_PREPARE_SECONDS)
        if job.needs_no_thought:
            await self._with_job(job, partial(jobs.finish, result=None))
        elif await process.think(job.problem.needs_preparing, within=workers.CALL_SECONDS):
            await self._with_job(job, jobs.wait_for_table)
        else:
            result = await self._think(job, process)
            await self._with_job(job, partial(jobs.finish, result=result))

    async def _think(self, job: _DueJob, process: ThinkingProcess) -> Any:
        """Whatever goes wrong with an engine, the game's own player stands in."""
        thought, seconds = _thought_for(job, self.club.settings.computer.seconds)
        seconds += workers.CALL_SECONDS
        game, engine = job.problem.game, job.problem.engine
        if not engine:
            return await process.think(thought, within=seconds)
        try:
            return await process.think(thought, within=seconds + PATIENCE)
        except CallFailed as failure:
            log.error("The engine for %s failed: %s", game, failure)
            note = partial(engines.note_failure, game=game, command=engine)
            await asyncio.to_thread(self.club.run, note)
        return await self._think(replace(job, problem=replace(job.problem, engine=None)), process)

    def _with_job(self, job: _DueJob, act: Callable[[Transaction, Job], None]) -> Awaitable[None]:
        def work(tx: Transaction) -> None:
            if stored := tx.session.get(Job, job.id):
                tx.receipt = stored.receipt
                act(tx, stored)

        return asyncio.to_thread(self.club.run, work, Sender(job.email))


def _thought_for(job: _DueJob, seconds_a_move: float) -> tuple[Callable[[], Any], float]:
    """What the thinking process is to run, and how long that should take."""
    problem = job.problem
    if job.task is Task.MOVE:
        return partial(problem.choose, seconds_a_move, job.level), seconds_a_move
    if job.task is Task.HINT:
        return partial(problem.best, seconds_a_move), seconds_a_move
    # Each position gets one search, and as long again to check a better move.
    seconds = min(2 * seconds_a_move * (len(problem.moves) + 1), _REVIEW_SECONDS)
    return partial(problem.review, seconds), seconds + _LEAST_SECONDS_A_MOVE * len(problem.moves)


def _trace_of(error: Exception) -> str:
    """A failure in a child process brings its own trace."""
    if isinstance(error, GameFault):
        return error.trace
    return str(error) if isinstance(error, CallFailed) else trace_of(error)
