"""A turn that is tapped out one step at a time."""

from collections.abc import Iterator

from turnpost.games.backgammon.checkers import Layout, plays
from turnpost.games.backgammon.moves import Roll
from turnpost.games.backgammon.notation import Written, read
from turnpost.games.backgammon.reading import advice
from turnpost.games.backgammon.routes import Route, routes
from turnpost.games.errors import IllegalMove


def drafted(layout: Layout, roll: Roll, draft: str) -> Route:
    """The steps so far, each of one die. IllegalMove unless a legal turn starts with them."""
    if isinstance(written := read(draft), Written):
        for route in routes(Route(layout, roll.dice), written.legs):
            if len(route.steps) == len(written.legs) and _can_be_finished(layout, roll, route):
                return route
    raise IllegalMove(f"No legal move starts like that. {advice(layout, roll)}")


def next_steps(layout: Layout, roll: Roll, so_far: Route) -> list[Route]:
    """The turn after each step that can come next. If both dice make a step, the lower does."""
    found = {}
    for route in reversed(list(so_far.onward())):
        if _can_be_finished(layout, roll, route):
            found[route.steps[-1]] = route
    return [found[step] for step in sorted(found, reverse=True)]


def runs(layout: Layout, roll: Roll, first: Route) -> Iterator[Route]:
    """This step, and each way for its checker to go on."""
    yield first
    for route in next_steps(layout, roll, first):
        if route.steps[-1].source == first.steps[-1].target:
            yield from runs(layout, roll, route)


def is_finished(route: Route) -> bool:
    return next(route.onward(), None) is None


def _can_be_finished(layout: Layout, roll: Roll, route: Route) -> bool:
    # No step of a double keeps another die from being played, so there is no need to look.
    if roll.high == roll.low:
        return True
    return not plays(layout, roll.dice).keys().isdisjoint(plays(route.layout, route.unused))
