"""How far a search overruns its time: `python -m tests.benchmarks.thinking`.

The baseline is the time that it was given. The run fails if a median is over six times that.
"""

import statistics
import sys
import time
from functools import partial

from tests.games.mazes import Maze, Mazes
from tests.games.test_blobs_player import BLOBS, largest_position
from turnpost.games import Level

GIVEN, MOST = 0.05, 0.3


def processor_seconds(search):
    began = time.process_time()
    search()
    return time.process_time() - began


def main():
    searches = {
        f"An endless game, {level.name.lower()}": partial(
            Mazes().choose, Maze(0, rooms=10_000), GIVEN, level
        )
        for level in Level
    }
    for way in ("win_either", "win_white", "win_own", "win_enemy"):
        searches[f"20x20 Blobs, -{way}"] = partial(BLOBS.analyse, largest_position(way), GIVEN)
    medians = {
        name: statistics.median(processor_seconds(search) for _ in range(7))
        for name, search in searches.items()
    }
    for name, seconds in medians.items():
        print(f"{name:32}{seconds * 1000:6.0f} ms{seconds / GIVEN:6.1f} of the time given")
    if max(medians.values()) >= MOST:
        sys.exit(f"A search took {MOST} s or more.")


if __name__ == "__main__":
    main()
