"""The dice on the table: where the next may go, which faces fit, and which outlines close.

Cells are numbered in reading order on a sheet so large that the dice never reach its edge. A corner
has the number of the cell whose top left corner it is. A set of either is the bits of an int.

White and coloured corners alternate like the squares of a chessboard, so a cell has two coloured
corners, and they alone decide its face.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

LARGEST_GRID = 20
STRIDE = 2 * LARGEST_GRID + 2

SIDES = ("O", "X")
#: Each face's corners, clockwise from the top left; a dot is white.
FACES = {
    "a": ".x.o",
    "b": "o.x.",
    "c": ".o.x",
    "d": "x.o.",
    "e": "o.o.",
    "f": ".o.o",
    "g": "x.x.",
    "h": ".x.x",
}
MIXED = "abcd"

#: From a cell to its corners, clockwise from the top left.
_CORNERS = (0, 1, STRIDE + 1, STRIDE)
_ALL_CORNERS = sum(1 << corner for corner in _CORNERS)
#: East, south, west, north. Who enters a cell on heading n has its corner n on the left.
_HEADINGS = (1, STRIDE, -1, -STRIDE)


def _paint(corners: str, painted: tuple[int, ...] = (0, 1, 2, 3)) -> tuple[int, int]:
    """The O corners and the X corners, among `painted`, of a face on cell 0."""
    o, x = (sum(1 << _CORNERS[n] for n in painted if corners[n] == colour) for colour in "ox")
    return o, x


def _faces_by_paint() -> dict[tuple[int, int], str]:
    # Only the first die touches no colour.
    fitting = {(0, 0): MIXED}
    for face, corners in FACES.items():
        coloured = [n for n, colour in enumerate(corners) if colour != "."]
        for painted in (*combinations(coloured, 1), tuple(coloured)):
            paint = _paint(corners, painted)
            fitting[paint] = fitting.get(paint, "") + face
    return fitting


_PAINT = {face: _paint(corners) for face, corners in FACES.items()}
_FITTING = _faces_by_paint()
#: The two arcs of each face: the heading that enters one with colour on the left, and its side.
_ARCS = {
    face: tuple((n, "ox".index(colour)) for n, colour in enumerate(corners) if colour != ".")
    for face, corners in FACES.items()
}


class Die(NamedTuple):
    face: str
    cell: int


class Outline(NamedTuple):
    """A closed outline between white and the colour of `side`, and the cells that it crosses."""

    side: int
    white_inside: bool
    cells: frozenset[int]


class Table(NamedTuple):
    """The cells with dice, those with Mixed faces, the coloured corners, and the bounding box."""

    dice: int = 0
    mixed: int = 0
    o: int = 0
    x: int = 0
    top: int = LARGEST_GRID
    left: int = LARGEST_GRID
    bottom: int = LARGEST_GRID
    right: int = LARGEST_GRID

    def place(self, die: Die) -> "Table":
        face, cell = die
        dice, mixed, o, x, top, left, bottom, right = self
        row, column = divmod(cell, STRIDE)
        face_o, face_x = _PAINT[face]
        return Table(
            dice | 1 << cell,
            mixed | 1 << cell if face in MIXED else mixed,
            o | face_o << cell,
            x | face_x << cell,
            min(top, row),
            min(left, column),
            max(bottom, row),
            max(right, column),
        )

    def open_cells(self, max_grid: int) -> tuple[int, ...]:
        """The empty cells beside a die that keep the dice within the grid, in reading order."""
        dice = self.dice
        if not dice:
            return (self.top * STRIDE + self.left,)
        beside = (dice << 1 | dice >> 1 | dice << STRIDE | dice >> STRIDE) & ~dice
        return _members(beside & _reach(self.top, self.left, self.bottom, self.right, max_grid))

    def fitting(self, cell: int) -> str:
        """The faces that fit a cell that touches a die. Where a die lies, that is its face."""
        return _FITTING[self.o >> cell & _ALL_CORNERS, self.x >> cell & _ALL_CORNERS]

    def forced(self) -> Die | None:
        """The next auto move: the first concave corner that only one face fits."""
        dice, known = self.dice, self.o | self.x
        concave = (dice << 1 | dice >> 1) & (dice << STRIDE | dice >> STRIDE) & ~dice
        decided = known & known >> STRIDE + 1 | known >> 1 & known >> STRIDE
        if not (cells := concave & decided):
            return None
        cell = (cells & -cells).bit_length() - 1
        return Die(self.fitting(cell), cell)

    def outlines_through(self, die: Die) -> Iterator[Outline]:
        """The closed outlines that a die's arcs are part of."""
        dice, mixed = self.dice, self.mixed
        for first_heading, side in _ARCS[die.face]:
            # With the colour on its left, an arc turns left on a Mixed face and right on any other.
            cell, heading, crossed = die.cell, first_heading, []
            while dice >> cell & 1:
                crossed.append(cell)
                heading += -1 if mixed >> cell & 1 else 1
                cell += _HEADINGS[heading % 4]
                if cell == die.cell and heading % 4 == first_heading:
                    # A clockwise round has its right-hand side, the white one, inside.
                    yield Outline(side, heading > first_heading, frozenset(crossed))
                    break

    def corners(self, cell: int) -> str:
        """The colours at a cell's corners, as in FACES, with `?` where no die touches."""
        return "".join(self._colour(cell + corner) for corner in _CORNERS)

    def all_dice(self) -> list[Die]:
        return [Die(self.fitting(cell), cell) for cell in _members(self.dice)]

    def locate(self, cell: int) -> tuple[int, int]:
        """A cell's row and column, counted from 1 at the topmost and the leftmost die."""
        row, column = divmod(cell, STRIDE)
        return row - self.top + 1, column - self.left + 1

    def _colour(self, corner: int) -> str:
        if self.o >> corner & 1:
            return "o"
        if self.x >> corner & 1:
            return "x"
        return "." if any(self.dice >> corner - step & 1 for step in _CORNERS) else "?"


def _members(cells: int) -> tuple[int, ...]:
    found = []
    while cells:
        found.append(last := cells.bit_length() - 1)
        cells ^= 1 << last
    return tuple(reversed(found))


@lru_cache(maxsize=4096)
def _reach(top: int, left: int, bottom: int, right: int, max_grid: int) -> int:
    """The cells that fit into one grid together with this bounding box."""
    one_row = (1 << left + max_grid) - (1 << right - max_grid + 1)
    return sum(one_row << row * STRIDE for row in range(bottom - max_grid + 1, top + max_grid))
