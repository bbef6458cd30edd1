"""Runs the web's database work in threads of its own, so that pages cannot hold up mail."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from typing import TypeVar

from turnpost.server.club.transaction import PATIENCE, Club, Sender, Transaction
from turnpost.server.isolation.waiting import NotYet, at_most
from turnpost.server.store import Unavailable

ResultT = TypeVar("ResultT")
LONGEST_QUEUE = 600
_CROWD = 4


class Executor:
    """One thread, and so at most one database connection, however many are waiting."""

    def __init__(self, club: Club, name: str) -> None:
        self.club = club
        self._thread = ThreadPoolExecutor(1, f"web-{name}")
        self._waiters = ThreadPoolExecutor(8, f"web-{name}-waiting")
        self._queue = 0
        self._last_effort = 0.0

    async def read(self, work: Callable[[Transaction], ResultT]) -> ResultT:
        """Nothing that the work changes is kept."""

        tries = count(1)

        def looking() -> ResultT:
            # Threads share the interpreter, so a crowd of pages gets only a third of its time.
            if self._queue >= _CROWD:
                time.sleep(2 * self._last_effort)
            began = time.thread_time()
            try:
                with at_most(PATIENCE * next(tries)), self.club.reading() as tx:
                    return work(tx)
            finally:
                self._last_effort = time.thread_time() - began

        return await self._in_turn(looking)

    async def write(self, work: Callable[[Transaction], ResultT]) -> ResultT:
        return await self._in_turn(self.club.attempts_at(work, Sender(is_on_web=True)))

    def close(self) -> None:
        for threads in (self._thread, self._waiters):
            threads.shutdown(wait=False, cancel_futures=True)

    async def _in_turn(self, work: Callable[[], ResultT]) -> ResultT:
        if self._queue >= LONGEST_QUEUE:
            raise Unavailable("too many pages are waiting")
        self._queue += 1
        try:
            loop = asyncio.get_running_loop()
            while True:
                try:
                    return await loop.run_in_executor(self._thread, work)
                except NotYet as not_yet:  # Other pages have the thread meanwhile.
                    await loop.run_in_executor(self._waiters, not_yet.finish)
        finally:
            self._queue -= 1
