"""What the computer notices in a layout. Sets of points are the bits of an integer."""

from functools import cache
from typing import NamedTuple

from turnpost.games.backgammon.checkers import BAR, HOME, OFF, Checkers, Layout
from turnpost.games.backgammon.moves import ROLLS


def _points(*numbers: int) -> int:
    return sum(1 << number for number in numbers)


_BOARD = _points(*range(1, BAR))
_HOME_BOARD = _points(*range(1, HOME + 1))
_THEIR_HOME_BOARD = _points(*range(BAR - HOME, BAR))
_BEST_HOME_POINTS = _points(4, 5, 6)
_BEST_ANCHORS = _points(18, 20, 21)
_NEAR_OUTFIELD = _points(7, 8, 9)
_FAR_OUTFIELD = _points(*range(10, 18))
_BUILDING = _points(*range(5, 12))
_THROWS = tuple((roll.high, roll.low, weight) for roll, weight in ROLLS)
#: A blockade further off than this does not hold a checker.
_REACH = 12


class Traits(NamedTuple):
    """One side's strengths and weaknesses."""

    pips: float
    off: float
    on_the_bar: float
    shut_out: float
    back: float
    far_back: float
    anchor: float
    best_anchor: float
    home_points: float
    home_points_squared: float
    best_home_points: float
    near_outfield_points: float
    far_outfield_points: float
    builders: float
    buried: float
    stacked: float
    exposed_blots: float
    home_blots: float
    points_to_clear: float
    trapped: float
    trapped_squared: float
    trapped_checkers: float
    shots: float
    pips_at_risk: float
    shots_by_their_board: float
    shots_by_lead: float


class _Shape(NamedTuple):
    """One side's points by its own numbers, and then by the other side's."""

    held: int
    made: int
    spare: int
    blocks: int
    targets: int
    pips: int
    stacked: int


def traits_of(layout: Layout) -> tuple[Traits, Traits]:
    """Mine and theirs."""
    mine, theirs = _shape(layout.mine), _shape(layout.theirs)
    return (
        _traits(layout.mine, mine, theirs, layout.theirs[BAR]),
        _traits(layout.theirs, theirs, mine, layout.mine[BAR]),
    )


def _shape(checkers: Checkers) -> _Shape:
    held = made = spare = blocks = targets = stacked = 0
    pips = BAR * checkers[BAR]
    for point in range(1, BAR):
        if count := checkers[point]:
            bit = 1 << point
            held |= bit
            pips += point * count
            if count != 2:
                spare |= bit
            if count == 1:
                targets |= 1 << BAR - point
            else:
                made |= bit
                blocks |= 1 << BAR - point
                stacked += (count - 2) * (count - 3)
    return _Shape(held, made, spare, blocks, targets, pips, stacked)


def _traits(checkers: Checkers, own: _Shape, other: _Shape, their_bar: int) -> Traits:
    home_points = (own.made & _HOME_BOARD).bit_count()
    their_board = ((other.made & _HOME_BOARD).bit_count() / HOME) ** 2
    rear = BAR if checkers[BAR] else own.held.bit_length() - 1
    their_rear = BAR if their_bar else other.held.bit_length() - 1
    in_their_way = -1 << BAR - their_rear
    blots = own.held & ~own.made
    back = sum(checkers[BAR - HOME :])
    trapped = _trapped((other.blocks << _REACH >> rear) & ((1 << _REACH) - 1))
    shots, pips_at_risk = _shots(other.held, their_bar, own)
    return Traits(
        own.pips / 100,
        checkers[OFF] / 10,
        checkers[BAR],
        min(checkers[BAR], 2) * their_board,
        back,
        sum(checkers[BAR - 2 :]),
        bool(own.made & _THEIR_HOME_BOARD),
        bool(own.made & _BEST_ANCHORS),
        home_points,
        home_points**2 / HOME,
        (own.made & _BEST_HOME_POINTS & in_their_way).bit_count(),
        (own.made & _NEAR_OUTFIELD & in_their_way).bit_count(),
        (own.made & _FAR_OUTFIELD).bit_count(),
        (own.spare & _BUILDING).bit_count(),
        checkers[1] + checkers[2] + max(checkers[3] - 2, 0),
        own.stacked / 10,
        (blots & in_their_way).bit_count(),
        (blots & _HOME_BOARD).bit_count(),
        0 if back else (own.held & in_their_way).bit_count(),
        trapped,
        trapped**2,
        trapped * back,
        shots,
        pips_at_risk / 10,
        shots * their_board,
        shots * max(other.pips - own.pips, 0) / other.pips,
    )


@cache
def _trapped(blocks: int) -> float:
    """The share of rolls that a checker on point `_REACH` cannot play as one move."""

    def is_free(distance: int) -> bool:
        return not blocks >> _REACH - distance & 1

    free = (w for a, b, w in _THROWS if is_free(a + b) and (is_free(a) or is_free(b)))
    return 1 - sum(free) / 36


def _shots(shooters: int, on_the_bar: int, victim: _Shape) -> tuple[float, float]:
    """The share of rolls that can hit, and the pips that a roll costs the victim on average."""
    if not (targets := victim.targets):
        return 0, 0
    free = _BOARD & ~victim.blocks
    first = 1 << BAR if on_the_bar else shooters
    by_die = [first >> die & free for die in range(7)]
    hits = cost = 0
    for high, low, weight in _THROWS:
        one, other = by_die[high], by_die[low]
        reached = one | other
        if high == low:
            for _ in range(4 - max(on_the_bar, 1) if one else 0):
                reached |= (reached | shooters) >> high & free
        elif on_the_bar < 2:
            reached |= (one and (one | shooters) >> low) | (other and (other | shooters) >> high)
        if hit := reached & targets:
            hits += weight
            cost += weight * (hit.bit_length() - 1)
    return hits / 36, cost / 36
