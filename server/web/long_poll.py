"""Long polling: tells open pages when their board changes. One query serves them all."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

from turnpost.server.club.boards.stamps import stamps_of
from turnpost.server.club.transaction import Transaction
from turnpost.server.isolation.traces import trace_of
from turnpost.server.web.executor import Executor

log = logging.getLogger(__name__)

#: Less than the time after which proxies give up on a silent answer.
LONGEST_WAIT = 25.0
# A commit in this process wakes it. The timer finds those of other processes.
_EVERY = 1.0
_REST = 0.1


@dataclass(frozen=True, eq=False)
class OpenPage:
    """An open page, and the stamp that it was drawn for."""

    board: int
    seen: str
    is_player: bool
    changed: asyncio.Event = field(default_factory=asyncio.Event)


class LongPoll:
    def __init__(self, executor: Executor) -> None:
        self.executor = executor
        self._pages: set[OpenPage] = set()
        self._woken = asyncio.Event()
        self._has_stopped = False

    async def sees_change(self, page: OpenPage) -> bool:
        """Wait, holding no thread and no connection. False if nothing happened in time."""
        if self._has_stopped:
            return True
        self._pages.add(page)
        self._woken.set()
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(page.changed.wait(), LONGEST_WAIT)
            return page.changed.is_set()
        finally:
            self._pages.discard(page)

    @asynccontextmanager
    async def watching(self) -> AsyncIterator[None]:
        loop = asyncio.get_running_loop()

        def wake(_tx: Transaction) -> None:
            if self._pages:
                with suppress(RuntimeError):  # The loop has closed.
                    loop.call_soon_threadsafe(self._woken.set)

        self.executor.club.listeners.append(wake)
        task = asyncio.create_task(self._watch())
        try:
            yield
        finally:
            task.cancel()
            self._has_stopped = True
            for page in self._pages:  # They would hold up the server's exit.
                page.changed.set()

    async def _watch(self) -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(_EVERY):
                    await self._woken.wait()
            self._woken.clear()
            try:
                if self._pages:
                    await self._tell(list(self._pages))
            except Exception as error:
                log.error("The open pages get no news: %s", trace_of(error))
                await asyncio.sleep(_EVERY)
            await asyncio.sleep(_REST)

    async def _tell(self, pages: list[OpenPage]) -> None:
        stamps = await self.executor.read(lambda tx: stamps_of(tx, {p.board for p in pages}))
        for page in pages:
            stamp = stamps.get(page.board)
            if stamp is None or stamp.as_seen(by_player=page.is_player) != page.seen:
                page.changed.set()
