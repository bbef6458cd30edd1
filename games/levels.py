"""The weaker levels: the same verdicts, read by a player who sees less far and judges less well."""

import random
from collections.abc import Sequence
from typing import NamedTuple

from turnpost.games.verdicts import Level, Verdict


class _Sight(NamedTuple):
    #: The plies within which a win or a loss is seen, on a good move and on a careless one.
    usual: int
    careless: int
    #: The share of careless moves.
    carelessness: float
    #: The standard deviation of the error in each estimate.
    blur: float


_SIGHTS = {
    Level.EASY: _Sight(usual=2, careless=1, carelessness=0.25, blur=0.6),
    Level.MEDIUM: _Sight(usual=4, careless=2, carelessness=0.25, blur=0.2),
}


def pick(verdicts: Sequence[Verdict], level: Level) -> Verdict:
    """The verdict whose move a player of this level makes. `verdicts` are best first."""
    if level is Level.STRONG:
        best = verdicts[0]
        return random.choice([verdict for verdict in verdicts if verdict.rank == best.rank])
    viewer = _SIGHTS[level]
    horizon = viewer.careless if random.random() < viewer.carelessness else viewer.usual

    def appeal(verdict: Verdict) -> tuple[float, float]:
        error = random.gauss(0, viewer.blur)
        if 0 < verdict.plies <= horizon:
            return verdict.estimate / verdict.plies, error
        # An end beyond the horizon is only a hunch, and the fainter the further off it is.
        return 0, verdict.estimate / (verdict.plies or 1) + error

    return max(verdicts, key=appeal)
