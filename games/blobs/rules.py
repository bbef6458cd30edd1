"""A turn of Blobs: the move, its auto moves, and who has won."""

from dataclasses import dataclass
from functools import cache

from turnpost.games.blobs.notation import Move, read_move
from turnpost.games.blobs.table import SIDES, STRIDE, Die, Outline, Table
from turnpost.games.interface import Outcome

WAYS_TO_WIN = ("win_either", "win_white", "win_own", "win_enemy")


@dataclass(frozen=True, slots=True)
class Rules:
    num_dice: int
    max_grid: int
    way_to_win: str

    def winner_by(self, outline: Outline) -> int | None:
        """The side for which a closed outline wins, if it counts on this board."""
        if self.way_to_win == "win_either":
            return outline.side
        if outline.white_inside != (self.way_to_win == "win_white"):
            return None
        return 1 - outline.side if self.way_to_win == "win_enemy" else outline.side


@dataclass(frozen=True, slots=True)
class BlobsPosition:
    rules: Rules
    table: Table
    #: The cell of each numbered position; none once the game is over.
    cells: tuple[int, ...]
    dice_left: int
    turn: int = 0
    outcome: Outcome | None = None
    last_move: Move | None = None
    #: The die of the last move, then those of its auto moves.
    last_dice: tuple[Die, ...] = ()
    #: The outlines that the last move closed, if they count.
    closed: tuple[Outline, ...] = ()

    @classmethod
    def start(cls, rules: Rules) -> "BlobsPosition":
        table = Table()
        return cls(rules, table, table.open_cells(rules.max_grid), rules.num_dice)

    def moves(self) -> list[Move]:
        fitting = self.table.fitting
        moves: list[Move] = []
        for number, cell in enumerate(self.cells, 1):
            moves += _moves_at(number, fitting(cell))
        return moves

    def key(self) -> tuple[int, int, int, int]:
        """Equal, under the same rules, for the same turn and the same dice, wherever they lie."""
        table = self.table
        origin = table.top * STRIDE + table.left
        return table.dice >> origin, table.o >> origin, table.x >> origin, self.turn

    def parse(self, text: str) -> Move:
        return read_move(text, self.table, self.cells)

    def play(self, move: Move) -> "BlobsPosition":
        rules = self.rules
        placed = [Die(move.face, self.cells[move.number - 1])]
        table = self.table.place(placed[0])
        while len(placed) < self.dice_left and (auto := table.forced()):
            placed.append(auto)
            table = table.place(auto)
        dice_left = self.dice_left - len(placed)

        closed: tuple[Outline, ...] = ()
        for die in placed:
            for outline in table.outlines_through(die):
                if outline not in closed and rules.winner_by(outline) is not None:
                    closed += (outline,)

        cells: tuple[int, ...] = ()
        outcome = None
        if closed:
            outcome = _win(rules, closed, mover=self.turn)
        elif not dice_left:
            outcome = Outcome(None, "the dice have run out")
        elif not (cells := table.open_cells(rules.max_grid)):
            outcome = Outcome(None, "the grid is full")
        return BlobsPosition(
            rules, table, cells, dice_left, 1 - self.turn, outcome, move, tuple(placed), closed
        )


@cache
def _moves_at(number: int, faces: str) -> tuple[Move, ...]:
    return tuple(Move(face, number) for face in faces)


def _win(rules: Rules, closed: tuple[Outline, ...], mover: int) -> Outcome:
    # A win for the opponent outranks one for the mover.
    against = [outline for outline in closed if rules.winner_by(outline) != mover]
    outline = (against or closed)[0]
    colour = f"{SIDES[outline.side]}'s colour"
    shape = f"white inside {colour}" if outline.white_inside else f"{colour} inside white"
    reason = f"{SIDES[mover]} closed a blob of {shape}"
    if not against:
        return Outcome(mover, reason)
    both = ", and that outranks a win of one's own" if len(against) < len(closed) else ""
    return Outcome(1 - mover, f"{reason}, which wins for {SIDES[1 - mover]}{both}")
