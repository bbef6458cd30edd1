"""Checks what the kit assumes of a game, so that a slip is named before it does harm."""

from typing import Any

from turnpost.games.conformance.promises import ConformanceError, require
from turnpost.games.interface import overrides
from turnpost.games.kit import GridGame, GridPosition, State


def check_state(position: GridPosition[Any]) -> None:
    game, state = position.game, position.state
    require(isinstance(state, State), "setup() must return a State")
    if position.outcome or game.chances(position):
        return
    paths = list(game.paths(state))
    for path in paths:
        is_path = isinstance(path, tuple) and all(isinstance(step, str) for step in path)
        require(is_path and path, f"paths() must give tuples of steps, as ('a1',), not {path!r}")
    longer = {path[:length]: path for path in paths for length in range(1, len(path))}
    if short := next((path for path in paths if path in longer), None):
        raise ConformanceError(
            f"no path may be the start of another, but {short} is the start of {longer[short]}:"
            " end the shorter one with a word, such as 'stop'"
        )
    if paths:
        require(
            isinstance(game.apply(state, paths[0]), State), "apply() must return the next State"
        )
    if not overrides(game, "read", GridGame):
        longest = max(map(len, paths), default=0)
        require(longest <= game.longest_path, f"longest_path must be at least {longest}")
        for word in {step for path in paths for step in path} - state.grid.places.keys():
            require(word in game.words, f"the step {word!r} is no cell, so `words` must have it")
    if overrides(game, "evaluate", GridGame):
        require(-1 <= game.evaluate(state) <= 1, "evaluate() must give a number from -1 to 1")
    require(set(game.promising(state) or ()) <= set(paths), "promising() must give legal paths")
    if overrides(game, "playout", GridGame):
        require(game.playout(state).winner in (0, 1, None), "a playout's winner is a side, or None")
