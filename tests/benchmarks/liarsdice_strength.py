"""Matches at Liar's Dice: `python -m tests.benchmarks.liarsdice_strength [A:B[:C...] ...]`.

The players take the seats in every order. The exit status is 1 if a score is below its target.
"""

import argparse
import random
import statistics
import sys
import time
from collections.abc import Callable
from functools import cache, partial
from itertools import cycle, islice, permutations

from turnpost.games import Level
from turnpost.games.liarsdice import LiarsDice, player
from turnpost.games.liarsdice.notation import LIAR, Bid, Move, Roll
from turnpost.games.liarsdice.position import LiarsDicePosition
from turnpost.games.liarsdice.rules import FACES, matches
from turnpost.games.playouts import any_move

Player = Callable[[LiarsDicePosition], Move]

GAME = LiarsDice()
SECONDS = 0.1


def by_expected_counts(
    position: LiarsDicePosition, *, slack: float = 0.0, trust: float = 0.0, bluffs: float = 0.0
) -> Move:
    """Expects its own matches and a third of the other dice, and bids its best-covered raise.

    It challenges a bid that is over `slack` above that, unless the raise is better covered.
    It expects `trust` more of a face that another has bid. On the share `bluffs` of its turns, it
    bids as if it had other dice.
    """
    me = position.turn
    view = GAME.view_for(position, me)
    mine = view.seats[me].dice
    named = {claim.bid.face for claim in view.claims if claim.side != me}

    def cover(bid: Bid, dice: tuple[int, ...] = mine) -> float:
        others = (view.in_play - len(dice)) / 3 + trust * (bid.face in named)
        return matches(dice, bid.face) + others - bid.number

    if not view.raises:
        return LIAR
    lowest = view.raises[: len(FACES)]
    if view.claims:
        excess = -cover(view.claims[-1].bid) - slack
        if excess > max(0, *map(cover, lowest)):
            return LIAR
    shown = tuple(random.choices(range(1, 7), k=len(mine))) if random.random() < bluffs else mine
    best = max(lowest, key=lambda bid: cover(bid, shown))
    # It opens a die short of what it expects.
    return best if view.claims else Bid(max(1, int(cover(best, shown))), best.face)


PLAYERS: dict[str, Player] = {
    **{level.value: partial(GAME.choose, seconds=SECONDS, level=level) for level in Level},
    "honest": by_expected_counts,
    "patient": partial(by_expected_counts, slack=0.7),
    "trusting": partial(by_expected_counts, trust=0.7),
    "doubter": partial(by_expected_counts, trust=-0.7),
    "bluffer": partial(by_expected_counts, bluffs=0.5),
}
TARGETS = {
    "strong:honest": 0.60,
    "strong:patient": 0.55,
    "strong:trusting": 0.55,
    "strong:doubter": 0.55,
    "strong:bluffer": 0.55,
    "strong:medium": 0.60,
    "strong:easy": 0.60,
    "medium:easy": 0.60,
    "strong:honest:honest:honest": 0.30,
    "strong:medium:easy:honest": 0.30,
}


def places(names: list[str], seating: tuple[int, ...], thinking: list[float]) -> list[int]:
    """Each player's place in one game. The strong one's processor times go into `thinking`."""
    position = GAME.replay([f"-players={len(names)}"], [])
    while not (outcome := position.outcome):
        name, began = names[seating[position.turn]], time.process_time()
        if position.is_rolling:
            position = position.play(any_move(GAME, position))
            continue
        position = position.play(PLAYERS[name](position))
        if name == Level.STRONG:
            thinking.append(time.process_time() - began)
    return [outcome.places[seating.index(number)] for number in range(len(names))]


def best_reply(level: Level, side: int) -> float:
    """With one die each: the exact score of one who knows the level's strategy, and has `side`."""
    start, faces = GAME.replay(["-dice=1"], []), range(1, 7)

    @cache
    def reached(mine: int, theirs: int, bids: tuple[Move, ...]) -> LiarsDicePosition:
        if bids:
            return reached(mine, theirs, bids[:-1]).play(bids[-1])
        first, second = (theirs, mine) if side else (mine, theirs)
        return start.play(Roll((first,))).play(Roll((second,)))

    @cache
    def strategy(theirs: int, bids: tuple[Move, ...]) -> dict[Move, float]:
        return player.strategy(GAME.view_for(reached(1, theirs, bids), 1 - side), level)

    def wins(mine: int, reach: dict[int, float], bids: tuple[Move, ...]) -> float:
        """`reach` is the chance of each of their dice together with their bids so far."""
        if not reach:
            return 0.0
        if LIAR in bids:
            return sum(p for die, p in reach.items() if reached(mine, die, bids).counts[side])
        position = reached(mine, 1, bids)
        if position.turn == side:
            return max(wins(mine, reach, (*bids, move)) for move in position.moves())
        total = 0.0
        for move in position.moves():
            mixes = {die: strategy(die, bids) for die in reach}
            onward = {die: reach[die] * mix[move] for die, mix in mixes.items() if move in mix}
            total += wins(mine, onward, (*bids, move))
        return total

    return statistics.fmean(wins(mine, dict.fromkeys(faces, 1 / 6), ()) for mine in faces)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog=f"Players: {', '.join(PLAYERS)}")
    parser.add_argument("matches", nargs="*", default=list(TARGETS), metavar="A:B")
    parser.add_argument("--games", type=int, default=400)
    asked = parser.parse_args()
    missed, thinking = False, []
    print(f"{'Match':30}{'won':>5}{'score':>8}{'error':>7}{'target':>8}  mean places")
    for match in asked.matches:
        random.seed(0)
        names = match.split(":")
        seatings = islice(cycle(permutations(range(len(names)))), asked.games)
        results = [places(names, seating, thinking) for seating in seatings]
        won = [result[0] == 1 for result in results]
        score, error = statistics.fmean(won), statistics.stdev(won) / len(won) ** 0.5
        target = TARGETS.get(match, 0)
        missed |= score < target
        means = " ".join(f"{statistics.fmean(own):.2f}" for own in zip(*results, strict=True))
        print(f"{match:30}{sum(won):5}{score:8.1%}{error:7.1%}{target:8.0%}  {means}", flush=True)
    if thinking:
        first, *later = (seconds * 1000 for seconds in thinking)
        print(
            f"The first strong move took {first:.0f} ms, with any loading of NumPy. The others took"
            f" a median of {statistics.median(later):.1f} ms, and at most {max(later):.0f} ms."
        )
    for level in Level:
        score = statistics.fmean(best_reply(level, side) for side in (0, 1))
        print(f"With one die each, the best reply to {level} scores {score:.1%}.")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
