"""Paints boards in child processes, since resvg holds the interpreter lock while it paints."""

import asyncio
import logging
from concurrent.futures import Future, ThreadPoolExecutor
from functools import lru_cache

from turnpost.server.referee import questions
from turnpost.server.referee.children import Children
from turnpost.server.referee.position import Position

log = logging.getLogger(__name__)


class Painter:
    def __init__(self, at_once: int) -> None:
        self._children = Children(most=at_once)
        self._threads = ThreadPoolExecutor(at_once, "painter")
        # Both players and the watchers get the same picture, or the same failure.
        self._order = lru_cache(maxsize=32)(lambda at: self._threads.submit(self._paint, at))

    async def png(self, position: Position) -> bytes | None:
        """None if it cannot be painted in time."""
        painting: Future[bytes | None] = self._order(position)
        return await asyncio.shield(asyncio.wrap_future(painting))  # Others may wait for it too.

    def _paint(self, position: Position) -> bytes | None:
        where = (position.options, position.moves, position.viewer)
        png = self._children.ask(position.game, questions.picture_png, *where)
        if isinstance(png, bytes):
            return png
        log.error("A board of %s has no picture: %s", position.game.name, png)
        return None
