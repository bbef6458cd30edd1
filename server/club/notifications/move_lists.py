"""A board's moves as the rows of a mail."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from turnpost.server.referee.shown import NumberedMove, in_a_line

#: A row must not wrap, even behind quote marks: with no label, the rest would read as moves.
_WIDTH = 66
#: Where moves carry no numbers, a reader must count them from the start of the row.
_MOST_TO_COUNT = 8


def rows_of(moves: Sequence[NumberedMove]) -> Iterator[str]:
    row = list[NumberedMove]()
    for _, group in groupby((move for move in moves if move.is_listed), lambda move: move.number):
        more = list(group)
        is_full = len(row) == _MOST_TO_COUNT and not row[0].is_in_pair
        if row and (is_full or len(_labelled(row + more)) > _WIDTH):
            yield _labelled(row)
            row = []
        row += more
    if row:
        yield _labelled(row)


def _labelled(row: Sequence[NumberedMove]) -> str:
    first, last = row[0], row[-1]
    label = f"Move {first.ply}" if first is last else f"Moves {first.ply}-{last.ply}"
    return f"{'Moves' if first.is_in_pair else label}: {in_a_line(row)}"
