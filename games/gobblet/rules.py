"""How the two sizes of Gobblet differ. A set of squares is an int, with square 1 as bit 0."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

SIDES = ("Blue", "Orange")


class Line(NamedTuple):
    squares: int
    name: str


@dataclass(frozen=True, slots=True)
class Rules:
    width: int
    #: The letters of the sizes, from the smallest. Elsewhere a size is an index into these.
    sizes: str
    #: How many pieces of each size a player has.
    copies: int
    #: The 4x4 game: the reserve is stacked and seldom gobbles, and the opponent's line comes first.
    classic: bool
    lines: tuple[Line, ...]

    @property
    def squares(self) -> range:
        return range(1, self.width**2 + 1)


def bit(square: int) -> int:
    return 1 << square - 1


@cache
def members(squares: int) -> tuple[int, ...]:
    return tuple(n for n in range(1, squares.bit_length() + 1) if squares & bit(n))


def _lines(*inner_names: str) -> tuple[Line, ...]:
    width = len(inner_names) + 2

    def line(first: int, step: int, name: str) -> Line:
        return Line(sum(bit(first + n * step) for n in range(width)), name)

    rows = enumerate(("top", *inner_names, "bottom"))
    columns = enumerate(("left", *inner_names, "right"))
    return (
        *(line(1 + n * width, 1, f"the {name} row") for n, name in rows),
        *(line(1 + n, width, f"the {name} column") for n, name in columns),
        line(1, width + 1, "the diagonal from the top left"),
        line(width, width - 1, "the diagonal from the top right"),
    )


RULES_BY_WIDTH = {
    3: Rules(3, "SML", copies=2, classic=False, lines=_lines("middle")),
    4: Rules(4, "TSML", copies=3, classic=True, lines=_lines("second", "third")),
}
