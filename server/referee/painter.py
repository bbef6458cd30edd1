"""Paints boards as PNG, in processes apart from those that judge the moves."""

import asyncio
import logging
from concurrent.futures import Future
from functools import lru_cache

from turnpost.games import drawing
from turnpost.server.isolation.processes import CallFailed, NoProcess
from turnpost.server.referee import operations, workers
from turnpost.server.referee.position import Position
from turnpost.server.referee.workers import GamePool

log = logging.getLogger(__name__)


class Painter:
    def __init__(self, at_once: int) -> None:
        self._children = GamePool(at_once, niceness=5)
        # Those who see the same share one picture, or one failure. Painting is the dear part,
        # and the two sides' drawings are often alike.
        self._drawing_of = lru_cache(maxsize=32)(self._start_drawing)
        self._painting_of = lru_cache(maxsize=32)(self._start_painting)

    async def png(self, position: Position) -> bytes | None:
        """None if it cannot be painted in time."""
        try:  # Others may wait for the same results, so ours must not cancel them.
            svg = await asyncio.shield(asyncio.wrap_future(self._drawing_of(position)))
            return await asyncio.shield(asyncio.wrap_future(self._painting_of(svg)))
        except (CallFailed, NoProcess) as failure:
            log.error("A board of %s has no picture: %s", position.game.name, failure)
            return None

    def _start_drawing(self, position: Position) -> Future[str]:
        where = (position.options, position.moves, position.viewer, position.players)
        return self._children.call_game(position.game, operations.picture_svg, *where)

    def _start_painting(self, svg: str) -> Future[bytes]:
        return self._children.submit(drawing.paint, svg, seconds=workers.CALL_SECONDS)
