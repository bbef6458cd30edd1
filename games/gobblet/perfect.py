"""Exact verdicts for a game of 3x3 Gobblers: the table's, put right for threefold repetition.

Perfect play is the shortest win, or else a draw, or else the longest loss. The weaker levels read
the same verdicts, through `games/levels.py`.

The table knows nothing of a game's past, but a winner never needs to see a position twice. So all
that the past changes is that a position which has already come up twice is now a draw, which can
only delay a win or undo it. Where a winning line might run into such a position, it is played out
until it is clear of them all.
"""

import random
import time
from dataclasses import replace

from turnpost.games.gobblet.position import GobbletPosition, Layers
from turnpost.games.gobblet.table import END, Table
from turnpost.games.verdicts import Verdict, best_first

#: A position without its past: the pieces, and whose turn it is.
_Board = tuple[Layers, int]


def verdicts(
    table: Table, position: GobbletPosition, seconds: float, *, only_best: bool = False
) -> list[Verdict]:
    """The best first. A move that repetition leaves in doubt after `seconds` gets an estimate.

    With `only_best`, so does one that cannot turn out better than a move that is already sure.
    """
    deadline = time.perf_counter() + seconds
    lines = _Lines(table, position)
    boards = {str(move): lines.meet(position.play(move)) for move in position.moves()}
    doubtful = list(boards)
    random.shuffle(doubtful)
    best_sure = END  # Like the scores of these boards, it is the opponent's: lower is better.
    while doubtful and time.perf_counter() < deadline:
        move = min(doubtful, key=lambda move: lines.scores[boards[move]])
        score = lines.scores[boards[move]]
        if only_best and best_sure <= min(score, 0):
            break
        if loose_ends := lines.loose_ends(boards[move]):
            lines.play_out(loose_ends, deadline)
        else:
            doubtful.remove(move)
            best_sure = min(best_sure, score)
    doubtful = [move for move in doubtful if lines.loose_ends(boards[move])]
    return best_first(
        _verdict(move, _a_ply_earlier(lines.scores[board]), is_proved=move not in doubtful)
        for move, board in boards.items()
    )


class _Lines:
    """The boards met so far. One that is not played out has the table's score."""

    def __init__(self, table: Table, position: GobbletPosition) -> None:
        self._table = table
        past = [
            (layers, (position.turn + age) % 2)
            for age, layers in enumerate((position.layers, *position.earlier))
        ]
        seen_twice = {board for board in past if past.count(board) > 1}
        self.scores = dict.fromkeys(seen_twice, 0)
        #: The boards that the table calls won or lost, but that now draw; with the table's scores.
        self._spoilt = {board: score for board in seen_twice if (score := table.score(*board))}
        self._unsure: dict[_Board, GobbletPosition] = {}
        self._next: dict[_Board, list[_Board]] = {}

    def meet(self, position: GobbletPosition) -> _Board:
        board = position.layers, position.turn
        if board not in self.scores:
            if position.outcome:
                self.scores[board] = END if position.outcome.winner == position.turn else -END
            else:
                self.scores[board] = self._table.score(*board)
                if self._may_be_spoilt(board):
                    self._unsure[board] = replace(position, earlier=())
        return board

    def loose_ends(self, start: _Board) -> list[_Board]:
        """The unsure boards on which the score of `start` rests."""
        ends, waiting, seen = [], [start], set()
        while waiting:
            if (board := waiting.pop()) in seen or not self.scores[board]:
                continue
            seen.add(board)
            if board in self._unsure:
                ends.append(board)
            elif following := self._next.get(board):
                # A loss rests on every reply, but a win on one move: if possible, a sure one.
                if self.scores[board] < 0:
                    waiting += following
                else:
                    waiting.append(min(following, key=self._preference))
        return ends

    def play_out(self, boards: list[_Board], deadline: float) -> None:
        for board in boards:
            position = self._unsure.pop(board)
            self._next[board] = [self.meet(position.play(move)) for move in position.moves()]
            if time.perf_counter() > deadline:
                break
        self._rescore()

    def _preference(self, board: _Board) -> tuple[int, bool]:
        return self.scores[board], board in self._unsure

    def _rescore(self) -> None:
        """Starting from draws, so that going round in a circle proves no win."""
        scores, has_changed = self.scores, True
        scores.update(dict.fromkeys(self._next, 0))
        while has_changed:
            has_changed = False
            for board, following in reversed(self._next.items()):
                score = _a_ply_earlier(min(map(scores.__getitem__, following)))
                has_changed |= score != scores[board]
                scores[board] = score

    def _may_be_spoilt(self, board: _Board) -> bool:
        """True if the table's win, for either side, has time to pass through a spoilt board."""
        score = self.scores[board]
        for spoilt, its_score in self._spoilt.items():
            same_winner = score * its_score * (1 if board[1] == spoilt[1] else -1) > 0
            if same_winner and _can_reach(board, spoilt, plies=abs(its_score) - abs(score)):
                return True
        return False


def _can_reach(start: _Board, goal: _Board, plies: int) -> bool:
    """False if there are more pieces to shift than moves to do it, or a piece has been placed."""
    (layers, turn), (goal_layers, _) = start, goal
    for side, moves in (turn, (plies + 1) // 2), (1 - turn, plies // 2):
        for here, there in zip(layers[side], goal_layers[side], strict=True):
            moves -= (here & ~there).bit_count()
            if moves < 0 or here.bit_count() != there.bit_count():
                return False
    return True


def _a_ply_earlier(score: int) -> int:
    """The score for the player who has just moved."""
    return -score + (score > 0) - (score < 0)


def _verdict(move: str, score: int, *, is_proved: bool) -> Verdict:
    if not score:
        return Verdict(move, "draw", 0, 0.0)
    sign = 1.0 if score > 0 else -1.0
    if not is_proved:
        return Verdict(move, None, 0, sign / 2)  # The table's result, or else a draw.
    return Verdict(move, "win" if score > 0 else "loss", END - abs(score), sign)
