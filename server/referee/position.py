"""A position as the server holds it: the text that leads to it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

from turnpost.games import BadOption, Game, GameError, IllegalMove, Outcome, drawing
from turnpost.games.dice import Chances
from turnpost.games.drawing import Viewer
from turnpost.games.interface import has_secrets, overrides
from turnpost.games.naming import names_of, with_names
from turnpost.server.referee import operations
from turnpost.server.referee.calls import GameFault, Lane, ask
from turnpost.server.referee.operations import Refused, Texts
from turnpost.server.referee.runs import takes_runs

ResultT = TypeVar("ResultT")


@dataclass(frozen=True)
class Position:
    """All but `named`, `play` and `for_preview` call the game, and so may raise GameFault."""

    game: Game
    options: Texts
    moves: Texts
    #: A fault of the game is noted against this board.
    board: int | None = None
    #: Drawings show what this viewer may see.
    viewer: Viewer = None
    lane: Lane = Lane.MOVES
    #: Drawings and sentences name each side by its player.
    players: Texts = ()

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
    def routine_move(self) -> str | None:
        return self._state.routine_move

    @property
    def resignations(self) -> Texts:
        return self._state.resignations

    @property
    def out(self) -> frozenset[int]:
        return self._state.out

    @property
    def cannot_win(self) -> frozenset[int]:
        return self._state.cannot_win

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
        return self._call(operations.board_text, self.viewer, teaching, choosing, self.players)

    def score(self) -> str:
        """Empty if the game has no words for it, or fails to give them."""
        with suppress(GameFault):
            if drawing.has_template(self.game, "score.txt"):
                return self._call(operations.score_text, self.viewer, self.players)
        return ""

    @property
    def variant(self) -> str:
        return ask(self.game, operations.variant, self.options, board=self.board)

    @property
    def may_resign_a_game(self) -> bool:
        """Whether this is a match in which one game can be given up by itself."""
        return overrides(self.game, "resignations") and self.is_match

    @property
    def is_match(self) -> bool:
        """False if the game fails to say, so that a player can still resign."""
        with suppress(GameFault):
            return ask(self.game, operations.is_match, self.options, board=self.board)
        return False

    def svg(self, *, picking: bool = False, bare: bool = False, preview: bool = False) -> str:
        return self._call(operations.picture_svg, self.viewer, self.players, picking, bare, preview)

    def draft_svg(self, draft: str, near: int | None = None) -> str:
        """The mover's picture after part of a move, or none. Raises IllegalMove.

        `near` is the side at the bottom, if that is not to be the mover.
        """
        svg: str | Refused = self._call(operations.draft_svg, self.players, draft, near)
        if isinstance(svg, Refused):
            raise IllegalMove(svg.reason)
        return svg

    def verify(self, seeds: Texts) -> None:
        """Raises GameError unless its rolls follow from the seeds."""
        if refused := self._call(operations.verify, seeds):
            raise GameError(refused.reason)

    @property
    def is_roll_due(self) -> bool:
        """Whether every move here is followed by chance, or by the end."""
        return self._call(operations.is_roll_due)

    def seen_as(self, move: str) -> Texts:
        """The move as the public sees it, and then each side. It is empty with no secrets."""
        return self._call(operations.seen_as, move) if has_secrets(self.game) else ()

    def parse(self, text: str) -> str:
        """The canonical text of a legal move. Raises UnreadableMove or IllegalMove."""
        return self._parse(text, as_run=False)[0]

    def parse_run(self, text: str) -> Texts:
        """Like `parse`, for one move or, where the game allows it, a run of them."""
        return self._parse(text, as_run=takes_runs(self.game))

    def _parse(self, text: str, *, as_run: bool) -> Texts:
        run: Texts | Refused = self._call(operations.parse, text, as_run)
        if isinstance(run, Refused):
            raise run.error
        return run

    def follow(self, texts: Texts) -> list[tuple[str, int | None]]:
        """As many of these moves as are legal in turn: each one's canonical text, and its side.

        A move of chance has no side.
        """
        return self._call(operations.follow, texts) if texts else []

    def reveals(self, move: str) -> bool:
        """Whether the move lets anyone learn something of a secret."""
        return overrides(self.game, "revealed_by") and self._call(operations.reveals, move)

    def legal_among(self, texts: Texts) -> dict[str, str | None]:
        """Map each text in the notation to its canonical move or run, or to None if illegal."""
        return self._call(operations.legal_among, texts)

    def legal_moves(self) -> Texts:
        return self._call(operations.legal_moves)

    def named(self, text: str) -> str:
        """One of the game's sentences, with the players in place of their sides."""
        return with_names(text, names_of(self.game.sides, self.players))

    def play(self, *moves: str) -> "Position":
        return replace(self, moves=self.moves + moves)

    def for_preview(self) -> "Position":
        return replace(self, lane=Lane.PREVIEWS)

    def check(self) -> None:
        """Raises GameFault unless the game can judge, draw and rate this position.

        Its drawing is the one that the mover's mail will need.
        """
        _ = self.outcome, self.drawn(teaching=False, choosing=True), self.variant

    @cached_property
    def _state(self) -> operations.State:
        return self._call(operations.state)

    def _call(self, operation: Callable[..., ResultT], *more: object) -> ResultT:
        arguments = (self.options, self.moves, *more)
        return ask(
            self.game, operation, *arguments, board=self.board, moves=self.moves, lane=self.lane
        )


def canonical_options(game: Game, words: Texts) -> Texts:
    """Raises BadOption."""
    options: Texts | Refused = ask(game, operations.canonical_options, words)
    if isinstance(options, Refused):
        raise BadOption(options.reason)
    return options


def move_in_words(game: Game, move: str, player: str, players: Texts = ()) -> str:
    """Empty if the game has no sentence of its own for it, or fails to give one."""
    with suppress(GameFault):
        if drawing.has_template(game, "move.txt"):
            return ask(game, drawing.move_text, move, player, players)
    return ""
