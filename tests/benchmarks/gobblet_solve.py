"""The cost of solving Gobblers, and of a move: `python -m tests.benchmarks.gobblet_solve`.

It builds a table in a temporary folder. The baseline works out positions one at a time with the
ordinary rules. The exit status is 1 if a figure is over its limit.
"""

import os
import random
import resource
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from unittest.mock import patch

from turnpost import games
from turnpost.games import IllegalMove, Level
from turnpost.games.gobblet.cache import table_path
from turnpost.games.gobblet.layers import LAYERS, planes
from turnpost.games.gobblet.notation import Shift
from turnpost.games.gobblet.position import GobbletPosition

GOBBLET = games.find("gobblet")
OPTIONS = GOBBLET.parse_options([])
POSITIONS = 1000


def from_games() -> Iterator[GobbletPosition]:
    while True:
        position = GOBBLET.start(OPTIONS)
        while not position.outcome:
            yield position
            position = position.play(GOBBLET.choose(position, level=Level.MEDIUM))


def after_repeating() -> Iterator[GobbletPosition]:
    """Both players have gone to and fro, so that some boards have come up twice."""
    for position in from_games():
        shifts = []
        with suppress(IllegalMove, IndexError):
            for _ in range(2):
                shifts.append(random.choice([m for m in position.moves() if isinstance(m, Shift)]))
                position = position.play(shifts[-1])
            back = [Shift(target, source) for source, target in shifts]
            for move in [*back, *shifts, *back][: random.randint(2, 5)]:
                position = position.play(position.parse(str(move)))
            if not position.outcome:
                yield position


def one_step(position: GobbletPosition) -> object:
    return [position.play(move) for move in position.moves()]


def milliseconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return (time.process_time() - began) * 1000


def classic_move_times(seconds: float) -> Iterator[float]:
    position = GOBBLET.replay(["-size=4"], [])
    for _ in range(30):
        began = time.process_time()
        with patch("turnpost.games.search.perf_counter", time.process_time):
            position = position.play(GOBBLET.choose(position, seconds))
        yield (time.process_time() - began) * 1000
        if position.outcome:
            return


def measure() -> Iterator[tuple[str, float, float | None]]:
    """Each figure, with its limit. Times are processor times, unless they say otherwise."""
    entries, began = len(planes()) * len(LAYERS) ** 2, time.perf_counter()
    solving = milliseconds(partial(GOBBLET.prepare, OPTIONS)) / 1000
    yield "solve, wall clock (s)", time.perf_counter() - began, 60
    yield "solve (s)", solving, 60
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    yield "peak memory (MB)", peak / 1e6 * (1 if sys.platform == "darwin" else 1024), 1500
    yield "table (MB)", table_path().stat().st_size / 1e6, 25
    yield "  baseline: a byte an entry (MB)", entries / 1e6, None
    asking = partial(GOBBLET.needs_preparing, OPTIONS)
    yield "reading and checking the table (ms)", milliseconds(asking), None
    yield "asking again if it is sound (ms)", milliseconds(asking), None

    random.seed(0)
    usual = random.sample(list(islice(from_games(), 5 * POSITIONS)), POSITIONS)
    repeating = list(islice(after_repeating(), POSITIONS))
    for name, positions in ("move", usual), ("move after repeating", repeating):
        times = [milliseconds(partial(GOBBLET.choose, position)) for position in positions]
        yield f"{name}, median (ms)", statistics.median(times), 20
        yield f"{name}, slowest (ms)", max(times), 20
    step = statistics.mean(milliseconds(partial(one_step, position)) for position in usual)
    yield "  baseline: playing each legal move (ms)", step, None
    yield "  baseline: that once for each entry (s)", step * entries / 1000, None
    yield "4x4 move with 100 ms to think, slowest (ms)", max(classic_move_times(0.1)), None


def main() -> int:
    missed = False
    print(f"{'Figure':44}{'measured':>12}{'limit':>8}")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CACHE_HOME"] = folder
        for name, figure, limit in measure():
            missed |= limit is not None and figure > limit
            print(f"{name:44}{figure:12,.2f}{limit or '':>8}", flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
