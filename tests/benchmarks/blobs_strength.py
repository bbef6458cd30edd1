"""Matches at Blobs: `python -m tests.benchmarks.blobs_strength [FIRST:SECOND ...]`.

Colours alternate and a draw is half a point. Every player's time is processor time, so that other
work on the machine favours nobody. The exit status is 1 if a score is below its target.
"""

import argparse
import random
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any
from unittest.mock import patch

from tests.benchmarks import opponents
from turnpost import games

Player = Callable[[games.Position, float], Any]

BLOBS = games.find("blobs")
PLAYERS: dict[str, Player] = {
    **{level.value: partial(BLOBS.choose, level=level) for level in games.Level},
    "two-ply": opponents.two_ply,
    "uct": opponents.uct,
    "alpha-beta": opponents.alpha_beta,
}
TARGETS = {
    "strong:two-ply": 0.90,
    "strong:uct": 0.90,
    "strong:alpha-beta": 0.65,
    "strong:medium": 0.70,
    "medium:easy": 0.70,
}


def points(
    first: Player, second: Player, side: int, start: games.Position, seconds: float
) -> float:
    """What `first`, playing `side`, gets from one game."""
    position = start
    while not (outcome := position.outcome):
        position = position.play((first if position.turn == side else second)(position, seconds))
    return 0.5 if outcome.winner is None else float(outcome.winner == side)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog=f"Players: {', '.join(PLAYERS)}")
    parser.add_argument("matches", nargs="*", default=list(TARGETS), metavar="FIRST:SECOND")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=0.1)
    parser.add_argument("--options", default="", help="as in --options=-win_own")
    asked = parser.parse_args()
    start, missed = BLOBS.replay(asked.options.split(), []), False
    print(f"{'Match':22}{'won':>5}{'drawn':>7}{'lost':>6}{'score':>8}{'error':>7}{'target':>8}")
    for match in asked.matches:
        random.seed(0)
        first, second = (PLAYERS[name] for name in match.split(":"))
        with patch("turnpost.games.search.perf_counter", time.process_time):
            got = [points(first, second, n % 2, start, asked.seconds) for n in range(asked.games)]
        score, error = statistics.mean(got), statistics.stdev(got) / len(got) ** 0.5
        target = None if asked.options else TARGETS.get(match)
        missed |= score < (target or 0)
        print(
            f"{match:22}{got.count(1):5}{got.count(0.5):7}{got.count(0):6}{score:8.1%}{error:7.1%}"
            + (f"{target:8.0%}" if target else ""),
            flush=True,
        )
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
