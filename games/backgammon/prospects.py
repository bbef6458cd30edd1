"""How a game is likely to end, judged from the layout alone.

While the sides are in contact, three logistic models give the chances of a win and of each side's
gammon. Their inputs are the race and each side's traits (`traits.py`). Their weights were fitted by
TD(lambda) in games of the computer against itself, which `tests/benchmarks/backgammon_fitting.py`
repeats. A pure race is judged by a formula (`race.py`), since there is no bear-off table.
"""

from collections.abc import Sequence
from math import tanh
from operator import mul
from typing import NamedTuple

from turnpost.games.backgammon import race
from turnpost.games.backgammon.checkers import BAR, CHECKERS, OFF, Layout, rearmost
from turnpost.games.backgammon.traits import traits_of
from turnpost.games.backgammon.weights import WEIGHTS

#: For a win, for a gammon if I win, and for a gammon if I lose: a weight for each input.
Weights = Sequence[Sequence[float]]
FITTED: Weights = tuple(zip(*WEIGHTS.values(), strict=True))


class Prospects(NamedTuple):
    """The chances of the side that has just moved. A backgammon counts as a gammon."""

    win: float
    gammon: float
    gammon_against: float

    def turned(self) -> "Prospects":
        return Prospects(1 - self.win, self.gammon_against, self.gammon)


def prospects(layout: Layout, error: float = 0, weights: Weights = FITTED) -> Prospects:
    """With the other side to roll. `error` is added to the log-odds of a win."""
    mine, theirs = layout
    if mine[OFF] == CHECKERS:
        return Prospects(1, not theirs[OFF], 0)
    if has_contact(layout):
        seen = inputs(layout)
        odds, gammon_odds, odds_against = [sum(map(mul, row, seen)) for row in weights]
        win = _chance(odds + error)
        gammon, against = win * _chance(gammon_odds), (1 - win) * _chance(odds_against)
    else:
        own, other = race.rolls_needed(mine), race.rolls_needed(theirs)
        win = _chance(race.lead(own.to_finish, other.to_finish) + error)
        gammon = min(win, _chance(race.lead(own.to_finish, other.to_bear_one_off)))
        against = min(1 - win, _chance(-race.lead(own.to_bear_one_off, other.to_finish)))
    return Prospects(win, 0 if theirs[OFF] else gammon, 0 if mine[OFF] else against)


def has_contact(layout: Layout) -> bool:
    """False once the sides have passed each other."""
    return rearmost(layout.mine) + rearmost(layout.theirs) > BAR


def inputs(layout: Layout) -> tuple[float, ...]:
    """In the order of WEIGHTS."""
    mine, theirs = traits_of(layout)
    lead = tanh(race.lead(12 * mine.pips, 12 * theirs.pips) / 4)
    # The race counts for more once a side has brought its last checkers round.
    escaped = (not mine.back) + (not theirs.back)
    return (1, lead, lead * escaped, *mine, *theirs)


def _chance(log_odds: float) -> float:
    return (1 + tanh(log_odds / 2)) / 2
