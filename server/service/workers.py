"""Keeps a background job going: when woken, on a timer, and after a failure."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress

from turnpost.server.isolation.traces import trace_of
from turnpost.server.store import Unavailable

log = logging.getLogger(__name__)


class Worker:
    def __init__(
        self, name: str, step: Callable[[], Awaitable[None]], *, every: float = 1, linger: float = 0
    ) -> None:
        """The step runs when the worker is woken, and at least every `every` seconds.

        That timer finds the work that another process has stored. When the server stops, the
        worker has `linger` seconds for a last step.
        """
        self.name = name
        self._step, self._every, self._linger = step, every, linger
        self._loop = asyncio.get_running_loop()
        self._woken = asyncio.Event()
        self._is_stopping = False
        #: Whether the last step ended without an error.
        self.is_healthy = True

    def wake(self) -> None:
        """Start the next step soon. Any thread may call this."""
        if self._woken.is_set():  # Its next step has yet to begin, and will find the work.
            return
        with suppress(RuntimeError):  # The loop has closed; the work is stored for the next start.
            self._loop.call_soon_threadsafe(self._woken.set)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        task = asyncio.create_task(self._work(), name=self.name)
        try:
            yield
        finally:
            self._is_stopping = True
            self._woken.set()
            with suppress(TimeoutError):
                await asyncio.wait_for(task, self._linger)

    async def _work(self) -> None:
        while True:
            self._woken.clear()
            is_last = self._is_stopping
            try:
                await self._step()
                self.is_healthy = True
            except Unavailable as error:
                self.is_healthy = False
                log.error("The %s worker waits for the database: %s", self.name, error)
            except Exception as error:
                self.is_healthy = False
                log.error("The %s worker hit a bug: %s", self.name, trace_of(error))
            if is_last:
                return
            with suppress(TimeoutError):
                async with asyncio.timeout(self._every):
                    await self._woken.wait()
