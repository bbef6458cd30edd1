"""Matches at both sizes of Gobblet: `python -m tests.benchmarks.gobblet_strength`.

Colours alternate and a draw is half a point. The baselines are a random player and, at 4x4, the
general search with no knowledge of the game. Searches run on processor time, so that other work on
the machine favours nobody. The exit status is 1 if a score is below its target.
"""

import argparse
import random
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from unittest.mock import patch

from turnpost import games
from turnpost.games.gobblet.notation import Move
from turnpost.games.gobblet.position import GobbletPosition
from turnpost.games.search import Search

GOBBLET = games.find("gobblet")
PLAYERS: dict[str, Callable[[GobbletPosition, float], Move]] = {
    **{level.value: partial(GOBBLET.choose, level=level) for level in games.Level},
    "general": lambda position, seconds: Search(position, seconds).best_move(),
    "random": lambda position, _: random.choice(position.moves()),
}
LADDER = [("strong", "medium"), ("medium", "easy"), ("easy", "random")]
MATCHES = {3: LADDER, 4: [*LADDER, ("strong", "general")]}
TARGET = 0.70
#: A longer game counts as a draw: careful players can shift their pieces for a very long time.
MOST_PLIES = 150


def match(names: tuple[str, str], size: int, count: int, seconds: float) -> list[float]:
    """The points of the first of `names`, game by game."""
    points = []
    for number in range(count):
        position, side = GOBBLET.replay([f"-size={size}"], []), number % 2
        for _ in range(MOST_PLIES):
            position = position.play(PLAYERS[names[position.turn != side]](position, seconds))
            if position.outcome:
                break
        winner = position.outcome.winner if position.outcome else None
        points.append(0.5 if winner is None else float(winner == side))
    return points


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, choices=list(MATCHES), help="both by default")
    parser.add_argument("--games", type=int, default=16)
    parser.add_argument("--seconds", type=float, default=0.1)
    asked = parser.parse_args()
    scores = []
    for size in [asked.size] if asked.size else MATCHES:
        for names in MATCHES[size]:
            random.seed(0)
            with patch("turnpost.games.search.perf_counter", time.process_time):
                points = match(names, size, asked.games, asked.seconds)
            scores.append(statistics.mean(points))
            print(
                f"{size}x{size} {' against '.join(names):24}"
                f" +{points.count(1)} ={points.count(0.5)} -{points.count(0)}"
                f"  {scores[-1]:.1%} (target {TARGET:.0%})",
                flush=True,
            )
    return int(min(scores) < TARGET)


if __name__ == "__main__":
    sys.exit(main())
