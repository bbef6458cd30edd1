"""Mambo, by Cameron Browne (2007): lay striped tiles until a group can grow no more."""

import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from turnpost.games import IllegalMove, Number, Options, Outcome, fold, read_number
from turnpost.games.classics.mambo.layout import Layout
from turnpost.games.classics.mambo.table import FACES, Table, place_of
from turnpost.games.kit import GridGame, Mark, Path, Piece, Scene, State, Viewer, pair

_FACE_FIRST = re.compile(
    r"(?:face |tile )?(?P<face>[a-f])(?: ?[-,@] ?| (?:on|at|in|to) | ?)"
    r"(?:space |position )?(?P<number>[0-9]+)"
)
_NUMBER_FIRST = re.compile(r"(?:space |position )?(?P<number>[0-9]+)(?:,? face | ?)(?P<face>[a-f])")
_BY_CORNERS = re.compile(r"(-?[0-9]{1,3}), ?(-?[0-9]{1,3}) ?: ?([ox]{3})")
_FACE_WITH = {"".join("ox"[side] for side in sides): face for face, sides in FACES.items()}
_CORNER_NAMES = ("top left", "top right", "bottom")

DEAD = Piece("dead space", "#")
LAST = Mark("Last tile", "last", sign="*")
FILLED = Mark("Filled in", "filled", sign="+")
#: How much a group is in danger, by the undecided corners that it could still grow towards.
_DANGER = {1: 5.0, 2: 3.0, 3: 1.5, 4: 0.6, 5: 0.2}


@dataclass(frozen=True, kw_only=True)
class MamboState(State[Layout]):
    """Its grid stays empty. Only a scene needs one, and lays it out from the table."""

    size: int
    table: Table
    #: The table before the last move.
    before: Table

    @property
    def key(self) -> Hashable:
        return self.turn, self.table.colours


class Mambo(GridGame[MamboState]):
    """A path is a space, named as in `2,-1`, and a face. Players see the spaces by number."""

    name, title, family = "mambo", "Mambo", "Tiles"
    summary = "Lay tiles so that a group of the other colour can grow no more."
    sides = ("O", "X")
    pieces = pair("colour", "red", "blue", signs="ox")
    options = (Number("size", default=48, low=6, high=120, label="Tiles", phrase="{} tiles"),)
    notation = "A move is a face from a to f and the number of a space."
    longest_path = 2
    renumbers_moves = True
    showcase = "e1 f6 c5 b4 a2 e10 c4 d11 c7 b6 b5 b11 b3 e3 e9 b5"

    def setup(self, options: Options) -> MamboState:
        table = Table.for_tiles(size := options.number("size"))
        return MamboState(grid=Layout(), size=size, table=table, before=table)

    def paths(self, state: MamboState) -> Iterator[Path]:
        table = state.table
        return ((cell, face) for cell in table.cells(table.open) for face in table.fitting(cell))

    def apply(self, state: MamboState, path: Path) -> MamboState:
        return state.after(path, table=state.table.with_tile(*path), before=state.table)

    def result(self, state: MamboState) -> Outcome | None:
        killed, mover = state.table.killed(), 1 - state.turn
        name, other = self.sides[mover], self.sides[state.turn]
        if killed[mover]:
            what = "groups of both colours" if all(killed) else "a group of its own"
            return Outcome(state.turn, f"{name} killed {what}")
        if any(killed):
            return Outcome(mover, f"{name} killed a group of {other}'s")
        if state.table.tiles.bit_count() >= state.size:
            return Outcome(None, "the tiles ran out with no group killed")
        return None

    def read(self, state: MamboState, text: str) -> Path | None:
        text, table = fold(text), state.table
        if typed := _BY_CORNERS.fullmatch(text):
            if typed[3] not in _FACE_WITH:
                raise IllegalMove("Every tile has both colours.")
            if (cell := f"{int(typed[1])},{int(typed[2])}") not in table.cells(table.open):
                raise IllegalMove(f"{cell} is not one of the numbered spaces.")
            return cell, _FACE_WITH[typed[3]]
        if not (typed := _FACE_FIRST.fullmatch(text) or _NUMBER_FIRST.fullmatch(text)):
            return None
        spaces, number = table.cells(table.open), read_number(typed["number"])
        if not 1 <= number <= len(spaces):
            numbers = f"spaces are 1 to {len(spaces)}" if spaces[1:] else "only space is 1"
            raise IllegalMove(f"There is no such space. The {numbers}.")
        return spaces[number - 1], typed["face"]

    def write(self, state: MamboState, path: Path) -> str:
        earlier = state.table.open & state.table.bit(path[0]) - 1
        return f"{path[1]}{earlier.bit_count() + 1}"

    def why_not(self, state: MamboState, path: Path) -> str:
        corners = zip(_CORNER_NAMES, FACES[path[1]], state.table.corners(path[0]), strict=True)
        name, needs = next((name, 1 - has) for name, has, needs in corners if needs == 1 - has)
        return f"{self.write(state, path)} does not fit: its {name} corner must be {'ox'[needs]}."

    def scene(self, state: MamboState, viewer: Viewer) -> Scene:
        table, killed = state.table, sum(state.table.killed())
        left = max(state.size - table.tiles.bit_count(), 0)
        spaces = table.cells(table.open) if left and not killed else []
        grid = Layout(
            tiles={cell: table.fitting(cell)[0] for cell in table.cells(table.tiles)},
            spaces={cell: table.fitting(cell) for cell in spaces},
            dead=tuple(table.cells(table.dead)),
            killed=frozenset(map(place_of, table.cells(killed))),
        )
        numbers = {cell: Piece(f"space {n}", str(n)) for n, cell in enumerate(spaces, start=1)}
        marks = dict.fromkeys(table.cells(table.tiles ^ state.before.tiles), FILLED)
        return Scene(
            grid,
            numbers | dict.fromkeys(grid.dead, DEAD),
            marks | dict.fromkeys(state.last[:1], LAST),
            captions=[f"Tiles left: {left} of {state.size}."],
        )

    def prompt(self, state: MamboState, begun: Path) -> str:
        return "Choose a face." if begun else "Choose a numbered space, or type a move."

    def effect(self, before: MamboState, after: MamboState) -> str:
        filled = (after.table.tiles ^ before.table.tiles).bit_count() - 1
        return f"filling {filled} more" if filled else ""

    def evaluate(self, state: MamboState) -> float:
        """A group is weak if few corners are left to decide around it. The mover strikes first."""
        table, lead = state.table, 0.0
        spaces, undecided = table.open, ~table.decided
        for side, worth in ((1 - state.turn, 1.5), (state.turn, -1.0)):
            for group in table.groups(side):
                room = table.corners_of(table.touching(group) & spaces) & undecided
                if side != state.turn and room.bit_count() <= 2 and _can_take(table, room, side):
                    return 0.9
                lead += worth * _DANGER.get(room.bit_count(), 0)
        return lead / (abs(lead) + 20)


def _can_take(table: Table, room: int, side: int) -> bool:
    """Whether one tile on all of these corners kills a group of that side, and of no other."""
    spaces = table.open
    for corner in table.cells(room):
        spaces &= table.touching(table.bit(corner))
    after = (table.with_tile(c, face) for c in table.cells(spaces) for face in table.fitting(c))
    return any(killed[side] and not killed[1 - side] for killed in map(Table.killed, after))
