"""What a game is: positions that never change, and a class that starts and describes them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, Protocol, Self

from typing_extensions import TypeVar

from turnpost.games.levels import pick
from turnpost.games.options import Option, Options, read_options
from turnpost.games.search import Search
from turnpost.games.verdicts import Level, Verdict

MoveT = TypeVar("MoveT", default=Any)


@dataclass(frozen=True)
class Outcome:
    """How a game ended. `winner` is 0, 1, or None for a draw.

    `reason` is a clause that names sides, not players: "Blue has three in the top row".
    """

    winner: int | None
    reason: str


class Position(Protocol[MoveT]):
    """One moment of a game. Moves are hashable, and `str(move)` is their canonical text."""

    @property
    def turn(self) -> int:
        """0 if the first player is to move, 1 if the second is."""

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
    #: What the first and the second player are called on the board.
    sides: tuple[str, str]
    #: The folder with `board.txt` and `help.txt`.
    templates: Path
    aliases: tuple[str, ...] = ()
    options: tuple[Option, ...] = ()
    #: True if the same text names another move once the opponent has moved.
    renumbers_moves: bool = False

    @abstractmethod
    def start(self, options: Options) -> PositionT:
        """The position before the first move."""

    def view(self, position: PositionT) -> object:
        """Plain data for the templates, which know it as `view`."""
        return position

    def variant(self, options: Options) -> str:
        """A short label for options that make another game of it, with ratings of its own."""
        return ""

    def parse_options(self, words: Iterable[str]) -> Options:
        return read_options(self.options, words)

    def replay(self, options: Iterable[str], moves: Iterable[str]) -> PositionT:
        """The position that options and moves, both as text, lead to."""
        position = self.start(self.parse_options(options))
        for text in moves:
            position = position.play(position.parse(text))
        return position

    def choose(self, position: PositionT, seconds: float = 1.0, level: Level = Level.STRONG) -> Any:
        """The computer's move, within `seconds`. IllegalMove if the game is over."""
        if level is Level.STRONG:
            return self.search(position, seconds).best_move()
        return position.parse(pick(self.analyse(position, seconds), level).move)

    def analyse(self, position: PositionT, seconds: float = 1.0) -> list[Verdict]:
        """A verdict on every legal move, the best first. IllegalMove if the game is over."""
        return self.search(position, seconds).verdicts()

    def search(self, position: PositionT, seconds: float) -> Search[Any]:
        """The search behind `choose` and `analyse`. Override it to add an evaluation or a key."""
        return Search(position, seconds)

    def needs_preparing(self, options: Options) -> bool:
        """True if the computer cannot play with these options until `prepare` has run."""
        return False

    def prepare(self, options: Options, progress: Callable[[float], None] | None = None) -> None:
        """Do slow work once, such as building a table. `progress` is told the share done."""
        return
