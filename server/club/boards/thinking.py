"""A line that someone tries out ahead of a board, and what of it could be queued.

Nothing here changes the board, and nothing reads its seed: whoever thinks chooses each roll.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from turnpost.games import GameError
from turnpost.games.interface import has_secrets
from turnpost.server.club.boards.line_reader import MOST_MOVES
from turnpost.server.club.boards.positions import game_of
from turnpost.server.club.boards.queue import Line, Move
from turnpost.server.club.boards.seats import set_aside_reason
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.referee import Lane, Position, runs
from turnpost.server.store import Board, Seat

#: The moves and rolls of all sides. An address that holds so many still passes a proxy.
LONGEST = 100
TOO_LONG = f"A line here can have {LONGEST} moves. Step back to try another way."


class TriedMove(NamedTuple):
    text: str
    #: None for a roll.
    side: int | None


@dataclass(frozen=True)
class Thought:
    board: Board
    #: So many of the board's own moves come before the line. With no line, they all do.
    start: int
    steps: tuple[TriedMove, ...] = ()

    @cached_property
    def moves(self) -> tuple[str, ...]:
        """From the start of the game."""
        return self.board.moves[: self.start] + tuple(step.text for step in self.steps)

    @property
    def is_ahead(self) -> bool:
        """Whether it starts at the board as it is now."""
        return self.start == len(self.board.moves)

    def position(self, after: int) -> Position:
        """It names no board, so that a fault in a line cannot set the real one aside."""
        game = game_of(self.board)
        return Position(game, self.board.options, self.moves[:after], lane=Lane.PREVIEWS)


def thought_of(board: Board, start: int, texts: Sequence[str] = ()) -> Thought:
    """The line as far as it is legal, less those of its moves that the board has made too."""
    if has_secrets(game_of(board)):
        raise Refusal("This game has secrets, so it has no board to think on.")
    if board.set_aside_at:
        raise Refusal(set_aside_reason(board))
    if len(texts) > LONGEST:
        raise Refusal(TOO_LONG)
    steps = [
        TriedMove(*step) for step in Thought(board, start).position(start).follow(tuple(texts))
    ]
    while steps and board.moves[start : start + 1] == (steps[0].text,):
        start, steps = start + 1, steps[1:]
    return Thought(board, start if steps else len(board.moves), tuple(steps))


def with_move(thought: Thought, at: int, text: str) -> tuple[Thought, int]:
    """The thought with this move or run after `at` moves, and how many moves lead to its result.

    Forced moves follow by themselves. If the line went on in this way already, its rest is kept.
    """
    position = thought.position(at)
    try:
        run = (position.parse(text),) if position.chances else position.parse_run(text)
    except GameError as error:
        raise Refusal(str(error)) from None
    position, start = position.play(*run), min(at, thought.start)
    while len(position.moves) < start + LONGEST and position.forced_move:
        position = position.play(position.forced_move)
    count = len(position.moves)
    if thought.moves[:count] != position.moves:
        thought = thought_of(thought.board, start, position.moves[start:])
    return thought, count


@dataclass(frozen=True)
class Saving:
    """What saving a thought would do. It holds the first of the thought's moves, or all."""

    #: On the player's own turn, these would be played for real.
    played: tuple[str, ...] = ()
    queued: Line = ()
    #: Why the rest is left out: "roll", "length", "unanswered", or "turns" if no queue can hold it.
    cut_by: str = ""


def saving_of(thought: Thought, seat: Seat) -> Saving:
    board = thought.board
    if not (thought.is_ahead and board.to_move) or seat.is_out:
        return Saving()
    steps = takewhile(lambda step: step.side is not None, thought.steps)
    line = tuple(Move(step.text, is_own=step.side == seat.side) for step in steps)
    cut_by = "roll" if len(line) < len(thought.steps) else ""
    own_turn = tuple(move.text for move in takewhile(lambda move: move.is_own, line))
    saving = Saving(played=own_turn if runs.takes_runs(game_of(board)) else own_turn[:1])
    line = line[len(saving.played) :]
    if line and (line[0].is_own or board.players.count(seat.player) > 1):
        return replace(saving, cut_by="turns")
    if len(line) > MOST_MOVES:
        line, cut_by = line[:MOST_MOVES], "length"
    while line and not line[-1].is_own:
        line, cut_by = line[:-1], cut_by or "unanswered"
    return replace(saving, queued=line, cut_by=cut_by)
