"""A position as the server holds it: the text that leads to it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

from turnpost.games import BadOption, Game, GameError, IllegalMove, Outcome, UnreadableMove, drawing
from turnpost.games.dice import Chances
from turnpost.games.drawing import Viewer
from turnpost.games.interface import has_secrets, overrides
from turnpost.server.referee import questions
from turnpost.server.referee.calls import GameFault, ask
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
    #: Whom it is drawn for.
    viewer: Viewer = None

    @property
    def turn(self) -> int | None:
        """None while chance is to move, and after the end."""
        return self._state.turn

    @property
    def chances(self) -> Chances:
        return self._state.chances

    @property
    def rolls_for(self) -> int | None:
        return self._state.rolls_for

    @property
    def forced_move(self) -> str | None:
        """What the server plays: the only move, or one for a side that has left."""
        return self._state.forced_move

    @property
    def out(self) -> frozenset[int]:
        return self._state.out

    @property
    def outcome(self) -> Outcome | None:
        return self._state.outcome

    @property
    def example_move(self) -> str:
        return self._state.example

    @property
    def drawing(self) -> str:
        return self.drawn(teaching=True, choosing=True)

    def drawn(self, *, teaching: bool, choosing: bool) -> str:
        return self._ask(questions.board_text, self.viewer, teaching, choosing)

    @property
    def variant(self) -> str:
        return ask(self.game, questions.variant, self.options, board=self.board)

    @property
    def is_match(self) -> bool:
        """False if the game fails to say, so that a player can still resign."""
        with suppress(GameFault):
            return ask(self.game, questions.is_match, self.options, board=self.board)
        return False

    def svg(self, *, picking: bool = False, bare: bool = False, preview: bool = False) -> str:
        return self._ask(questions.picture_svg, self.viewer, picking, bare, preview)

    def draft_svg(self, draft: str) -> str:
        """The mover's picture after part of a move. Raises IllegalMove."""
        svg: str | Refused = self._ask(questions.draft_svg, draft)
        if isinstance(svg, Refused):
            raise IllegalMove(svg.reason)
        return svg

    def verify(self, seed: str) -> None:
        """Raises GameError unless its rolls follow from the seed."""
        if refused := self._ask(questions.verify, seed):
            raise GameError(refused.reason)

    @property
    def is_roll_due(self) -> bool:
        """Whether every move here is followed by chance, or by the end."""
        return self._ask(questions.is_roll_due)

    def seen_as(self, move: str) -> Words:
        """For the public, and then for each side. Empty in a game with no secrets."""
        return self._ask(questions.seen_as, move) if has_secrets(self.game) else ()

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

    @cached_property
    def _state(self) -> questions.State:
        return self._ask(questions.state)

    def _ask(self, question: Callable[..., AnswerT], *more: object) -> AnswerT:
        where = (self.options, self.moves)
        return ask(self.game, question, *where, *more, board=self.board, moves=self.moves)


def canonical_options(game: Game, words: Words) -> Words:
    """Raises BadOption."""
    options: Words | Refused = ask(game, questions.canonical_options, words)
    if isinstance(options, Refused):
        raise BadOption(options.reason)
    return options


def record_file(game: Game, record: str) -> tuple[str, str] | None:
    """A suffix and a text, if the game has a format of its own."""
    return ask(game, questions.record_file, record) if overrides(game, "record_file") else None


def move_in_words(game: Game, move: str, player: str) -> str:
    """Empty if the game has no sentence of its own for it, or fails to give one."""
    with suppress(GameFault):
        if drawing.has_template(game, "move.txt"):
            return ask(game, drawing.move_text, move, player)
    return ""
