"""Lines of Action: move as far as there are pieces in the line, and bring your own together."""

from collections.abc import Iterable, Iterator
from functools import cache

from turnpost.games import Options, Outcome, Switch
from turnpost.games.kit import PASS, Cell, GridGame, Path, Place, Squares, State, pair

GRID = Squares(8, 8)


class LinesOfAction(GridGame):
    name, title, family = "loa", "Lines of Action", "Jump and race"
    aliases = ("linesofaction",)
    summary = "Bring all of your pieces together in one connected group."
    pieces = pair("piece", "black", "white", shape="disc")
    options = (
        Switch(
            "scrambled",
            label="Scrambled Eggs: the colours alternate at the start",
            phrase="the Scrambled Eggs start",
        ),
    )
    notation = "A move is from and to, as in b1-b3."
    longest_path = 2
    words = PASS
    showcase = "g8-e6 a7-c5 f8xc5 h2-f2 b8-b6 h3-f3 b6xf2 h4-f4 e8-e5 a6-d6 g1-d4 a4xd4 c1xf4 a2-c4"

    def variant(self, options: Options) -> str:
        return "scrambled" if options.is_on("scrambled") else ""

    def setup(self, options: Options) -> State:
        black = GRID.row(0)[1:-1] + GRID.row(-1)[1:-1]
        white = GRID.column(0)[1:-1] + GRID.column(-1)[1:-1]
        board = dict.fromkeys(black, 0) | dict.fromkeys(white, 1)
        if options.is_on("scrambled"):
            # Black has the light squares of the rows, and the dark squares of the columns.
            board = {cell: (sum(GRID.places[cell]) + side + 1) % 2 for cell, side in board.items()}
        return State(grid=GRID, board=board)

    def paths(self, state: State) -> Iterable[Path]:
        return list(_moves(state)) or [PASS]

    def apply(self, state: State, path: Path) -> State:
        if path == PASS:
            return state.after(path, reversible=True)
        board = dict(state.board)
        board[path[1]] = board.pop(path[0])
        return state.after(path, reversible=path[1] not in state.board, board=board)

    def result(self, state: State) -> Outcome | None:
        pieces = GRID.bits.by_side(state.board)
        for side in (1 - state.turn, state.turn):  # If both are connected, the mover wins.
            if next(GRID.bits.groups(pieces[side])) == pieces[side]:
                return Outcome(side, f"{self.sides[side]}'s pieces are all connected")
        if state.occurrences >= 3:
            return Outcome(None, "the same position has come up three times")
        return None

    def winning_cells(self, state: State) -> Iterable[Cell]:
        outcome = self.result(state)
        return state.cells_of(outcome.winner) if outcome and outcome.winner is not None else ()

    def why_not(self, state: State, path: Path) -> str:
        if path[0] in PASS:
            return "You may pass only when you have no move."
        if len(path) == 1:
            return f"Your piece on {path[0]} has no move."
        start, end = path
        way = next((way for way, ray in GRID.rays[start].items() if end in ray), None)
        if way is None:
            return "A piece moves along a row, a column or a diagonal."
        count = (_line(start, way) & GRID.bits.of(state.board)).bit_count()
        if GRID.rays[start][way].index(end) + 1 != count:
            return f"A piece moves as many squares as there are pieces in its line, here {count}."
        if state.board.get(end) == state.turn:
            return f"Your own piece is on {end}."
        return "A piece may jump over its own side's pieces, but not over the other's."

    def evaluate(self, state: State) -> float:
        bits = GRID.bits.by_side(state.board)
        spread = [_spread(state.cells_of(side), bits[side]) for side in (0, 1)]
        lead = spread[1 - state.turn] - spread[state.turn]
        return lead / (abs(lead) + 1.5)


def _moves(state: State) -> Iterator[Path]:
    board, occupied, other = state.board, GRID.bits.of(state.board), 1 - state.turn
    for start in state.cells_of(state.turn):
        for way, ray in GRID.rays[start].items():
            count = (_line(start, way) & occupied).bit_count()
            can_land = count <= len(ray) and board.get(ray[count - 1]) != state.turn
            if can_land and other not in map(board.get, ray[: count - 1]):
                yield start, ray[count - 1]


@cache
def _line(cell: Cell, way: Place) -> int:
    """The whole line through a cell, from edge to edge."""
    rays = GRID.rays[cell]
    return GRID.bits.of((cell, *rays[way], *rays[-way[0], -way[1]]))


def _spread(cells: list[Cell], pieces: int) -> float:
    """How far a side is from winning: its pieces are scattered, off centre, or in many groups."""
    columns, rows = zip(*map(GRID.places.__getitem__, cells), strict=True)
    count = len(cells)
    x, y = sum(columns) / count, sum(rows) / count
    variance = (sum(c * c for c in columns) + sum(r * r for r in rows)) / count - x * x - y * y
    groups = len(list(GRID.bits.groups(pieces)))
    # Even a tight group spreads with its size, and that is no fault.
    scatter: float = max(variance - count / 6, 0) ** 0.5
    return scatter + 0.12 * groups + 0.12 * (abs(x - 3.5) + abs(y - 3.5)) - 0.06 * count
