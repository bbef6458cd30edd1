"""Paints boards as PNG, in processes apart from those that judge the moves."""

import asyncio
import logging
from concurrent.futures import Future
from functools import lru_cache

from turnpost.server.isolation.processes import CallFailed, NoProcess
from turnpost.server.referee import operations
from turnpost.server.referee.position import Position
from turnpost.server.referee.workers import GamePool

log = logging.getLogger(__name__)


class Painter:
    def __init__(self, at_once: int) -> None:
        self._children = GamePool(at_once, niceness=5)
        # Both players and the watchers get the same picture, or the same failure.
        self._painting_of = lru_cache(maxsize=32)(self._start_painting)

    async def png(self, position: Position) -> bytes | None:
        """None if it cannot be painted in time."""
        painting = asyncio.wrap_future(self._painting_of(position))
        try:
            return await asyncio.shield(painting)  # Others may wait for it too.
        except (CallFailed, NoProcess) as failure:
            log.error("A board of %s has no picture: %s", position.game.name, failure)
            return None

    def _start_painting(self, position: Position) -> Future[bytes]:
        where = (position.options, position.moves, position.viewer)
        return self._children.call_game(position.game, operations.picture_png, *where)
