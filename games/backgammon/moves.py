"""The kinds of move, chance's among them. Each prints as its canonical text."""

from dataclasses import dataclass
from enum import StrEnum, auto

from turnpost.games.backgammon.checkers import SIDES, Dice, Steps


@dataclass(frozen=True)
class Play:
    """A whole turn of the checkers."""

    steps: Steps

    def __str__(self) -> str:
        return ",".join(map(str, self.steps)) or "pass"


class Call(StrEnum):
    """A decision about the cube."""

    ROLL = auto()
    DOUBLE = auto()
    TAKE = auto()
    DROP = auto()


#: What a win is called, by how many times the cube it is worth.
WINS = {1: "game", 2: "gammon", 3: "backgammon"}


@dataclass(frozen=True)
class Resignation:
    """An offer to give up this game for so many times the cube."""

    times: int

    def __str__(self) -> str:
        return f"resign:{WINS[self.times]}"


class Answer(StrEnum):
    """A decision about a resignation."""

    ACCEPT = auto()
    REJECT = auto()


@dataclass(frozen=True)
class Roll:
    high: int
    low: int

    def __str__(self) -> str:
        return f"roll:{self.high}{self.low}"

    @property
    def dice(self) -> Dice:
        return (self.high,) * 4 if self.high == self.low else (self.high, self.low)

    @property
    def name(self) -> str:
        return f"{self.high}-{self.low}"


@dataclass(frozen=True)
class Opener:
    """Who threw the higher die, and so opens a game."""

    side: int

    def __str__(self) -> str:
        return f"opens:{SIDES[self.side].lower()}"


Move = Play | Call | Resignation | Answer | Roll | Opener

ROLLS = tuple(
    (Roll(high, low), 1 if high == low else 2) for high in range(1, 7) for low in range(1, high + 1)
)
OPENING_ROLLS = tuple((roll, weight) for roll, weight in ROLLS if roll.high != roll.low)
OPENERS = ((Opener(0), 1), (Opener(1), 1))


def spaced(steps: Steps) -> str:
    """Steps as players write them."""
    return " ".join(map(str, steps))
