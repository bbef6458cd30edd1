"""The class that a game on the kit extends. It turns the rules into all that a Game must do."""

import inspect
import pathlib
import random
from abc import abstractmethod
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from time import perf_counter
from typing import Any

from turnpost.games.drawing import BUILT_IN_TEMPLATES, EVERYTHING, Viewer
from turnpost.games.interface import Game, Outcome, is_plain, overrides
from turnpost.games.kit.grid import Cell
from turnpost.games.kit.position import GridPosition, Move, StateT
from turnpost.games.kit.reading import steps_in
from turnpost.games.kit.scene import LAST, LEFT, Piece, Scene, pair
from turnpost.games.kit.state import Path
from turnpost.games.kit.taps import Tap, taps_along
from turnpost.games.kit.view import View, view_of
from turnpost.games.levels import pick
from turnpost.games.notation import fold
from turnpost.games.options import Number, Options
from turnpost.games.registry import is_built_in
from turnpost.games.search import Search, require_unfinished
from turnpost.games.tree_search import Playout, TreeSearch
from turnpost.games.verdicts import Level

#: A weaker level errs among only so many of the best moves. Among hundreds, its errors would
#: drown all that it knows.
_MOVES_CONSIDERED = {Level.MEDIUM: 4, Level.EASY: 12}
#: A random game that has not ended by then counts as a draw.
_LONGEST_PLAYOUT = 400


class GridGame(Game[GridPosition[StateT]]):
    sides = ("Black", "White")
    pieces: Sequence[Piece] = pair("stone", "black", "white")
    #: A sentence that teaches how a move is written.
    notation = "A move is a column and a row."
    #: The most steps that a path can have, and those of its steps that are not cells.
    longest_path = 1
    words: tuple[str, ...] = ()
    #: What a move does to the other side's pieces, as in "taking 2".
    taking = "taking"

    # The rules.

    @abstractmethod
    def setup(self, options: Options) -> StateT:
        """The state before the first move."""

    def paths(self, state: StateT) -> Iterable[Path]:
        """The legal moves, of which none is the start of another. By default, any empty cell."""
        return ((cell,) for cell in state.empty)

    def apply(self, state: StateT, path: Path) -> StateT:
        """By default, one cell places a piece, and more move it from the first to the last."""
        board = dict(state.board)
        if path[0] not in self.words:
            board.pop(path[0], None)
            board[path[-1]] = state.turn
        return state.after(path, board=board)

    @abstractmethod
    def result(self, state: StateT) -> Outcome | None:
        """How the game has ended, if it has. It is asked after each move."""

    def allows(self, state: StateT, path: Path) -> bool:
        """Override it if one move is much quicker to check than all are to list."""
        return path in self.paths(state)

    def why_not(self, state: StateT, path: Path) -> str:
        """The rule that the last step of this path breaks. The steps before it are right."""
        return ""

    def by_score(self, scores: Sequence[float], unit: str) -> Outcome:
        """The outcome in which the side with the higher score wins."""
        if scores[0] == scores[1]:
            return Outcome(None, f"both sides have {scores[0]:g} {unit}")
        side = int(scores[1] > scores[0])
        return Outcome(side, f"{self.sides[side]} has {max(scores):g} {unit} to {min(scores):g}")

    # The notation.

    def read(self, state: StateT, text: str) -> Path | None:
        """The path that a text names, legal or not. None if it is not in the notation."""
        return steps_in(fold(text), state.grid, self.words, self.longest_path)

    def write(self, state: StateT, path: Path) -> str:
        """By default, a step onto a piece follows an `x`, and any other a dash."""
        links = (("x" if step in state.board else "-") + step for step in path[1:])
        return path[0] + "".join(links)

    # What is shown.

    def scene(self, state: StateT, viewer: Viewer) -> Scene:
        return Scene(state.grid, {cell: self.pieces[side] for cell, side in state.board.items()})

    def winning_cells(self, state: StateT) -> Iterable[Cell]:
        """What is marked once a side has won, such as its row or chain."""
        return ()

    def draft_scene(self, state: StateT, begun: Path) -> Scene:
        """The board after part of a move. By default, the piece has come as far as that."""
        scene = self.scene(state, state.turn)
        cells = [step for step in begun if step in scene.grid.places]
        if not cells:
            return scene
        pieces = dict(scene.pieces)
        pieces[cells[-1]] = pieces.pop(cells[0], self.pieces[state.turn])
        return replace(scene, pieces=pieces, marks={**dict.fromkeys(cells, LEFT), cells[-1]: LAST})

    def taps(self, state: StateT, begun: Path) -> Iterable[Tap]:
        return taps_along(self.paths(state), begun)

    def prompt(self, state: StateT, begun: Path) -> str:
        """What the mover is asked to do after these steps."""
        if begun:
            return "Choose where it goes."
        return f"Choose {'a piece' if self.longest_path > 1 else 'a place'}, or type a move."

    def effect(self, before: StateT, after: StateT) -> str:
        """What a move did, as a phrase such as "taking 2". By default, it counts what is gone."""
        other = 1 - before.turn
        taken = len(before.cells_of(other)) - len(after.cells_of(other))
        return f"{self.taking} {taken}" if taken > 0 else ""

    # The computer.

    def evaluate(self, state: StateT) -> float:
        """For the side to move, from -1 to 1. A game that has this is searched by alpha-beta."""
        raise NotImplementedError

    def promising(self, state: StateT) -> Sequence[Path] | None:
        """Where there are too many moves to search, the few that are worth it, the best first.

        A move that wins at once must be among them.
        """
        return None

    def playout(self, state: StateT) -> Playout:
        """Play on at random. A game that has no `evaluate` may know a quicker way."""
        made: tuple[set[Hashable], ...] = (set(), set())
        for _ in range(_LONGEST_PLAYOUT):
            made[state.turn].add(path := random.choice(list(self.paths(state))))
            if outcome := self.result(state := self.apply(state, path)):
                return Playout(outcome.winner, made)
        return Playout(None, made)

    # The members below are those of Game.

    @cached_property
    def templates(self) -> pathlib.Path:  # type: ignore[override]
        """A plugin's are in the folder `templates` beside its class's file."""
        if is_built_in(type(self).__module__):
            return BUILT_IN_TEMPLATES / self.name
        return pathlib.Path(inspect.getfile(type(self))).with_name("templates")

    @property
    def template_folders(self) -> tuple[pathlib.Path, ...]:
        return self.templates, BUILT_IN_TEMPLATES / "kit"

    def variant(self, options: Options) -> str:
        """Each size of board has ratings of its own."""
        for option in self.options:
            if isinstance(option, Number) and option.name == "size":
                size = options.number("size")
                label = f"{size}x{size}" if option.square else f"size {size}"
                return "" if size == option.default else label
        return ""

    def example_move(self, position: GridPosition[StateT]) -> str:
        return self.write(position.state, next(iter(self.paths(position.state))))

    def start(self, options: Options) -> GridPosition[StateT]:
        return GridPosition(self, self.setup(options))

    def view(self, position: GridPosition[StateT]) -> View:
        return view_of(position, EVERYTHING)

    def view_for(self, position: GridPosition[StateT], side: int | None) -> View:
        return view_of(position, side)

    def view_of_draft(self, position: GridPosition[StateT], draft: str) -> View:
        return view_of(position, position.turn, tuple(draft.split()))

    def turned_view(self, position: GridPosition[StateT], draft: str) -> View:
        return view_of(position, position.turn, tuple(draft.split())).turned()

    def search(
        self, position: GridPosition[StateT], seconds: float
    ) -> Search[Any] | TreeSearch[Any]:
        def promising(at: GridPosition[StateT]) -> list[Move] | None:
            paths = self.promising(at.state)
            return at.as_moves(paths) if paths else None

        if not overrides(self, "evaluate", GridGame):
            return TreeSearch(
                position, seconds, playout=lambda at: self.playout(at.state), promising=promising
            )
        return Search(
            position,
            seconds,
            evaluate=lambda at: self.evaluate(at.state),
            key=lambda at: at.state.search_key,
            promising=promising,
        )

    def choose(
        self, position: GridPosition[StateT], seconds: float = 1.0, level: Level = Level.STRONG
    ) -> Any:
        require_unfinished(position)
        began = perf_counter()
        few = position.as_moves(self.promising(position.state) or ())
        seconds -= perf_counter() - began
        if len(few) == 1:
            return few[0]
        if level is Level.STRONG or not is_plain(self):
            return super().choose(position, seconds, level)
        texts, verdicts = set(map(str, few)), self.analyse(position, seconds)
        considered = [verdict for verdict in verdicts if verdict.move in texts] or verdicts
        return position.parse(pick(considered[: _MOVES_CONSIDERED[level]], level).move)
