"""What a game is: positions that never change, and a class that starts and describes them."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, Protocol, Self

from typing_extensions import TypeVar

from turnpost.games import playouts
from turnpost.games.errors import IllegalMove
from turnpost.games.levels import pick
from turnpost.games.options import Number, Option, Options, read_options
from turnpost.games.search import Search, require_unfinished
from turnpost.games.tree_search import TreeSearch
from turnpost.games.verdicts import LEAST_MISTAKE, Level, Verdict

MoveT = TypeVar("MoveT", default=Any)
_LEAVING = re.compile(r"out:([1-9][0-9]?)")


@dataclass(frozen=True)
class Outcome:
    """How a game ended. `winner` is a side, or None for a draw.

    `reason` is a clause that names sides: "Blue has three in the top row". Readers get it with each
    side's player in place of its name. Records keep it as it is written.
    """

    winner: int | None
    reason: str
    #: For more than two: each side's place, from 1. Without it, the winner is ahead of the rest.
    places: Sequence[int] = field(default=(), repr=False)


@dataclass(frozen=True)
class ShownMove:
    """A move as people write it, which may say more than its stored text: `Qh7#`."""

    text: str
    #: False if lists leave it out, as they do a roll that the next move's text holds.
    is_listed: bool = True


class Position(Protocol[MoveT]):
    """One moment of a game. Moves are hashable, and `str(move)` is their canonical text."""

    @property
    def turn(self) -> int:
        """The side to move, from 0. While chance is to move, the side that it rolls for."""

    @property
    def outcome(self) -> Outcome | None:
        """None while the game goes on."""

    def moves(self) -> Sequence[MoveT]:
        """The legal moves; none once the game is over."""

    def parse(self, text: str) -> MoveT:
        """The legal move that `text` names, or UnreadableMove or IllegalMove."""

    def play(self, move: MoveT) -> Self:
        """The position after a legal move."""


PositionT = TypeVar("PositionT", bound=Position, default=Any)


class Game(ABC, Generic[PositionT]):
    """A rule plugin. Register a subclass under the entry-point group `turnpost.games`."""

    #: The word that commands start with, in lower case.
    name: str
    title: str
    #: One line for the list of games.
    summary: str
    #: What the players are called on the board. More than two need the option `players`.
    sides: tuple[str, ...]
    #: The folder with `board.txt` and `help.txt`.
    templates: Path
    aliases: tuple[str, ...] = ()
    options: tuple[Option, ...] = ()
    #: True if the same text names another move once the opponent has moved.
    renumbers_moves: bool = False
    #: True if letter case can tell two moves apart, so that commands must keep it.
    case_matters: bool = False
    #: True if the server is to make a turn that has only one move.
    plays_forced_moves: bool = False
    #: True if a move can earn another, with no roll between, so that several may be sent at once.
    moves_again: bool = False
    #: True if the second player may swap unless the challenge says `-noswap`.
    swaps_by_default: bool = False
    #: True if a move of each side shares one number, as in `12. Nf3 Nc6`. Turns must alternate.
    numbers_pairs: bool = False
    #: True if each of two sides sees the board from its own end. It then needs `turned_view`.
    faces_reader: bool = False
    #: For a game with its own `show_verdict`: a sentence that says how to read one.
    verdict_scale: str = ""
    #: The heading under which the catalogue lists it.
    family: str = "Other games"
    #: Options and then moves, as in `-size=7 d4 c5`, whose board is its thumbnail.
    showcase: str = ""
    #: The names of programs for `with_engine`, the best first. One that is installed is used.
    engine_programs: tuple[str, ...] = ()

    @property
    def template_folders(self) -> tuple[Path, ...]:
        """Where its templates are looked for, in order."""
        return (self.templates,)

    @abstractmethod
    def start(self, options: Options) -> PositionT:
        """The position before the first move."""

    def view(self, position: PositionT) -> object:
        """Plain data for the templates, which know it as `view`. It hides nothing."""
        return position

    def view_for(self, position: PositionT, side: int | None) -> object:
        """What that side may see; None is the public."""
        return self.view(position)

    def view_of_draft(self, position: PositionT, draft: str) -> object:
        """What the mover sees after tapping part of a move. IllegalMove if none starts so."""
        raise IllegalMove("A move of this game is not made in parts.")

    def turned_view(self, position: PositionT, draft: str) -> object:
        """What the mover sees and can tap, drawn from the other end. `draft` may be empty."""
        if draft:
            return self.view_of_draft(position, draft)
        return self.view_for(position, position.turn)

    def move_for(self, position: PositionT, move: Any, side: int | None) -> str:
        """How that side sees a move that is made in this position; None is the public."""
        return str(move)

    def show_move(self, position: PositionT, move: Any) -> ShownMove:
        """How people write a move that is made here. A game with secrets is never asked."""
        return ShownMove(str(move))

    def show_text(self, text: str) -> ShownMove:
        """How people read a move that `show_move` leaves as it is stored, or that is masked."""
        kind, _, what = text.partition(":")
        if kind == "roll" and "?" in what:
            return ShownMove("a secret roll", is_listed=False)
        if kind == "roll" and what:
            return ShownMove(f"rolled {what}")
        return ShownMove(f"resign {what}" if is_resignation(text) else text)

    def show_verdict(self, verdict: Verdict, side: int) -> str:
        """How people read the computer's verdict on a move of that side."""
        return str(verdict)

    def revealed_by(self, position: PositionT, move: Any, side: int | None) -> object:
        """What the rules let that side learn of a secret by this move, such as "hit".

        The conformance check takes whatever else a side learns for a leak.
        """
        return None

    def chances(self, position: PositionT) -> Sequence[tuple[Any, float]] | None:
        """While chance is to move: each move that it can make, with its weight."""
        return None

    def sides_out(self, position: PositionT) -> Collection[int]:
        """For more than two: the sides that have no more part in the game."""
        return ()

    def drop_out(self, position: PositionT, side: int) -> PositionT:
        """For more than two: the position once that side has left, on anyone's turn.

        If the side still gets turns, the server makes them.
        """
        return position

    def can_win(self, position: PositionT, side: int) -> bool:
        """False if no series of moves lets that side win.

        It then gets only a draw when its last opponent resigns or runs out of time.
        """
        return True

    def routine_move(self, position: PositionT) -> Any | None:
        """The move that the server makes here for a player who has turned `autoroll` on."""
        return None

    def resignations(self, position: PositionT) -> Sequence[Any]:
        """In a match: the mover's offers to give up one game, written as in `resign:game`.

        `parse` allows them, and `moves` does not list them.
        """
        return ()

    def example_move(self, position: PositionT) -> str:
        """What mail suggests that the mover could reply. Empty for the first legal move."""
        return ""

    def record_file(self, record: Mapping[str, Any]) -> tuple[str, str] | None:
        """A board's record in the game's own format: a file suffix, and the text.

        A board's page learns the suffix by asking with a record that has no moves.
        """
        return None

    def read_records(self, text: str) -> Iterable[Mapping[str, Any]]:
        """The games of a file in the game's own format, as records. Nothing, if it is in another.

        At a game that it cannot take, it raises GameError.
        """
        return ()

    def variant(self, options: Options) -> str:
        """A short label for options that make another game of it, with ratings of its own."""
        return ""

    def is_match(self, options: Options) -> bool:
        """True if a board holds several games, all of which a resignation gives up."""
        return False

    def parse_options(self, words: Iterable[str]) -> Options:
        return read_options(self.options, words)

    def replay(self, options: Iterable[str], moves: Iterable[str]) -> PositionT:
        """The position that options and moves, both as text, lead to."""
        position = self.start(self.parse_options(options))
        for text in moves:
            position = advance(self, position, text)
        return position

    def choose(self, position: PositionT, seconds: float = 1.0, level: Level = Level.STRONG) -> Any:
        """The computer's move, within `seconds`. IllegalMove if the game is over."""
        if level is Level.STRONG and is_plain(self):
            return self.search(position, seconds).best_move()
        if has_secrets(self) and not overrides(self, "analyse"):
            move = self.choose_from_view(*_known_to_mover(self, position), seconds, level)
            return position.parse(str(move))
        return position.parse(pick(self.analyse(position, seconds), level).move)

    def analyse(self, position: PositionT, seconds: float = 1.0) -> list[Verdict]:
        """A verdict on every legal move, the best first. IllegalMove if the game is over."""
        if is_plain(self):
            return self.search(position, seconds).verdicts()
        if has_secrets(self):
            return self.analyse_from_view(*_known_to_mover(self, position), seconds)
        require_unfinished(position)
        return playouts.verdicts(self, position, seconds)

    def choose_from_view(
        self, view: Any, moves: Sequence[Any], seconds: float, level: Level
    ) -> Any:
        """With secrets: one of the legal moves, or its text, from what the mover may see."""
        return pick(self.analyse_from_view(view, moves, seconds), level).move

    def analyse_from_view(self, view: Any, moves: Sequence[Any], seconds: float) -> list[Verdict]:
        """With secrets: a verdict on each move, the best first, from what the mover may see."""
        return [Verdict(str(move), None, 0, 0.0) for move in moves]

    def search(self, position: PositionT, seconds: float) -> Search[Any] | TreeSearch[Any]:
        """The search behind `choose` and `analyse`. Override it to add what the game knows."""
        return TreeSearch(position, seconds)

    def least_mistake(self, position: PositionT) -> float:
        """The loss of estimate from which an analysis names a better move."""
        return LEAST_MISTAKE

    def with_engine(self, command: str) -> "Game[PositionT]":
        """This game, thinking with that program. Each move, hint or analysis asks for it anew."""
        return self

    def needs_preparing(self, options: Options) -> bool:
        """True if the computer cannot play with these options until `prepare` has run."""
        return False

    def prepare(self, options: Options, progress: Callable[[float], None] | None = None) -> None:
        """Do slow work once, such as building a table. `progress` is told the share done."""
        return


def _known_to_mover(game: Game, position: Position) -> tuple[object, Sequence[Any]]:
    """The mover's view and legal moves, which are all that the computer gets of the position."""
    require_unfinished(position)
    if game.chances(position):
        raise IllegalMove("There is no move to choose until the dice have been rolled.")
    return game.view_for(position, position.turn), position.moves()


def overrides(game: Game, method: str, base: type = Game) -> bool:
    return getattr(type(game), method) is not getattr(base, method)


def has_chance(game: Game) -> bool:
    return overrides(game, "chances")


def has_secrets(game: Game) -> bool:
    """A position follows from its moves, so a game that hides no move hides nothing."""
    return overrides(game, "move_for")


def is_plain(game: Game) -> bool:
    """Whether it is for two, with no chance and no secrets."""
    return not players_option(game) and not (has_chance(game) or has_secrets(game))


def players_option(game: Game) -> Number | None:
    """None in a game for two, even if it has an option of that name."""
    named = (o for o in game.options if o.name == "players" and isinstance(o, Number))
    option = next(named, None)
    return option if option and len(game.sides) > 2 else None


def table_sizes(game: Game) -> range:
    option = players_option(game)
    return range(option.low, option.high + 1) if option else range(2, 3)


def table_size(game: Game, options: Options) -> int:
    return options.number("players") if players_option(game) else 2


def is_resignation(move: str) -> bool:
    """Whether this canonical text is one of a game's `resignations`."""
    return move.startswith("resign:")


def leaving(side: int) -> str:
    """What is stored among the moves when a side drops out."""
    return f"out:{side + 1}"


def side_leaving(game: Game, text: str) -> int | None:
    found = _LEAVING.fullmatch(text) if len(game.sides) > 2 else None
    return int(found[1]) - 1 if found else None


def advance(game: Game[PositionT], position: PositionT, text: str) -> PositionT:
    """The position after a stored move: a player's, chance's, or a side's leaving."""
    if (side := side_leaving(game, text)) is None:
        return position.play(position.parse(text))
    if position.outcome or side >= len(game.sides) or side in game.sides_out(position):
        raise IllegalMove("That side is not in the game, so it cannot drop out.")
    return game.drop_out(position, side)
