"""The computer thinks in a process of its own, so that it never holds up the server."""

import asyncio
import random
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any, TypeVar

from turnpost import games
from turnpost.games import Game, Level, Verdict
from turnpost.games.interface import is_plain
from turnpost.games.review import review, review_each_choice
from turnpost.server.referee.replay import replay
from turnpost.server.referee.workers import GamePool

ResultT = TypeVar("ResultT")
#: The standard deviation of each level's error, when it judges an opening.
_SWAP_BLURS = {Level.STRONG: 0.0, Level.MEDIUM: 0.1, Level.EASY: 0.3}


@dataclass(frozen=True)
class Problem:
    """A position to think about, as text. Its methods run in the thinking process."""

    game: str
    options: tuple[str, ...]
    moves: tuple[str, ...]
    #: The command of the program to think with.
    engine: str | None = None
    #: The second player may still take over the first one's moves.
    is_swap_ahead: bool = False

    def needs_preparing(self) -> bool:
        game = games.find(self.game)
        return bool(game.needs_preparing(game.parse_options(self.options)))

    def prepare(self) -> None:
        game = games.find(self.game)
        game.prepare(game.parse_options(self.options))

    def choose(self, seconds: float, level: Level) -> str:
        position = replay(games.find(self.game), self.options, self.moves)
        game, blur = self._thinker(), partial(random.gauss, 0, _SWAP_BLURS[level])
        if self.is_swap_ahead and position.turn == 0:
            # The opponent gets the better side, so the best opening is the most even one.
            verdicts = game.analyse(position, seconds)
            return min(verdicts, key=lambda v: (abs(v.estimate + blur()), -v.plies)).move
        if self.is_swap_ahead and self.moves:
            # It judges the opening itself. The best of many answers to it would look too good.
            seconds /= 2
            before = replay(games.find(self.game), self.options, self.moves[:-1])
            verdicts = game.analyse(before, seconds)
            if any(v.move == self.moves[-1] and v.estimate + blur() > 0 for v in verdicts):
                return "swap"
        return str(game.choose(position, seconds, level))

    def best(self, seconds: float) -> Verdict:
        position = replay(games.find(self.game), self.options, self.moves)
        return self._thinker().analyse(position, seconds)[0]

    def review(self, seconds: float) -> list[dict[str, Any]]:
        """For each move: its side, its verdict, and that of the best move, ready to store."""
        game, start = self._thinker(), games.find(self.game).replay(self.options, ())
        if is_plain(game):
            return [asdict(step) for step in review(game, start, self.moves, seconds)]
        steps = review_each_choice(game, start, self.moves, seconds)
        return [asdict(step) | {"number": number} for number, step in steps.items()]

    def _thinker(self) -> Game:
        game = games.find(self.game)
        return game.with_engine(self.engine) if self.engine else game


class ThinkingProcess:
    """One child process, at a low priority because mail comes first."""

    def __init__(self) -> None:
        self._pool = GamePool(1, niceness=10)

    async def think(self, thought: Callable[[], ResultT], *, within: float) -> ResultT:
        """Raises CallFailed."""
        return await asyncio.wrap_future(self._pool.submit(thought, seconds=within))

    def stop(self) -> None:
        self._pool.stop()
