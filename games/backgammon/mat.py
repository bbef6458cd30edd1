"""A match as a Jellyfish `.mat` file, which GNU Backgammon and its kin import.

The format has no standard. Each game is two columns of turns, one for each player.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import zip_longest
from math import ceil
from typing import Any

from turnpost.games.backgammon.checkers import SIDES, Layout, moved
from turnpost.games.backgammon.moves import Call, Move, Play, Roll
from turnpost.games.backgammon.position import BackgammonPosition
from turnpost.games.records import Heading

#: Readers find the second column by two spaces before it, so this is wider than any turn.
_COLUMN = 36


@dataclass
class _Game:
    #: The score before it.
    score: tuple[int, int]
    #: The cells of both columns, row by row.
    cells: list[str] = field(default_factory=list)
    winner: int | None = None
    points: int = 0

    def add(self, side: int, cell: str) -> None:
        if len(self.cells) % 2 != side:
            self.cells.append("")
        self.cells.append(cell)


def mat_of(record: Mapping[str, Any], start: BackgammonPosition) -> str:
    heading, length = Heading.of(record), start.match.points
    lines = [*_header(heading), "", f" {length} point match"]
    for number, game in enumerate(_games(start, record["moves"], heading.winner), start=1):
        lines += ["", f" Game {number}", *_lines(game, heading.players or SIDES, length)]
    return "".join(f"{line.rstrip()}\n" for line in lines)


def _games(position: BackgammonPosition, moves: list[str], winner: int | None) -> list[_Game]:
    games = [_Game(position.match.score)]
    for text in moves:
        move, game = position.parse(text), games[-1]
        if isinstance(move, Play):
            game.cells[-1] += _steps(position.layout, move)
        elif cell := _cell(position, move):
            game.add(position.turn, cell)
        position = position.play(move)
        if (score := position.match.score) != game.score:
            game.winner = 0 if score[0] > game.score[0] else 1
            game.points = sum(score) - sum(game.score)
            if position.outcome:
                return games
            games.append(_Game(score))
    if winner is not None:
        # The other has resigned the match, or lost it on time. The format can only give up the
        # game in hand, so that goes for what wins the match, but for a backgammon at most.
        cube = position.match.cube
        games[-1].winner = winner
        games[-1].points = cube * min(ceil(position.match.needs(winner) / cube), 3)
    return games


def _cell(position: BackgammonPosition, move: Move) -> str:
    """Empty for what the format leaves out. A resignation shows only as the other's win."""
    match move:
        case Roll(high, low):
            return f"{high}{low}:"
        case Call.DOUBLE:
            return f" Doubles => {2 * position.match.cube}"
        case Call.TAKE:
            return " Takes"
        case Call.DROP:
            return " Drops"
    return ""


def _steps(layout: Layout, play: Play) -> str:
    """The bar is point 25, and a checker is borne off to point 0."""
    text = ""
    for step in play.steps:
        text += f" {step.source}/{step.target}{'*' if layout.is_hit(step.target) else ''}"
        layout = moved(layout, step)
    return text


def _header(heading: Heading) -> Iterator[str]:
    """These are comments, in the form that eXtreme Gammon writes. Nothing in them is escaped."""
    tags: dict[str, object] = {"Site": heading.club}
    for number, (player, rating) in enumerate(zip_longest(heading.players, heading.ratings), 1):
        tags |= {f"Player {number}": player, f"Player {number} Elo": rating}
    tags["Event"] = heading.tournament or heading.title
    tags["EventDate"] = heading.day and f"{heading.day:%Y.%m.%d}"
    tags |= {"Variation": "Backgammon", "Crawford": "On"}
    yield from (f'; [{name} "{value}"]' for name, value in tags.items() if value)
    if heading.end_remark:
        yield f"; {heading.end_remark}"


def _lines(game: _Game, players: tuple[str, ...], length: int) -> Iterator[str]:
    left, right = (f"{name} : {points}" for name, points in zip(players, game.score, strict=True))
    yield f" {left:<{_COLUMN + 2}}  {right}"
    pairs = zip_longest(game.cells[::2], game.cells[1::2], fillvalue="")
    rows = [[f"{number:3})", *pair] for number, pair in enumerate(pairs, start=1)]
    if game.winner is not None:
        won = f" Wins {game.points} point{'s' if game.points > 1 else ''}"
        if game.score[game.winner] + game.points >= length:
            won += " and the match"
        # GNU Backgammon misreads a row that ends after `Drops`, so a free cell beside it is used.
        if not (rows and game.winner == 1 and not rows[-1][2]):
            rows.append(["", "", ""])
        rows[-1][1 + game.winner] = won
    yield from (f"{number:4} {left:<{_COLUMN}}{right}" for number, left, right in rows)
