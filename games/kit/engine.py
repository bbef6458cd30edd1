"""A game on the kit that can think with another program."""

from abc import abstractmethod
from copy import copy
from typing import Any, Protocol, Self

from turnpost.games.kit.game import GridGame
from turnpost.games.kit.position import GridPosition, StateT
from turnpost.games.search import require_unfinished
from turnpost.games.verdicts import Level, Verdict, best_first


class Engine(Protocol):
    def verdicts(self, position: GridPosition[Any], seconds: float) -> list[Verdict]:
        """A verdict on every legal move, the best first. Raises EngineFault."""


class EngineGame(GridGame[StateT]):
    _engine: Engine | None = None

    @abstractmethod
    def start_engine(self, command: str) -> Engine:
        """Raises EngineFault."""

    def with_engine(self, command: str) -> Self:
        game = copy(self)
        game._engine = self.start_engine(command)
        return game

    def choose(
        self, position: GridPosition[StateT], seconds: float = 1.0, level: Level = Level.STRONG
    ) -> Any:
        if self._engine and level is Level.STRONG:
            return position.parse(self.analyse(position, seconds)[0].move)
        return super().choose(position, seconds, level)

    def analyse(self, position: GridPosition[StateT], seconds: float = 1.0) -> list[Verdict]:
        if not self._engine:
            return super().analyse(position, seconds)
        require_unfinished(position)
        return self._engine.verdicts(position, seconds)


def by_our_rules(position: GridPosition[Any], verdicts: list[Verdict]) -> list[Verdict]:
    """Correct the verdicts on the game's end, since an engine may judge repetitions otherwise."""
    endings = {}
    for move in position.moves():
        after, text = position.play(move), str(move)
        if after.outcome:
            endings[text] = Verdict.final(text, after.outcome.winner, position.turn)
        elif after.state.occurrences > 1 and _wins_at_once(after):
            endings[text] = Verdict(text, "loss", 2, -1.0)
    return best_first(endings.get(verdict.move, verdict) for verdict in verdicts)


def _wins_at_once(position: GridPosition[Any]) -> bool:
    outcomes = (position.play(move).outcome for move in position.moves())
    return any(outcome and outcome.winner == position.turn for outcome in outcomes)
