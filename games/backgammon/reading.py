"""Finds the play that a player wrote, or says why there is none."""

from collections import Counter

from turnpost.games.backgammon.checkers import (
    BAR,
    HOME,
    OFF,
    Layout,
    Steps,
    plays,
    rearmost,
)
from turnpost.games.backgammon.moves import Play, Roll, spaced
from turnpost.games.backgammon.notation import Written
from turnpost.games.backgammon.routes import Route, routes
from turnpost.games.errors import IllegalMove
from turnpost.games.notation import either

_NOBODY = (0,) * (BAR + 1)


def legal_play(layout: Layout, roll: Roll, written: Written) -> Play:
    """The one play that fits, or IllegalMove."""
    if written.roll not in (None, roll):
        raise IllegalMove(f"That is not your roll. {advice(layout, roll)}")
    fitting = _fitting(layout, roll, written.legs)
    fitting = _hitting_nothing_on_the_way(layout, written, fitting) or fitting
    if len(fitting) > 1:
        choices = either(map(spaced, fitting.values()))
        raise IllegalMove(
            f"That can be played in more than one way, with different hits. Write {choices}."
        )
    if not fitting:
        raise IllegalMove(f"{_fault(layout, roll, written.legs)} {advice(layout, roll)}")
    return Play(plays(layout, roll.dice)[next(iter(fitting))])


def advice(layout: Layout, roll: Roll) -> str:
    """The roll, and a legal way to play it."""
    if steps := next(iter(plays(layout, roll.dice).values())):
        return f"With your {roll.name}, one legal move is {spaced(steps)}."
    return f"Your {roll.name} cannot be played, so the only move is pass."


def _fitting(layout: Layout, roll: Roll, legs: Steps) -> dict[Layout, Steps]:
    legal = plays(layout, roll.dice)
    found = routes(Route(layout, roll.dice), legs)
    return {route.layout: route.steps for route in found if route.layout in legal}


def _hitting_nothing_on_the_way(
    layout: Layout, written: Written, fitting: dict[Layout, Steps]
) -> dict[Layout, Steps]:
    """Those that hit only on the points that are written, unless a star asks for another hit."""
    hits = sum(map(layout.is_hit, {leg.target for leg in written.legs}))
    if written.stars > hits:
        return {}
    on_the_bar = layout.theirs[BAR] + hits
    return {after: steps for after, steps in fitting.items() if after.theirs[BAR] == on_the_bar}


def _fault(layout: Layout, roll: Roll, legs: Steps) -> str:
    if not legs:
        return "You may pass only if you cannot move."
    if route := _any_route(layout, roll, legs):
        return _fault_of_stopping(layout, roll, route)
    mirrored = tuple(leg.mirrored() for leg in legs)
    if _fitting(layout, roll, mirrored):
        return (
            "Those look like your opponent's numbers. Each player counts from 24 down to 1:"
            f" by your numbers, that move is {spaced(mirrored)}."
        )
    return _fault_on_the_board(layout, legs) or _fault_with_the_dice(layout, roll, legs)


def _any_route(layout: Layout, roll: Roll, legs: Steps) -> Route | None:
    return next(routes(Route(layout, roll.dice), legs), None)


def _fault_on_the_board(layout: Layout, legs: Steps) -> str | None:
    """What no dice could make legal."""
    if any(leg.target >= leg.source for leg in legs):
        return "Your checkers move from higher numbers to lower ones."
    entering = [leg for leg in legs if leg.source == BAR]
    goes_further = any(leg.source != BAR or leg.target < BAR - HOME for leg in legs)
    if len(entering) < layout.mine[BAR] and goes_further:
        return "The bar comes first: no other move is allowed while you have a checker on it."
    mine = Counter(dict(enumerate(layout.mine)))
    for source, target in sorted(legs, reverse=True):
        if not mine[source]:
            place = "the bar" if source == BAR else f"point {source}"
            return f"You have no {'other ' * bool(layout.mine[source])}checker on {place}."
        if layout.is_blocked(target):
            return f"Point {target} is blocked: two or more opposing checkers stand there."
        mine[source] -= 1
        mine[target] += 1
    if any(leg.target == OFF for leg in legs) and max(+mine) > HOME:
        return "You cannot bear off until all your checkers are on points 1 to 6."
    return None


def _fault_with_the_dice(layout: Layout, roll: Roll, legs: Steps) -> str:
    if _any_route(Layout(layout.mine, _NOBODY), roll, legs):
        return "The way there is blocked: a checker must land on an open point after each die."
    if len(legs) > len(roll.dice):
        return f"That is too many steps: your roll has {len(roll.dice)}."
    if any(
        leg.target == OFF and leg.source < min(roll.high, rearmost(layout.mine)) for leg in legs
    ):
        return (
            "The dice do not fit: a larger die than is needed bears off only from your highest"
            " point."
        )
    return "The dice do not fit: each die moves one checker by just that many points."


def _fault_of_stopping(layout: Layout, roll: Roll, route: Route) -> str:
    """Every step is right, but the turn is not."""
    if onward := next(route.onward(), None):
        die = (Counter(route.unused) - Counter(onward.unused)).popitem()[0]
        return f"That leaves a {die} unplayed, and you must play all the dice that you can."
    if any(len(steps) > 1 for steps in plays(layout, roll.dice).values()):
        return f"That leaves the {route.unused[0]} unplayed, and another move plays both dice."
    return f"Only one die can be played, so it must be the higher, the {roll.high}."
