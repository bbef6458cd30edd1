"""The 3x3 board as three layers, one for each size, and what the board's symmetries do to them.

A layer is a pair of sets of squares: the pieces of the player to move, then the opponent's. Each
set is a number, with square 1 as bit 0. The pieces of one size can stand in 1,423 ways, and a
position is a large, a medium and a small layer. The eight symmetries reduce the large layers to
219, which leaves 219 * 1,423 * 1,423 = 443,459,451 positions to solve.
"""

from functools import cache
from itertools import combinations

from turnpost.games.gobblet.rules import RULES_BY_WIDTH, bit, members

Layer = tuple[int, int]
#: Where each of the squares 1 to 9 goes.
Symmetry = tuple[int, ...]

RULES = RULES_BY_WIDTH[3]


def _layers() -> tuple[Layer, ...]:
    sets = [
        sum(map(bit, squares))
        for count in range(RULES.copies + 1)
        for squares in combinations(RULES.squares, count)
    ]
    return tuple(sorted((own, other) for own in sets for other in sets if not own & other))


def _symmetries() -> tuple[Symmetry, ...]:
    quarter_turn, mirror = (3, 6, 9, 2, 5, 8, 1, 4, 7), (3, 2, 1, 6, 5, 4, 9, 8, 7)
    turns = [tuple(RULES.squares)]
    for _ in range(3):
        turns.append(tuple(quarter_turn[square - 1] for square in turns[-1]))
    return (*turns, *(tuple(mirror[square - 1] for square in turn) for turn in turns))


#: All 1,423 layers. Their order is part of the table's format.
LAYERS = _layers()
NUMBERS = {layer: number for number, layer in enumerate(LAYERS)}
SYMMETRIES = _symmetries()


def turned(layer: Layer, symmetry: Symmetry) -> Layer:
    return _turned(layer[0], symmetry), _turned(layer[1], symmetry)


@cache
def _turned(squares: int, symmetry: Symmetry) -> int:
    return sum(bit(symmetry[square - 1]) for square in members(squares))


@cache
def upright(layer: Layer) -> tuple[Layer, Symmetry]:
    """The least of this layer's images, which stands for them all, and the symmetry to it."""
    return min((turned(layer, symmetry), symmetry) for symmetry in SYMMETRIES)


@cache
def planes() -> dict[Layer, int]:
    """The 219 upright layers, numbered. A plane is all the positions with one as large layer."""
    numbers: dict[Layer, int] = {}
    images: set[Layer] = set()
    for layer in LAYERS:
        if layer not in images:
            numbers[layer] = len(numbers)
            images.update(turned(layer, symmetry) for symmetry in SYMMETRIES)
    return numbers


def layer_moves(layer: Layer) -> list[tuple[Layer, int]]:
    """For each move: the layer after it, and the squares that no larger piece may stand on."""
    own, other = layer
    sources = [bit(square) for square in members(own)]
    if len(sources) < RULES.copies:
        sources.append(0)  # This stands for the reserve.
    targets = [bit(square) for square in RULES.squares if not bit(square) & (own | other)]
    return [
        ((own ^ source | target, other), source | target)
        for source in sources
        for target in targets
    ]
