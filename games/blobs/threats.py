"""How the computer judges a Blobs position: by following threats, and counting those in store.

It works on a sketch of the board. The coloured corners are points of a slanted grid, and a move
with its auto moves colours one more point. Four points of one colour in a square ring a white
circle. A patch of one colour is closed once it has no gaps, that is, no blank neighbours.

It first plays out any forced blocks, and then hunts for a run of threats that ends in a fork.
Failing that, it counts the threats that each side could still make.

The sketch overlooks large white blobs and a few odd shapes, so it gives estimates, never proofs.
Proofs come from the search, which plays by the ordinary rules. So a long run of threats stays an
estimate until the search reaches its end.
"""

from functools import cache
from math import tanh
from typing import NamedTuple

from turnpost.games.blobs.rules import BlobsPosition, Rules
from turnpost.games.blobs.table import STRIDE

#: The estimate for a win by a run of threats, and what each ply of the run takes off.
_WINNING, _EACH_PLY = 0.95, 0.005
#: With no such run: the highest estimate, and the weight of a move that would make a threat.
_BEST_QUIET, _EACH_THREAT = 0.7, 0.1
#: The threats tried for one estimate, which must not hold up the search.
_MOST_TRIES = 100


class _Sketch(NamedTuple):
    """Sets of points are the bits of an int, numbered like the corners of a Table."""

    rules: Rules
    dice_left: int
    #: The blank points that the grid can still reach, and the points of each colour.
    blank: int
    o: int
    x: int
    #: For each patch that counts on this board: its colour and its gaps.
    patches: list[tuple[int, int]]

    def paint(self, point: int, colour: int) -> "_Sketch":
        rules, dice_left, blank, o, x, patches = self
        neighbours, in_reach = _surroundings(point.bit_length() - 1, rules.max_grid)
        touched = neighbours & (o | x)
        if patches:
            joined, apart = neighbours ^ touched, []
            for patch in patches:
                if not patch[1] & point:
                    apart.append(patch)
                elif patch[0] == colour:
                    joined |= patch[1] ^ point
                else:
                    apart.append((patch[0], patch[1] ^ point))
            patches = [*apart, (colour, joined)]
        o, x = (o, x | point) if colour else (o | point, x)
        return _Sketch(
            rules, dice_left - touched.bit_count(), blank & in_reach & ~point, o, x, patches
        )

    def block(self, with_o: int, with_x: int) -> "_Sketch":
        """Give the other colour to the one point that would win with O's colour, or with X's."""
        return self.paint(with_o | with_x, 1 if with_o else 0)

    def chances(self) -> "_Chances":
        rules, _, blank, o, x, patches = self
        wins, threats, winner = [[0, 0], [0, 0]], [[0, 0], [0, 0]], None
        if rules.way_to_win in ("win_either", "win_white"):
            wins[0][0], threats[0][0] = _squares(o, blank)
            wins[1][1], threats[1][1] = _squares(x, blank)
        for_enemy = rules.way_to_win == "win_enemy"
        for colour, gaps in patches:
            if (count := gaps.bit_count()) <= 2 and gaps & blank == gaps:
                (threats if count == 2 else wins)[colour ^ for_enemy][1 - colour] |= gaps
                if not count:
                    winner = colour ^ for_enemy
        return _Chances(wins, threats, winner)


class _Chances(NamedTuple):
    #: By side, then by the colour to paint: the points that win, and those that threaten to.
    wins: list[list[int]]
    threats: list[list[int]]
    #: The side that has won already.
    winner: int | None

    def winning(self, side: int) -> tuple[int, int]:
        """The points, by colour, that win for `side` without winning for the other side too."""
        own, other = self.wins[side], self.wins[1 - side]
        return own[0] & ~other[0], own[1] & ~other[1]


def evaluate(position: BlobsPosition) -> float:
    """The position's worth for the side to move, from -1 to 1."""
    return _worth(_sketch_of(position), position.turn, 0)


def _worth(sketch: _Sketch, side: int, ply: int) -> float:
    if sketch.dice_left <= 0:
        return 0
    chances = sketch.chances()
    if chances.winner is not None:
        return _won_in(ply) if chances.winner == side else -_won_in(ply)
    if any(chances.winning(side)):
        return _won_in(ply + 1)
    with_o, with_x = chances.winning(1 - side)
    if (count := with_o.bit_count() + with_x.bit_count()) > 1:
        return -_won_in(ply + 2)
    if count:
        return -_worth(sketch.block(with_o, with_x), 1 - side, ply + 1)
    if plies := _Run(side).start(sketch, chances.threats[side]):
        return _won_in(ply + plies)
    own, theirs = (sum(map(int.bit_count, chances.threats[s])) for s in (side, 1 - side))
    # The side to move is about to add to its store, so it gets credit in advance.
    return _BEST_QUIET * tanh(_EACH_THREAT * (own + 1 - theirs))


def _won_in(plies: int) -> float:
    return max(_WINNING - _EACH_PLY * plies, _BEST_QUIET)


class _Run:
    """A hunt for a win by one threat after another. Its methods give the plies to it, or 0."""

    def __init__(self, side: int) -> None:
        self._side, self._tries_left = side, _MOST_TRIES

    def start(self, sketch: _Sketch, threats: list[int]) -> int:
        for colour, points in enumerate(threats):
            while points and self._tries_left:
                self._tries_left -= 1
                point = points & -points
                points ^= point
                if plies := self._follow(sketch.paint(point, colour), point):
                    return plies
        return 0

    def _follow(self, sketch: _Sketch, point: int) -> int:
        side, chances = self._side, sketch.chances()
        if sketch.dice_left < 2 or chances.winner == 1 - side or any(chances.winning(1 - side)):
            return 0
        with_o, with_x = chances.winning(side)
        if (count := with_o.bit_count() + with_x.bit_count()) != 1:
            return 3 if count else 0

        beside = _neighbours(point | with_o | with_x)
        sketch = sketch.block(with_o, with_x)
        before, chances = chances.threats[side], sketch.chances()
        if sketch.dice_left <= 0 or chances.winner == 1 - side:
            return 0
        if chances.winner == side or any(chances.winning(side)):
            return 3

        now = chances.threats[side]
        with_o, with_x = chances.winning(1 - side)
        if (count := with_o.bit_count() + with_x.bit_count()) > 1:
            return 0
        if count:
            # The block threatens back, so the run goes on only if blocking that is a threat too.
            threats = [now[0] & with_x, now[1] & with_o]
        else:
            # Old threats far off add nothing to this run, and would be tried in every order.
            near = beside | _neighbours(beside)
            threats = [now[colour] & (near | ~before[colour]) for colour in (0, 1)]
        plies = self.start(sketch, threats)
        return plies and plies + 2


def _sketch_of(position: BlobsPosition) -> _Sketch:
    rules, table = position.rules, position.table
    known = table.o | table.x
    patches = []
    if rules.way_to_win != "win_white":
        for colour, points in enumerate((table.o, table.x)):
            while points:
                patch = points & -points
                while more := (beside := _neighbours(patch)) & points & ~patch:
                    patch |= more
                points ^= patch
                patches.append((colour, beside & ~known))
    corners = table.top * STRIDE + table.left, (table.bottom + 1) * STRIDE + table.right + 1
    first, last = (_surroundings(corner, rules.max_grid)[1] for corner in corners)
    return _Sketch(rules, position.dice_left, first & last & ~known, table.o, table.x, patches)


def _squares(own: int, blank: int) -> tuple[int, int]:
    """The blank points of the unspoilt squares that have three points of `own`, and two or more."""
    usable = own | blank
    unspoilt = usable << 1 & usable >> 1 & usable << STRIDE & usable >> STRIDE
    west, east, north, south = own << 1, own >> 1, own << STRIDE, own >> STRIDE
    # Two points face to face are far apart on the board, so they do not count as two.
    two = (west | east) & (north | south) & unspoilt
    if not two:
        return 0, 0
    three = two & (west & east | north & south)
    return (
        three and (three << 1 | three >> 1 | three << STRIDE | three >> STRIDE) & blank,
        (two << 1 | two >> 1 | two << STRIDE | two >> STRIDE) & blank,
    )


def _neighbours(points: int) -> int:
    sideways = points << 1 | points >> 1
    return sideways << STRIDE | sideways >> STRIDE


@cache
def _surroundings(corner: int, max_grid: int) -> tuple[int, int]:
    """A corner's neighbours, and the corners that fit into one grid with it."""
    rows, columns = (
        range(max(middle - max_grid, 0), min(middle + max_grid + 1, STRIDE))
        for middle in divmod(corner, STRIDE)
    )
    one_row = (1 << columns.stop) - (1 << columns.start)
    return _neighbours(1 << corner), sum(one_row << row * STRIDE for row in rows)
