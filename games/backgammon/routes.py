"""The ways in which the dice can cover what a player wrote."""

from collections.abc import Iterator
from typing import NamedTuple

from turnpost.games.backgammon.checkers import (
    CheckerStep,
    Dice,
    Layout,
    Steps,
    moved,
    steps_with,
    without,
)


class Route(NamedTuple):
    """A turn so far, one die for each step."""

    layout: Layout
    unused: Dice
    steps: Steps = ()

    def onward(self) -> Iterator["Route"]:
        """Each way to play one more die, the lower die first."""
        for die in sorted(set(self.unused)):
            for step in steps_with(self.layout, die):
                yield Route(
                    moved(self.layout, step), without(self.unused, die), (*self.steps, step)
                )


def routes(start: Route, legs: Steps) -> Iterator[Route]:
    """Every way to cover these legs. They may leave dice unplayed.

    The rearmost checker moves first, which works if any order does.
    """
    if not legs:
        yield start
        return
    leg, *others = sorted(legs, reverse=True)
    for route in start.onward():
        source, reached = route.steps[-1]
        if source == leg.source and reached >= leg.target:
            rest = [CheckerStep(reached, leg.target)] if reached > leg.target else []
            yield from routes(route, (*others, *rest))
