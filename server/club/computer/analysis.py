"""Analyses: which boards can have one, and how it reads."""

from dataclasses import dataclass
from typing import Any

from turnpost.games import Verdict
from turnpost.games.review import ValuedMove, costliest, losing_move
from turnpost.games.verdicts import LEAST_MISTAKE
from turnpost.server.club.boards import log
from turnpost.server.club.boards.positions import game_of, position_of
from turnpost.server.club.computer import jobs
from turnpost.server.club.members.players import player_at_sender
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.referee.shown import NumberedMove, show_move, show_verdicts, shown_moves
from turnpost.server.store import Board, Player, Status, Task


@dataclass(frozen=True)
class ReviewedMove(ValuedMove):
    number: int
    player: Player | None
    #: The played move and its value as people write them, and the same for a clearly better one.
    shown: NumberedMove
    value: str
    shown_better: NumberedMove | None
    better_value: str


@dataclass(frozen=True)
class Review:
    moves: list[ReviewedMove]
    #: The loser's move that gave most away, if one stands out.
    losing_move: ReviewedMove | None

    @property
    def listed(self) -> list[ReviewedMove]:
        """A move that lists leave out, such as the choice to roll, counts only as a mistake."""
        return [move for move in self.moves if move.shown.is_listed or move.better]

    def at(self, number: int) -> ReviewedMove | None:
        """Return the move of that number, or None for a roll or a move that was no choice."""
        return next((move for move in self.moves if move.number == number), None)

    @property
    def is_exact(self) -> bool:
        return all(move.played.result and move.best.result for move in self.moves)

    @property
    def is_decisive(self) -> bool:
        """True if it is proved that the losing move lost, and that no chance came again."""
        lost = self.losing_move
        if lost is None or lost.played.result != "loss" or not lost.best.result:
            return False
        later = (m for m in self.moves if m.number > lost.number and m.side == lost.side)
        return all(move.best.result == "loss" for move in later)

    @property
    def blame(self) -> str:
        """What to call the losing move, claiming no more than is proved."""
        lost = self.losing_move
        if self.is_decisive:
            return "The move that lost it"
        is_proved = lost and lost.played.result and lost.best.result
        return "The costliest move" if is_proved else "The costliest move, by estimate"


def review_of(tx: Transaction, board: Board) -> Review | None:
    """The board's analysis, if one has been worked out."""
    if board.analysis is None:
        return None
    moves = _reviewed_moves(tx, board, board.analysis)
    if board.winner is None:
        return Review(moves, None)
    if all("number" in step for step in board.analysis):
        return Review(moves, costliest([move for move in moves if move.side != board.winner]))
    return Review(moves, losing_move(moves, 1 - board.winner))


def _reviewed_moves(
    tx: Transaction, board: Board, analysis: list[dict[str, Any]]
) -> list[ReviewedMove]:
    # A game that is judged choice by choice leaves moves out, so its steps carry numbers.
    steps = {
        step.get("number", place): ValuedMove(
            step["side"],
            Verdict(**step["played"]),
            Verdict(**step["best"]),
            least_mistake=step.get("least_mistake", LEAST_MISTAKE),
        )
        for place, step in enumerate(analysis, start=1)
    }
    verdicts = tuple((v, step.side) for step in steps.values() for v in (step.played, step.best))
    values = dict(zip(verdicts, show_verdicts(position_of(board), verdicts), strict=True))
    movers, shown = log.movers(tx, board), shown_moves(position_of(board), seen=board.moves)
    return [
        ReviewedMove(
            step.side,
            step.played,
            step.best,
            number,
            least_mistake=step.least_mistake,
            player=movers[number - 1],
            shown=shown[number - 1],
            value=values[step.played, step.side],
            shown_better=show_move(position_of(board, number - 1), step.best.move)
            if step.better
            else None,
            better_value=values[step.best, step.side],
        )
        for number, step in steps.items()
    ]


def ask_analysis(tx: Transaction, board: Board) -> None:
    if board.status is not Status.FINISHED or not board.moves:
        raise Refusal("Only a finished board on which moves were played can be analysed.")
    game_of(board)  # This refuses if the game is not installed.
    if board.analysis is not None:
        tx.events.append(jobs.AnalysisReady(board))
    elif not jobs.is_under_way(tx, board, Task.ANALYSIS):
        jobs.add(tx, board, Task.ANALYSIS, tx.authenticated or player_at_sender(tx))
