"""The end of a game of Go: one player names the dead groups, and the other agrees or plays on."""

import re
from collections.abc import Iterator
from dataclasses import replace

from turnpost.games import IllegalMove, fold
from turnpost.games.classics.go.playouts import dead_stones
from turnpost.games.classics.go.state import GoState
from turnpost.games.kit import Cell, Mark, Path, Scene, Tap, steps_in

DEAD = "dead"
AGREE: Path = ("agree",)
RESUME: Path = ("resume",)
_AGREEING = re.compile(r"yes|(?:i )?agreed?")
#: These are everyday words, so they are moves only while there is something to answer.
_PLAIN_ANSWER = re.compile(
    rf"{_AGREEING.pattern}|no|play on|(?:i )?(?:disagree|(?:do not|don['\u2019]?t) agree)"
)
_NONE_DEAD = re.compile(r"dead:? ?none|(?:none|nothing) (?:is )?dead|all (?:are )?alive")
_DEAD_ARE = re.compile(r"dead:? ?(.+)|(.+?) (?:is |are )?dead")
#: These two change the proposal, and keep the rest of it.
_ALSO_DEAD = re.compile(r"(?:also|and) dead:? ?(.+)|(.+?) (?:is |are )?(?:also dead|dead,? too)")
_ALIVE = re.compile(r"alive:? ?(.+)|(.+?) (?:is |are )?(?:alive|not dead)")
_MOST_GROUPS = 60
_OWNED = (
    Mark("Black's territory", "owned", sign="b", colour="black"),
    Mark("White's territory", "owned", sign="w", colour="white"),
)
_DEAD = (
    Mark("Dead black stone", "owned", sign="x", colour="white"),
    Mark("Dead white stone", "owned", sign="o", colour="black"),
)


def naming(state: GoState, dead: frozenset[Cell]) -> Path:
    """The move that names these groups, each by its first stone."""
    return DEAD, *sorted({min(state.group(cell)) for cell in dead})


def proposal(state: GoState) -> Path:
    """It never comes from an engine, since `agree` must accept just what the mail has shown."""
    return naming(state, dead_stones(state))


def computers_answer(state: GoState, dead: frozenset[Cell]) -> Path:
    """It takes those stones for dead, and agrees to any count that gives it the same result."""
    if state.dead is None:
        return naming(state, dead)
    counts = map(state.scores, (state.dead, dead))
    named, own = (scores[state.turn] - scores[1 - state.turn] for scores in counts)
    return AGREE if named > 0 or own < 0 or named == own else RESUME


def read(state: GoState, text: str) -> Path | None:
    text = fold(text)
    if text in ("agree", "resume") or (state.passes == 2 and _PLAIN_ANSWER.fullmatch(text)):
        if not _AGREEING.fullmatch(text):
            return RESUME
        return proposal(state) if state.is_naming else AGREE
    if _NONE_DEAD.fullmatch(text):
        return (DEAD,)
    if state.passes == 2 and (more := _stones_in(state, text, _ALSO_DEAD)):
        return naming(state, dead_stones(state) | more)
    if state.passes == 2 and (living := _stones_in(state, text, _ALIVE)):
        return naming(state, dead_stones(state) - living)
    if dead := _stones_in(state, text, _DEAD_ARE):
        return naming(state, dead)
    # A stone cannot be placed on another, so points alone name groups if they all have stones.
    cells = steps_in(text, state.grid, (), _MOST_GROUPS) if state.is_naming else None
    return naming(state, frozenset(cells)) if cells and set(cells) <= set(state.board) else None


def _stones_in(state: GoState, text: str, phrase: re.Pattern[str]) -> frozenset[Cell]:
    """The groups that the text names, if it is that phrase."""
    said = phrase.fullmatch(text)
    listed = (said[1] or said[2]).replace(" and ", " ") if said else ""
    cells = steps_in(listed, state.grid, (), _MOST_GROUPS) or ()
    for cell in cells:
        if cell not in state.board:
            raise IllegalMove(f"There is no stone on {cell}.")
    return state.groups_of(cells)


def taps(state: GoState, begun: Path) -> Iterator[Tap]:
    """A tap on a stone marks its group as dead, or as alive again."""
    path = begun or proposal(state)
    if path[0] == DEAD and all(cell in state.board for cell in path[1:]):
        dead = state.groups_of(path[1:])
        yield Tap("done", naming(state, dead), "move")
        firsts: dict[Cell, Cell] = {}
        for cell in state.board:
            if cell not in firsts:
                firsts |= dict.fromkeys(group := state.group(cell), min(group))
        named = {firsts[cell] for cell in dead}
        for cell in state.board:
            yield Tap(cell, (DEAD, *sorted(named ^ {firsts[cell]})), "draft")


def marked(scene: Scene, state: GoState, dead: frozenset[Cell]) -> Scene:
    """The scene with the dead stones, the territories and the score that follow."""
    marks = {
        cell: _OWNED[side]
        for side, area in enumerate(state.areas(dead))
        for cell in area
        if cell not in state.board
    }
    marks |= {cell: _DEAD[state.board[cell]] for cell in dead}
    black, white = state.scores(dead)
    score = f"Score: Black {black:g}, White {white:g} with komi."
    return replace(
        scene,
        marks=marks,
        captions=[score, "A dead stone counts as territory."] if dead else [score],
    )


def advice(state: GoState) -> list[str]:
    if not state.is_naming:
        return ["If the marks are right, send: agree.", "To play on: place a stone, or resume."]
    return [
        "If the marks are right, send: agree.",
        "If not, correct them, as in: alive c3,",
        "or: also dead c3 d7, or: dead none.",
        "To play on, place a stone.",
    ]
