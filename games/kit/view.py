"""What the kit's templates are given: a game's scene, with the last move and the taps added."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any

from turnpost.games.drawing import Viewer
from turnpost.games.errors import IllegalMove
from turnpost.games.interface import has_secrets
from turnpost.games.kit.ascii import board_lines
from turnpost.games.kit.grid import Cell, Grid
from turnpost.games.kit.position import GridPosition
from turnpost.games.kit.reading import MOST_LISTED
from turnpost.games.kit.scene import LAST, LEFT, TAKEN, TURNED, WINNING, Mark, Piece, Scene
from turnpost.games.kit.state import Path


@dataclass(frozen=True)
class Spot:
    """Something to tap."""

    step: str
    #: "move", "pick" or "draft", and the text that goes with that.
    kind: str
    text: str
    #: These two follow a pick.
    prompt: str = ""
    then: Sequence["Spot"] = ()
    note: str = ""


@dataclass(frozen=True)
class View:
    title: str
    sides: Sequence[str]
    side_pieces: Sequence[Piece]
    goal: str
    notation: str
    scene: Scene
    #: The side at the bottom.
    near: int
    faces_reader: bool
    mover: int
    #: Who made the last move, its text, and what it did. All are empty before the first.
    last_side: str
    last_move: str
    effect: str
    #: The first legal moves, and whether they are all. Only those who may know them get any.
    moves: Sequence[str]
    has_all_moves: bool
    #: Only the mover gets these.
    prompt: str
    spots: Sequence[Spot]
    is_draft: bool
    #: A first tap can be on a button, so the picture keeps room for that until the move is made.
    has_buttons: bool

    @property
    def lines(self) -> list[str]:
        ends = (self.sides[1 - self.near], self.sides[self.near]) if self.faces_reader else ()
        return board_lines(self.scene, ends)

    @cached_property
    def cells_by_piece(self) -> dict[Piece, list[Cell]]:
        return _grouped(self.scene.pieces, self.scene.grid)

    @cached_property
    def cells_by_mark(self) -> dict[Mark, list[Cell]]:
        return _grouped(self.scene.marks, self.scene.grid)

    def name_of(self, piece: Piece) -> str:
        return piece.name if piece.side is None else f"{self.sides[piece.side]} {piece.name}"

    def turned(self) -> "View":
        """The same from the other end of the board."""
        scene = self.scene
        pieces = {cell: _turned_piece(piece) for cell, piece in scene.pieces.items()}
        trays = [
            replace(tray, held=[replace(h, piece=_turned_piece(h.piece)) for h in tray.held])
            for tray in scene.trays
        ]
        scene = replace(scene, grid=_turned(scene.grid), pieces=pieces, trays=trays)
        return replace(self, scene=scene, near=1 - self.near)


def view_of(position: GridPosition[Any], viewer: Viewer, begun: Path = ()) -> View:
    """Raises IllegalMove if no move starts with the steps that are begun."""
    game, state = position.game, position.state
    side = viewer if isinstance(viewer, int) else None
    is_mover = side == state.turn and not position.outcome
    spots = _spots(position, begun) if is_mover else []
    if begun and not spots:
        raise IllegalMove("No move starts in that way.")

    scene = game.draft_scene(state, begun) if begun else game.scene(state, viewer)
    if position.recent and not (begun or has_secrets(game)):
        scene = replace(scene, marks=_with_last_move(scene, position, viewer))
    trays = [replace(tray, held=[h for h in tray.held if h.count]) for tray in scene.trays]
    scene = replace(scene, trays=trays)
    near = side if side and game.faces_reader else 0
    if near:
        scene = replace(scene, grid=_turned(scene.grid))

    firsts = _spots(position, ()) if begun else spots
    shown = {*scene.grid.places, *(held.step for tray in trays for held in tray.held)}
    may_list = is_mover or not (position.outcome or has_secrets(game))
    paths = list(islice(game.paths(state), MOST_LISTED + 1)) if may_list else []
    has_all_moves = len(paths) <= MOST_LISTED
    before = position.recent[-1][0] if position.recent else None
    return View(
        title=game.title,
        sides=game.sides,
        side_pieces=game.pieces,
        goal=scene.goal or game.summary,
        notation=game.notation,
        scene=scene,
        near=near,
        faces_reader=game.faces_reader,
        mover=state.turn,
        last_side=game.sides[before.turn] if before else "",
        last_move=" ".join(_recent_texts(position, side)),
        effect=game.effect(before, state) if before else "",
        moves=[game.write(state, path) for path in (paths if has_all_moves else paths[:1])],
        has_all_moves=has_all_moves,
        prompt=game.prompt(state, begun) if is_mover else "",
        spots=spots,
        is_draft=bool(begun),
        has_buttons=not shown.issuperset(first.step for first in firsts),
    )


def _spots(position: GridPosition[Any], begun: Path) -> list[Spot]:
    game, state, spots = position.game, position.state, []
    for step, path, kind, note in game.taps(state, begun):
        if kind == "pick":
            spots.append(Spot(step, kind, step, game.prompt(state, path), _spots(position, path)))
        else:
            text = game.write(state, path) if kind == "move" else " ".join(path)
            spots.append(Spot(step, kind, text, note=note))
    return spots


def _recent_texts(position: GridPosition[Any], side: int | None) -> Iterable[str]:
    for state, path in position.recent:
        game, before = position.game, GridPosition(position.game, state)
        if game.chances(before):  # No side played a roll.
            continue
        move = before.as_moves([path])[0]
        yield (
            game.move_for(before, move, side)
            if has_secrets(game)
            else game.show_move(before, move).text
        )


def _with_last_move(scene: Scene, position: GridPosition[Any], viewer: Viewer) -> dict[Cell, Mark]:
    """The scene's own marks, and those that follow from how it differs from the one before."""
    start = position.recent[0][0]
    stepped_on = [step for _, path in position.recent for step in path if step in scene.grid.places]
    marks = dict.fromkeys((cell for cell in stepped_on if cell not in scene.pieces), LEFT)
    for cell, piece in position.game.scene(start, viewer).pieces.items():
        if piece.side == 1 - start.turn and cell in scene.grid.places:
            if cell not in scene.pieces:
                marks[cell] = TAKEN
            elif scene.pieces[cell].side == start.turn:
                marks[cell] = TURNED
    if position.outcome and position.outcome.winner is not None:
        marks |= dict.fromkeys(position.game.winning_cells(position.state), WINNING)
    landed = dict.fromkeys((cell for cell in stepped_on if cell in scene.pieces), LAST)
    return {**marks, **landed, **scene.marks}


def _grouped(things: Mapping[Cell, Any], grid: Grid) -> dict[Any, list[Cell]]:
    groups: dict[Any, list[Cell]] = {}
    for cell in sorted(things, key=grid.places.__getitem__):
        groups.setdefault(things[cell], []).append(cell)
    return groups


def _turned_piece(piece: Piece) -> Piece:
    return replace(piece, is_turned=not piece.is_turned)


@lru_cache(maxsize=16)
def _turned(grid: Grid) -> Grid:
    return replace(grid, is_turned=not grid.is_turned)
