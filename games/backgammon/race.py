"""The chances in a pure race, from how many rolls each side is likely to need."""

from math import sqrt
from typing import NamedTuple

from turnpost.games.backgammon.checkers import BAR, HOME, Checkers

_PIPS_A_ROLL = 49 / 6
#: What a checker on each point costs in pips. Large dice are wasted on the low points, and more
#: so from the third checker on.
_COST = (0, 2.2, 2.7, 3.4, 4.2, 5, 6, *(point + 0.5 for point in range(HOME + 1, BAR + 1)))
_COST_OF_A_SPARE = (0, 3.4, 3.5, 3.8, *_COST[4:])
#: The last roll is seldom used in full.
_LAST_ROLL = 5.5
#: Each roll that a race needs adds this much to the variance of its length.
_VARIANCE = 0.22
#: With this factor the logistic curve is close to the normal one, but never quite flat.
_LOGISTIC = 1.7


class Rolls(NamedTuple):
    """How many rolls a side needs on average."""

    to_finish: float
    to_bear_one_off: float


def rolls_needed(checkers: Checkers) -> Rolls:
    to_finish = to_bear_one_off = _LAST_ROLL
    for point, count in enumerate(checkers):
        if count:
            to_finish += count * _COST[point]
            if count > 2:
                to_finish += (count - 2) * (_COST_OF_A_SPARE[point] - _COST[point])
            if point > HOME:
                to_bear_one_off += count * (point - HOME + 1)
    return Rolls(to_finish / _PIPS_A_ROLL, (to_bear_one_off + 2) / _PIPS_A_ROLL)


def lead(mine: float, theirs: float) -> float:
    """The log-odds that I get there first, if they are to roll."""
    return _LOGISTIC * (theirs - mine - 0.5) / sqrt(_VARIANCE * (mine + theirs))
