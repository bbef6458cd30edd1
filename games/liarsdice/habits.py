"""How the computer expects another player to bid and challenge, with each hand they might hold.

In every table here, a row is a hand in the order of `rolls`, and a column is a bid in the order of
`all_bids`.
"""

from dataclasses import dataclass
from functools import lru_cache, reduce

import numpy as np
from numpy.typing import NDArray

from turnpost.games.liarsdice.rules import FACES, all_bids, matches, rolls

Chances = NDArray[np.float64]
Counts = NDArray[np.int64]

#: The chances that an unseen die does not count for a face, and that it does.
_ONE_DIE = np.array([2 / 3, 1 / 3])
#: A bid appeals by this power of its chance to hold,
_CAUTION = 3.0
#: by this factor for each die that the bidder has of its face,
_FONDNESS = 1.6
#: and by this factor for each step up the ladder of bids.
_RESTRAINT = 0.85
#: The weight of bids that are made without regard to the hand.
_BLUFFING = 0.25
#: How sharply a player turns to challenging as that gets safer than the safest raise,
_DECISIVENESS = 6.0
#: and by how much it must look safer, since the bidder probably has some of the face.
_TRUST = 0.1


@dataclass(frozen=True)
class Habits:
    #: For each hand, its chance to be rolled.
    prior: Chances
    #: How many dice of the hand count for the bid.
    support: Counts
    #: The chance of a challenge to the bid.
    challenges: Chances
    #: A raise is chosen in proportion to its appeal.
    appeal: Chances
    #: Times a higher bid's appeal, the chance that this bid is answered with that one.
    raising: Chances


@lru_cache(maxsize=16)
def habits(dice: int, in_play: int) -> Habits:
    """Those of a player who has `dice` of the dice in play."""
    bids = all_bids(in_play)
    prior = np.array([ways for _, ways in rolls(dice)]) / 6**dice
    by_face = [[matches(roll.dice, face) for face in FACES] for roll, _ in rolls(dice)]
    support = np.tile(by_face, in_play)
    unseen = sum_of([_ONE_DIE] * (in_play - dice))
    holds = at_least(unseen, np.array([bid.number for bid in bids]) - support)

    honest = holds**_CAUTION * _FONDNESS**support * _RESTRAINT ** np.arange(len(bids))
    appeal = (1 - _BLUFFING) * honest + _BLUFFING * mean(prior, honest)
    safest_raise = _over_higher_bids(np.maximum, holds)
    challenges = 1 / (1 + np.exp(_DECISIVENESS * (safest_raise + _TRUST - (1 - holds))))
    challenges[holds == 1] = 0  # The hand itself shows the bid.
    challenges[holds == 0] = 1
    challenges[:, -1] = 1
    raising = np.zeros_like(appeal)
    raising[:, :-1] = (1 - challenges[:, :-1]) / _over_higher_bids(np.add, appeal)[:, :-1]
    return Habits(prior, support, challenges, appeal, raising)


def mean(weights: Chances, table: Chances) -> Chances:
    """Over the hands. Not by `@`, whose threads make it twenty times slower on a busy machine."""
    means: Chances = np.einsum("h...,hb->...b", weights, table)
    return means


def sum_of(spreads: list[Chances]) -> Chances:
    """A spread is the chances of 0, 1, 2 and so on. This is the spread of their sum."""
    return reduce(np.convolve, spreads, np.ones(1))


def at_least(spread: Chances, needed: Counts) -> Chances:
    """The chance of each of these numbers or more: exactly 1 or 0 beyond the spread's ends."""
    tail = np.concatenate([[1.0], np.cumsum(spread[::-1])[::-1][1:], [0.0]])
    return tail[np.clip(needed, 0, len(spread))]


def _over_higher_bids(combine: np.ufunc, table: Chances) -> Chances:
    combined = np.zeros_like(table)
    combined[:, :-1] = combine.accumulate(table[:, :0:-1], axis=1)[:, ::-1]
    return combined
