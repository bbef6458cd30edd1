"""Where the checkers stand, and how dice move them."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

SIDES = ("White", "Black")
CHECKERS = 15
OFF, BAR = 0, 25
#: The highest point of a side's home board.
HOME = 6

#: One side's checkers by its own numbers: those borne off, points 1 to 24, and the bar.
Checkers = tuple[int, ...]
#: The dice that are still to be played, the higher first. A double counts four times.
Dice = tuple[int, ...]


class Layout(NamedTuple):
    """The board as one side sees it. Its point `p` is the other side's `BAR - p`."""

    mine: Checkers
    theirs: Checkers

    def turned(self) -> "Layout":
        return Layout(self.theirs, self.mine)

    def is_blocked(self, point: int) -> bool:
        return point != OFF and self.theirs[BAR - point] > 1

    def is_hit(self, point: int) -> bool:
        return point != OFF and self.theirs[BAR - point] == 1


class CheckerStep(NamedTuple):
    """One checker goes from `source` to `target`, by the mover's numbers."""

    source: int
    target: int

    def __str__(self) -> str:
        return f"{_NAMES[self.source]}/{_NAMES[self.target]}"

    def mirrored(self) -> "CheckerStep":
        """The same step by the other side's numbers."""
        return CheckerStep(*(point if point in (OFF, BAR) else BAR - point for point in self))


Steps = tuple[CheckerStep, ...]

_NAMES = ("off", *map(str, range(1, BAR)), "bar")
_AT_THE_START = tuple({24: 2, 13: 5, 8: 3, 6: 5}.get(point, 0) for point in range(BAR + 1))
START = Layout(_AT_THE_START, _AT_THE_START)


def pips(checkers: Checkers) -> int:
    return sum(point * count for point, count in enumerate(checkers))


def rearmost(checkers: Checkers) -> int:
    """OFF once all are borne off."""
    point = BAR
    while not checkers[point]:
        point -= 1
    return point


def multiplier(loser: Checkers) -> int:
    """1 for a plain win, 2 for a gammon and 3 for a backgammon."""
    if loser[OFF]:
        return 1
    return 3 if rearmost(loser) >= BAR - HOME else 2


def steps_with(layout: Layout, die: int, highest: int = BAR) -> list[CheckerStep]:
    """Every step that one die allows, from points up to `highest`."""
    mine, theirs = layout
    rear = rearmost(mine)
    steps = []
    for source in (BAR,) if rear == BAR else range(min(rear, highest), OFF, -1):
        if not mine[source]:
            continue
        if source > die:
            if theirs[BAR - source + die] < 2:
                steps.append(CheckerStep(source, source - die))
        elif rear <= HOME and source in (die, rear):
            steps.append(CheckerStep(source, OFF))
    return steps


def moved(layout: Layout, step: CheckerStep) -> Layout:
    source, target = step
    mine = list(layout.mine)
    mine[source] -= 1
    mine[target] += 1
    if not layout.is_hit(target):
        return Layout(tuple(mine), layout.theirs)
    theirs = list(layout.theirs)
    theirs[BAR - target] = 0
    theirs[BAR] += 1
    return Layout(tuple(mine), tuple(theirs))


def without(dice: Dice, die: int) -> Dice:
    at = dice.index(die)
    return dice[:at] + dice[at + 1 :]


@lru_cache(maxsize=32)
def plays(layout: Layout, dice: Dice) -> Mapping[Layout, Steps]:
    """Each layout that a legal turn can leave, with its canonical steps; none, for a pass.

    Boards store these steps, so the choice must never change: they are sorted from the highest
    down, and of several ways to one layout it is the one that then compares highest.
    """
    ways = _longest_ways(layout, dice)
    if len(set(dice)) < 2:  # One kind of die has one way to each layout, and it is sorted.
        return dict(ways)
    lower_first = _longest_ways(layout, dice[::-1])
    used, used_lower_first = len(ways[0][1]), len(lower_first[0][1])
    if used_lower_first > used:
        ways = lower_first
    elif used_lower_first == len(dice):
        ways += lower_first
    ranked = sorted((tuple(sorted(steps, reverse=True)), after) for after, steps in ways)
    return dict(reversed({after: steps for steps, after in ranked}.items()))


def _longest_ways(layout: Layout, dice: Dice) -> list[tuple[Layout, Steps]]:
    """The ways to play as many of the dice as can be, in this order.

    Any turn can be played from the rear to the front, so no other order of checkers is tried.
    """
    ways: list[tuple[Layout, Steps]] = [(layout, ())]
    for die in dice:
        longer = [
            (moved(before, step), (*steps, step))
            for before, steps in ways
            for step in steps_with(before, die, steps[-1].source if steps else BAR)
        ]
        if not longer:
            break
        ways = longer
    return ways
