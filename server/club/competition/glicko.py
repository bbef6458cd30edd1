"""Glicko-2, in the steps and letters of Mark Glickman's "Example of the Glicko-2 system"."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import exp, log, pi, sqrt

from turnpost.server.store.players import UNRATED_DEVIATION

_SCALE = 173.7178
_TAU = 0.5
_EPSILON = 1e-6


@dataclass(frozen=True)
class Strength:
    rating: float = 1500
    deviation: float = UNRATED_DEVIATION
    volatility: float = 0.06


def after(player: Strength, results: Sequence[tuple[Strength, float]]) -> Strength:
    """The strength after a rating period: each opponent, with a score of 1, 0.5 or 0."""
    mu, phi = (player.rating - 1500) / _SCALE, player.deviation / _SCALE
    information = surprise = 0.0
    for opponent, score in results:
        g = 1 / sqrt(1 + 3 * (opponent.deviation / _SCALE / pi) ** 2)
        expected = 1 / (1 + exp(-g * (mu - (opponent.rating - 1500) / _SCALE)))
        information += g**2 * expected * (1 - expected)
        surprise += g * (score - expected)
    v = 1 / information
    sigma = _volatility(player.volatility, phi, v, delta=v * surprise)
    phi = 1 / sqrt(1 / (phi**2 + sigma**2) + 1 / v)
    return Strength(1500 + _SCALE * (mu + phi**2 * surprise), _SCALE * phi, sigma)


def _volatility(sigma: float, phi: float, v: float, delta: float) -> float:
    """Step 5: the root of f, by the Illinois method."""
    start, spread = log(sigma**2), phi**2 + v

    def f(x: float) -> float:
        pull = exp(x) * (delta**2 - spread - exp(x)) / (2 * (spread + exp(x)) ** 2)
        return pull - (x - start) / _TAU**2

    a = start
    if delta**2 > spread:
        b = log(delta**2 - spread)
    else:
        b = a - _TAU
        while f(b) < 0:
            b -= _TAU
    f_a, f_b = f(a), f(b)
    while abs(b - a) > _EPSILON:
        c = a + (a - b) * f_a / (f_b - f_a)
        f_c = f(c)
        if f_c * f_b <= 0:
            a, f_a = b, f_b
        else:
            f_a /= 2
        b, f_b = c, f_c
    return exp(a / 2)
