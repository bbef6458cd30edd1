"""What the computer thinks of a move, and how well it is asked to play."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Literal

#: In most games, a smaller difference between two estimates is noise.
LEAST_MISTAKE = 0.25


class Level(StrEnum):
    EASY = auto()
    MEDIUM = auto()
    STRONG = auto()


@dataclass(frozen=True)
class Verdict:
    """The value of one move, for the player who makes it."""

    move: str
    #: What best play leads to, if that is proved; None for an estimate.
    result: Literal["win", "draw", "loss"] | None
    #: For a proved win or loss: the plies to the end, this move counted. Otherwise 0.
    #: A search that ran out of time may have missed a quicker win, for either side.
    plies: int
    #: From -1, lost, to 1, won.
    estimate: float

    @classmethod
    def final(cls, move: str, winner: int | None, side: int) -> "Verdict":
        """On a move of that side which ends the game."""
        if winner is None:
            return cls(move, "draw", 0, 0.0)
        return cls(move, "win", 1, 1.0) if winner == side else cls(move, "loss", 1, -1.0)

    @property
    def rank(self) -> tuple[float, float]:
        """Higher for a better move: the shorter win, the better estimate, the longer loss."""
        return self.estimate, -self.estimate * self.plies

    def __str__(self) -> str:
        match self.result:
            case "win":
                return f"wins in {self.plies}"
            case "loss":
                return f"loses in {self.plies}"
            case "draw":
                return "draws"
        return f"about {self.estimate:+z.2f}"


def best_first(verdicts: Iterable[Verdict]) -> list[Verdict]:
    return sorted(verdicts, key=lambda verdict: verdict.rank, reverse=True)
