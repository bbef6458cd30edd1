"""Reads a path as players type it, and says what is wrong with one that is not legal."""

import re
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from turnpost.games.kit.grid import Grid
from turnpost.games.kit.state import Path, State
from turnpost.games.notation import either

if TYPE_CHECKING:
    from turnpost.games.kit.game import GridGame

#: More moves or steps than this are not listed.
MOST_LISTED = 12
_BETWEEN = re.compile(r"\)? ?(?:-{1,2}>?|[,:/(x\u00d7]|to |takes )? ?")


def steps_in(text: str, grid: Grid, words: tuple[str, ...], most: int) -> Path | None:
    """None unless the text is up to `most` cells and words. IllegalMove for a cell that is none."""
    step_pattern, steps, at = _step_pattern(grid.pattern, words), list[str](), 0
    text = text.removesuffix(")")
    if text.removeprefix("i ") in words:  # As in `I pass`.
        return (text.removeprefix("i "),)
    while len(steps) < most and (step := step_pattern.match(text, at)):
        steps.append(step[0])
        if step.end() == len(text):
            return tuple(each if each in words else grid.read(each) for each in steps)
        between = _BETWEEN.match(text, step.end())
        at = between.end() if between else step.end()
    return None


@cache
def _step_pattern(cell: str, words: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join([*map(re.escape, words), f"(?:{cell})(?![0-9])"]))


def refusal(game: "GridGame[Any]", state: State, path: Path) -> str:
    """Names the first step that is wrong, and what could stand in its place if that is little."""
    legal = list(game.paths(state))
    at = 0
    while at < len(path) and (fitting := [each for each in legal if each[at:][:1] == (path[at],)]):
        legal, at = fitting, at + 1
    if at == len(path):
        reason = f"That move is not finished. {game.prompt(state, path)}"
    else:
        reason = (
            (not at and _about_first_step(game, state, path, legal))
            or game.why_not(state, path[: at + 1])
            or _about_step(path, at)
        )
    if len(legal) <= MOST_LISTED:
        return f"{reason} You can play {either(game.write(state, each) for each in legal)}."
    return f"{reason} You could play {game.write(state, legal[0])}."


def _about_first_step(
    game: "GridGame[Any]", state: State, path: Path, legal: Sequence[Path]
) -> str:
    """What is wrong in any game, so that no game need say it."""
    scene, cell = game.scene(state, state.turn), path[0]
    if cell not in scene.grid.places:
        return ""
    piece = scene.pieces.get(cell)
    empty = scene.grid.places.keys() - scene.pieces.keys()
    if game.longest_path == 1 or any(each[0] in empty for each in legal):
        return f"{cell} is taken." if piece and piece.side is not None else ""
    if piece and piece.side == state.turn:
        return ""
    cell_can_be_a_move = any(len(each) == 1 and each[0] in scene.grid.places for each in legal)
    if len(path) == 1 and not cell_can_be_a_move:  # The player may have meant where to go.
        return game.notation
    if piece is None:
        return f"There is nothing on {cell} to move."
    return f"The {piece.name} on {cell} is not yours."


def _about_step(path: Path, at: int) -> str:
    if at:
        return f"A move cannot go on from {path[at - 1]} to {path[at]}."
    return f"No move can start with {path[0]} now." if path[1:] else f"{path[0]} is not legal now."
