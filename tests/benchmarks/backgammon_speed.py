"""How quick the rules and the computer are: `python -m tests.benchmarks.backgammon_speed`.

The positions are from games of the medium level against itself. Each figure is the median of
several runs, in processor time. The baseline of each run is 1,000 positions of noughts and crosses.
"""

import gc
import random
import statistics
import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from unittest.mock import patch

from tests.benchmarks.backgammon_strength import BACKGAMMON, PLAYERS, played
from tests.benchmarks.rules import NoughtsAndCrosses, positions_a_second
from turnpost.games.backgammon.checkers import plays
from turnpost.games.backgammon.moves import Roll

GAMES, RUNS = 20, 5
LISTING = "Listing the plays of a double, 99th percentile"
MOST_FOR_LISTING = 0.020
SHORTEST_THOUGHT = 0.02


def timed(tasks: Iterable[Callable[[], object]]) -> list[float]:
    times = []
    for task in tasks:
        plays.cache_clear()
        began = time.process_time()
        task()
        times.append(time.process_time() - began)
    return times


def main() -> int:
    random.seed(0)
    start, players = BACKGAMMON.replay([], []), [PLAYERS["medium"]] * 2
    games = [list(played(players, start, 1, random.Random(seed))) for seed in range(GAMES)]
    records = [[str(move) for move, _ in game] for game in games]
    turns = [position for game in games for _, position in game if position.roll]
    doubles = [replace(turn, roll=Roll(die, die)) for turn in turns for die in range(1, 7)]
    hard = [*sorted(doubles, key=lambda position: len(position.moves()))[-20:], *turns[:40]]

    gc.freeze()  # Or the collector's walks through all these positions would be timed too.

    def run() -> dict[str, float]:
        listing = timed(position.moves for position in doubles)
        replaying = timed(partial(BACKGAMMON.replay, [], record) for record in records)
        thinking = timed(partial(BACKGAMMON.analyse, one, SHORTEST_THOUGHT) for one in hard)
        return {
            "Baseline": 1000 / positions_a_second(NoughtsAndCrosses()),
            LISTING: statistics.quantiles(listing, n=100)[-1],
            "Listing the plays of a double, slowest": max(listing),
            "Replaying a roll and its play, mean": sum(replaying) / len(turns),
            f"An analysis that is given {SHORTEST_THOUGHT} s, slowest": max(thinking),
        }

    with patch("turnpost.games.backgammon.thinking.perf_counter", time.process_time):
        runs = [run() for _ in range(RUNS)]
    medians = {name: statistics.median(run[name] for run in runs) for name in runs[0]}
    print(f"{len(doubles)} doubles, with up to {len(hard[19].moves())} plays")
    for name, seconds in medians.items():
        print(f"{name:50}{seconds * 1000:8.2f} ms{seconds / medians['Baseline']:8.2f} of baseline")
    return int(medians[LISTING] > MOST_FOR_LISTING)


if __name__ == "__main__":
    sys.exit(main())
