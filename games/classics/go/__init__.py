"""Go, with area scoring, no suicide and no repeated position."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from turnpost.games import Halves, Number, Options, Outcome, ShownMove
from turnpost.games.classics.go import counting
from turnpost.games.classics.go.candidates import candidates, unsettled
from turnpost.games.classics.go.counting import AGREE, DEAD, RESUME
from turnpost.games.classics.go.engine import GnuGo
from turnpost.games.classics.go.handicap import handicap_points
from turnpost.games.classics.go.playouts import dead_stones, playout
from turnpost.games.classics.go.record import sgf_of
from turnpost.games.classics.go.state import MOST_RESUMPTIONS, Goban, GoState
from turnpost.games.kit import PASS, EngineGame, GridPosition, Move, Path, Scene, Tap, Tray, Viewer
from turnpost.games.tree_search import TreeSearch

#: A game that no one ends is counted after so many stones for each point of the board.
_STONES_A_POINT = 10
_ALL_ALIVE = "Two passes now end the game with every stone alive, so capture what is dead."
_SIZES = {"small": 9, "medium": 13, "large": 19}


class Go(EngineGame[GoState]):
    name, title, family = "go", "Go", "Territory"
    summary = "Surround more of the board with your stones than your opponent does."
    options = (
        Number("size", default=19, low=5, high=19, square=True, named=tuple(_SIZES.items())),
        Number(
            "handicap",
            default=0,
            low=0,
            high=9,
            label="Handicap stones for the first player",
            phrase="a handicap of {}",
        ),
        Halves("komi", low=-100, high=100, label="Komi, if not the usual", phrase="a komi of {}"),
    )
    notation = "A move is a column and a row, or pass. There is no column i."
    words = PASS
    taking = "capturing"
    engine_programs = ("gnugo",)
    showcase = "-size=9 e5 c4 g4 d6 e7 d7 d3 c3 d2 e8 f8 e6 f6 d5 e4"

    def setup(self, options: Options) -> GoState:
        size = options.number("size")
        grid = Goban(size, size, diagonals=False)
        board = dict.fromkeys(handicap_points(grid, options.number("handicap")), 0)
        komi = options.halves("komi", 0.5 if board else 7.5)
        return GoState(grid=grid, board=board, turn=1 if board else 0, komi=komi)

    def parse_options(self, words: Iterable[str]) -> Options:
        self.setup(options := super().parse_options(words))  # The handicap must fit the board.
        return options

    def paths(self, state: GoState) -> Iterator[Path]:
        """Any groups may be named as dead, but only the proposal is listed."""
        if state.passes == 2:
            yield from [counting.proposal(state)] if state.is_naming else (AGREE, RESUME)
        yield from ((cell,) for cell in state.grid.cells if state.can_place(cell))
        if state.passes < 2:
            yield PASS

    def allows(self, state: GoState, path: Path) -> bool:
        if path[0] in state.grid.places:
            return state.can_place(path[0])
        if path[0] == DEAD:
            return state.is_naming
        return state.passes < 2 if path == PASS else state.dead is not None

    def apply(self, state: GoState, path: Path) -> GoState:
        if path[0] == DEAD:
            return state.after(path, dead=state.groups_of(path[1:]))
        if path in (PASS, AGREE):
            return state.after(path, passes=min(state.passes + 1, 2))
        resumptions = state.resumptions + (state.passes == 2)
        played_on = state.after(path, passes=0, dead=None, resumptions=resumptions)
        stones = None if path == RESUME else state.stones_after(path[0])
        if stones is None:
            return played_on
        turn, board, captures = state.turn, {**state.board, path[0]: state.turn}, [*state.captures]
        for cell in state.grid.bits.cells(state.stones[1 - turn] & ~stones[1 - turn]):
            del board[cell]
            captures[turn] += 1
        return replace(played_on, board=board, captures=tuple(captures), seen=state.seen | {stones})

    def result(self, state: GoState) -> Outcome | None:
        is_all_alive = state.passes == 2 and state.dead is None and not state.is_naming
        is_endless = len(state.seen) >= _STONES_A_POINT * len(state.grid.cells)
        if state.last == AGREE or is_all_alive or is_endless:
            return self.by_score(state.scores(state.dead or frozenset()), "points")
        return None

    def why_not(self, state: GoState, path: Path) -> str:
        if path[0] in state.grid.places:
            if state.stones_after(path[0]) is None:
                return f"A stone on {path[0]} would have no liberty, and would capture nothing."
            return f"A stone on {path[0]} would repeat an earlier position. That is the ko rule."
        if state.passes < 2:
            return "Dead stones are settled once both players have passed."
        return f"Both have passed, so it is time to count. {' '.join(counting.advice(state))}"

    def read(self, state: GoState, text: str) -> Path | None:
        return counting.read(state, text) or super().read(state, text)

    def write(self, state: GoState, path: Path) -> str:
        return f"{DEAD}:{','.join(path[1:]) or 'none'}" if path[0] == DEAD else path[0]

    def show_text(self, text: str) -> ShownMove:
        return ShownMove(text.replace(":", " ").replace(",", " "))

    def example_move(self, position: GridPosition[GoState]) -> str:
        return AGREE[0] if position.state.passes == 2 else super().example_move(position)

    def scene(self, state: GoState, viewer: Viewer) -> Scene:
        trays = [Tray(f"has captured {count}") for count in state.captures]
        trays[1] = Tray(f"{trays[1].text}, and gets {state.komi:g} komi")
        scene = replace(super().scene(state, viewer), trays=trays)
        if self.result(state):
            return counting.marked(scene, state, state.dead or frozenset())
        if state.passes < 2:
            is_last_round = state.resumptions == MOST_RESUMPTIONS
            return replace(scene, captions=[_ALL_ALIVE] if is_last_round else [])
        dead = dead_stones(state) if state.dead is None else state.dead
        return replace(counting.marked(scene, state, dead), advice=counting.advice(state))

    def draft_scene(self, state: GoState, begun: Path) -> Scene:
        dead = state.groups_of(begun[1:])
        return counting.marked(self.scene(state, state.turn), state, dead)

    def taps(self, state: GoState, begun: Path) -> Iterable[Tap]:
        return counting.taps(state, begun) if state.is_naming else super().taps(state, begun)

    def prompt(self, state: GoState, begun: Path) -> str:
        if state.is_naming:
            return "Tap a group to mark it dead or alive, then Done. To play on, type a point."
        return "Agree, or play on." if state.passes == 2 else super().prompt(state, begun)

    def promising(self, state: GoState) -> Sequence[Path]:
        if state.passes == 2:
            return [counting.computers_answer(state, dead_stones(state))]
        return candidates(state, among=unsettled(state))

    def start_engine(self, command: str) -> GnuGo:
        return GnuGo(command)

    def search(self, position: GridPosition[GoState], seconds: float) -> TreeSearch[Any]:
        def promising(at: GridPosition[GoState]) -> list[Move]:
            # To see what is settled takes many random games, which only the root can afford.
            if at is position or at.state.passes == 2:
                return at.as_moves(self.promising(at.state))
            return at.as_moves(candidates(at.state, among=at.state.grid.bits.all))

        return TreeSearch(
            position, seconds, playout=lambda at: playout(at.state), promising=promising
        )

    def record_file(self, record: Mapping[str, Any]) -> tuple[str, str]:
        return "sgf", sgf_of(self, record)
