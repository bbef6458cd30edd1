"""A position as the server holds it: the text that leads to it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeVar

from turnpost.games import BadOption, Game, IllegalMove, Outcome, UnreadableMove
from turnpost.server.referee import questions
from turnpost.server.referee.calls import ask
from turnpost.server.referee.questions import Refused, Words

AnswerT = TypeVar("AnswerT")


@dataclass(frozen=True)
class Position:
    """Each member but `play` asks the game, and so may raise GameFault."""

    game: Game
    options: Words
    moves: Words
    #: The board that a fault is laid to.
    board: int | None = None

    @property
    def turn(self) -> int:
        return self._ask(questions.state).turn

    @property
    def outcome(self) -> Outcome | None:
        return self._ask(questions.state).outcome

    @property
    def example_move(self) -> str:
        return self._ask(questions.state).example

    @property
    def drawing(self) -> str:
        return self.drawn(teaching=True, choosing=True)

    def drawn(self, *, teaching: bool, choosing: bool) -> str:
        return self._ask(questions.board_text, teaching, choosing)

    @property
    def variant(self) -> str:
        return ask(self.game, questions.variant, self.options, board=self.board)

    def svg(self, *, picking: bool = False, bare: bool = False, preview: bool = False) -> str:
        return self._ask(questions.picture_svg, picking, bare, preview)

    def parse(self, text: str) -> str:
        """The canonical text of a legal move. Raises UnreadableMove or IllegalMove."""
        move: str | Refused = self._ask(questions.parse, text)
        if isinstance(move, Refused):
            raise (UnreadableMove if move.is_unreadable else IllegalMove)(move.reason)
        return move

    def legal_among(self, texts: Words) -> dict[str, str | None]:
        """Those in the notation: each with its canonical text, or None if it is not legal."""
        return self._ask(questions.legal_among, texts)

    def play(self, move: str) -> "Position":
        return replace(self, moves=(*self.moves, move))

    def check(self) -> None:
        """Raises GameFault unless the game can judge, draw and rate this position."""
        _ = self.outcome, self.drawn(teaching=False, choosing=True), self.variant

    def _ask(self, question: Callable[..., AnswerT], *more: object) -> AnswerT:
        where = (self.options, self.moves)
        return ask(self.game, question, *where, *more, board=self.board, moves=self.moves)


def canonical_options(game: Game, words: Words) -> Words:
    """Raises BadOption."""
    options: Words | Refused = ask(game, questions.canonical_options, words)
    if isinstance(options, Refused):
        raise BadOption(options.reason)
    return options
