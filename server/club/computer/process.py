"""Thinking, in a process of its own, so that it never holds up the server."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any, TypeVar

from turnpost import games
from turnpost.games import Game, Level, Position, Verdict
from turnpost.games.interface import is_plain
from turnpost.games.review import review, review_each_choice
from turnpost.server.isolation.traces import trace_of

ResultT = TypeVar("ResultT")


class NotPrepared(Exception):
    """The game must build a table first, which takes too long to wait for."""


class ThoughtFailed(Exception):
    """The game's code raised in the thinking process, whose frames would not reach the server."""

    @property
    def trace(self) -> str:
        return str(self)


@dataclass(frozen=True)
class Question:
    """A position as text. Its methods run in the thinking process."""

    game: str
    options: tuple[str, ...]
    moves: tuple[str, ...]
    #: The program that the settings name for this game.
    engine: str | None = None

    def prepare(self) -> None:
        game = games.find(self.game)
        game.prepare(game.parse_options(self.options))

    def choose(self, seconds: float, level: Level) -> str:
        game, position = self._prepared(self.moves)
        return str(game.choose(position, seconds, level))

    def best(self, seconds: float) -> Verdict:
        game, position = self._prepared(self.moves)
        return game.analyse(position, seconds)[0]

    def review(self, seconds: float) -> list[dict[str, Any]]:
        """For each move: its side, its verdict, and that of the best move, ready to store."""
        game, start = self._prepared(())
        if is_plain(game):
            return [asdict(step) for step in review(game, start, self.moves, seconds)]
        steps = review_each_choice(game, start, self.moves, seconds)
        return [asdict(step) | {"number": number} for number, step in steps.items()]

    def _prepared(self, moves: tuple[str, ...]) -> tuple[Game, Position]:
        game = games.find(self.game)
        if game.needs_preparing(game.parse_options(self.options)):
            raise NotPrepared
        return game.with_engine(self.engine) if self.engine else game, game.replay(
            self.options, moves
        )


class ThinkingProcess:
    """One child process, started when first needed and ended if it overruns."""

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None
        self._pid: int | None = None

    async def think(self, thought: Callable[[], ResultT], *, within: float) -> ResultT:
        loop = asyncio.get_running_loop()
        try:
            if self._pool is None:
                context = multiprocessing.get_context("spawn")  # A fork would copy held locks.
                self._pool = ProcessPoolExecutor(1, context, initializer=_settle_in)
                self._pid = await loop.run_in_executor(self._pool, os.getpid)
                await asyncio.wait_for(loop.run_in_executor(self._pool, _load_games), 60)
            thinking = loop.run_in_executor(self._pool, _guarded, thought)
            return await asyncio.wait_for(thinking, within)
        except NotPrepared:
            raise
        except BaseException:
            self.stop()
            raise

    def stop(self) -> None:
        if self._pool:
            if self._pid and self._pid in [
                child.pid for child in multiprocessing.active_children()
            ]:
                with suppress(ProcessLookupError):
                    os.kill(self._pid, signal.SIGKILL)
            self._pool.shutdown(wait=False, cancel_futures=True)
        self._pool = self._pid = None


def _load_games() -> None:
    """Done apart, so that it does not count against a search's time."""
    games.installed()


def _guarded(thought: Callable[[], ResultT]) -> ResultT:
    try:
        return thought()
    except NotPrepared:
        raise
    except BaseException as error:  # The pool would raise a SystemExit in the server, and stop it.
        raise ThoughtFailed(trace_of(error)) from None


def _settle_in() -> None:
    os.nice(10)  # Mail comes first.
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to handle.
    threading.Thread(target=_die_with_server, daemon=True).start()


def _die_with_server() -> None:
    server = multiprocessing.parent_process()
    assert server
    server.join()
    os._exit(1)
