"""Games of backgammon: `python -m tests.benchmarks.backgammon_strength [FIRST:SECOND ...]`.

Sides alternate. Every player's time is processor time, so that other work on the machine favours
nobody. The exit status is 1 if a score is below its target.
"""

import argparse
import random
import statistics
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from unittest.mock import patch

from turnpost import games
from turnpost.games.backgammon.checkers import BAR, HOME, OFF, Layout, plays
from turnpost.games.backgammon.moves import Call, Move, Play
from turnpost.games.backgammon.position import BackgammonPosition, Phase
from turnpost.games.backgammon.prospects import has_contact
from turnpost.games.playouts import any_move

Player = Callable[[BackgammonPosition, float], Move]

BACKGAMMON = games.find("backgammon")


def greedy(position: BackgammonPosition, seconds: float) -> Move:
    """Hits, makes points and avoids blots; in a race, hurries home. Takes, and never doubles."""
    if not position.roll:
        return Call.TAKE if position.phase is Phase.ANSWER else Call.ROLL

    def appeal(after: Layout) -> tuple[float, ...]:
        on_points = after.mine[1:BAR]
        made, blots = sum(count > 1 for count in on_points), on_points.count(1)
        shape = 3 * after.theirs[BAR] + 2 * made - blots if has_contact(position.layout) else 0
        outside = sum(count * at for at, count in enumerate(after.mine[HOME:]))
        return shape, after.mine[OFF], -outside, random.random()

    legal = plays(position.layout, position.roll.dice)
    return Play(legal[max(legal, key=appeal)])


PLAYERS: dict[str, Player] = {
    **{level.value: partial(BACKGAMMON.choose, level=level) for level in games.Level},
    "greedy": greedy,
    "random": lambda position, seconds: random.choice(position.moves()),
}
TARGETS = {"strong:greedy": 0.65, "strong:medium": 0.55, "medium:easy": 0.65}


def played(
    players: Sequence[Player], position: BackgammonPosition, seconds: float, dice: random.Random
) -> Iterator[tuple[Move, BackgammonPosition]]:
    """Each move of a game, with the position after it."""
    while not position.outcome:
        if position.chances or len(position.moves()) == 1:
            move = any_move(BACKGAMMON, position, dice if position.chances else random)
        else:
            move = players[position.turn](position, seconds)
        position = position.play(move)
        yield move, position


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog=f"Players: {', '.join(PLAYERS)}")
    parser.add_argument("matches", nargs="*", default=list(TARGETS), metavar="FIRST:SECOND")
    parser.add_argument("--games", type=int, default=400)
    parser.add_argument("--seconds", type=float, default=0.1)
    parser.add_argument("--options", default="", help="as in --options=-points=5")
    asked = parser.parse_args()
    start, missed = BACKGAMMON.replay(asked.options.split(), []), False
    print(f"{'Match':18}{'won':>5}{'lost':>6}{'score':>8}{'error':>7}{'seconds':>9}{'target':>8}")
    for match in asked.matches:
        random.seed(0)
        players = [PLAYERS[name] for name in match.split(":")]
        wins, began = [], time.process_time()
        with patch("turnpost.games.backgammon.thinking.perf_counter", time.process_time):
            for number in range(asked.games):
                side = number % 2
                seated = players[::-1] if side else players
                *_, (_, end) = played(seated, start, asked.seconds, random.Random(number))
                wins.append(int(end.outcome.winner == side))
        score, error = statistics.mean(wins), statistics.stdev(wins) / len(wins) ** 0.5
        target = None if asked.options else TARGETS.get(match)
        missed |= score < (target or 0)
        print(
            f"{match:18}{wins.count(1):5}{wins.count(0):6}{score:8.1%}{error:7.1%}"
            f"{time.process_time() - began:9.0f}" + (f"{target:8.0%}" if target else ""),
            flush=True,
        )
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
