"""What a Gobblet board shows."""

from dataclasses import dataclass

from turnpost.games.gobblet.notation import SIZE_NAMES, Move, Shift
from turnpost.games.gobblet.position import GobbletPosition, examples, full_line
from turnpost.games.gobblet.rules import SIDES, members


@dataclass(frozen=True)
class PieceView:
    side: str
    letter: str
    size_name: str
    #: 1 for the smallest size in play.
    rank: int


@dataclass(frozen=True)
class Square:
    number: int
    #: They are listed from the top down.
    pile: tuple[PieceView, ...]


@dataclass(frozen=True)
class LastMove:
    text: str
    #: None for a piece from the reserve.
    source: Square | None
    target: Square


@dataclass(frozen=True)
class GobbletView:
    width: int
    classic: bool
    #: Each size's name by its letter, from the largest.
    sizes: dict[str, str]
    squares: tuple[Square, ...]
    #: By side, the letters of each stack from the top down. In the 3x3 game a piece stands alone.
    reserves: dict[str, list[str]]
    last: LastMove | None
    occurrences: int
    is_over: bool
    winning_squares: tuple[int, ...]
    #: A legal move of each kind, if there is one.
    placing: Move | None
    shift: Move | None
    mover: str
    #: The legal moves by the piece that makes them: a reserve's letter, or a square's number.
    choices: dict[str | int, list[Move]]


def view_of(position: GobbletPosition) -> GobbletView:
    rules, outcome = position.rules, position.outcome
    squares = {number: _square(position, number) for number in rules.squares}
    last = None
    if move := position.last_move:
        source = squares[move.source] if isinstance(move, Shift) else None
        last = LastMove(str(move), source, squares[move.target])
    line = None
    if outcome and outcome.winner is not None:
        line = full_line(rules, position.tops[outcome.winner])
    legal = position.moves()
    placing, shift = examples(legal)
    choices: dict[str | int, list[Move]] = {}
    for choice in legal:
        choices.setdefault(choice[0], []).append(choice)
    return GobbletView(
        width=rules.width,
        classic=rules.classic,
        sizes={letter: SIZE_NAMES[letter] for letter in reversed(rules.sizes)},
        squares=tuple(squares.values()),
        reserves={name: _reserve(position, side) for side, name in enumerate(SIDES)},
        last=last,
        occurrences=position.occurrences,
        is_over=outcome is not None,
        winning_squares=members(line.squares) if line else (),
        placing=placing,
        shift=shift,
        mover=SIDES[position.turn],
        choices=choices,
    )


def _square(position: GobbletPosition, number: int) -> Square:
    letters = position.rules.sizes
    pile = (
        PieceView(SIDES[side], letters[size], SIZE_NAMES[letters[size]], size + 1)
        for side, size in position.pile(number)
    )
    return Square(number, tuple(pile))


def _reserve(position: GobbletPosition, side: int) -> list[str]:
    letters = position.rules.sizes
    stacks = []
    for size in reversed(range(len(letters))):
        stack = letters[size::-1] if position.rules.classic else letters[size]
        stacks += [stack] * position.playable(side, size)
    return stacks
