"""What a Blobs board shows. Rows and columns count from 1 at the topmost and the leftmost die."""

from dataclasses import dataclass
from typing import NamedTuple

from turnpost.games.blobs.rules import BlobsPosition, Rules
from turnpost.games.blobs.table import SIDES, Outline


class Spot(NamedTuple):
    row: int
    column: int


@dataclass(frozen=True)
class LastMove:
    side: str
    text: str
    spot: Spot
    auto_moves: tuple[Spot, ...]


@dataclass(frozen=True)
class Blob:
    """A closed outline between white and the colour of `side`, and the dice that it crosses."""

    side: str
    white_inside: bool
    wins_for: str
    spots: tuple[Spot, ...]


@dataclass(frozen=True)
class BlobsView:
    rules: Rules
    #: The rows and columns that hold a die or a numbered position.
    rows: range
    columns: range
    faces: dict[Spot, str]
    numbers: dict[Spot, int]
    #: The legal moves by the number of their position.
    moves: dict[int, list[str]]
    dice_left: int
    last: LastMove | None
    blobs: tuple[Blob, ...]


def view_of(position: BlobsPosition) -> BlobsView:
    def spot(cell: int) -> Spot:
        return Spot(*position.table.locate(cell))

    def blob(outline: Outline) -> Blob:
        winner = position.rules.winner_by(outline)
        assert winner is not None, "a position keeps only the outlines that count"
        spots = tuple(map(spot, sorted(outline.cells)))
        return Blob(SIDES[outline.side], outline.white_inside, SIDES[winner], spots)

    faces = {spot(die.cell): die.face for die in position.table.all_dice()}
    numbers = {spot(cell): number for number, cell in enumerate(position.cells, 1)}
    rows, columns = zip(*faces, *numbers, strict=True)
    moves: dict[int, list[str]] = {}
    for move in position.moves():
        moves.setdefault(move.number, []).append(str(move))
    last = None
    if position.last_move:
        played, *autos = (spot(die.cell) for die in position.last_dice)
        last = LastMove(SIDES[1 - position.turn], str(position.last_move), played, tuple(autos))
    return BlobsView(
        rules=position.rules,
        rows=range(min(rows), max(rows) + 1),
        columns=range(min(columns), max(columns) + 1),
        faces=faces,
        numbers=numbers,
        moves=moves,
        dice_left=position.dice_left,
        last=last,
        blobs=tuple(map(blob, position.closed)),
    )
