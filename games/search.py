"""Alpha-beta with iterative deepening, for any game. It tells what it proved from what it guessed.

It remembers positions in a transposition table, and tries first the moves that have cut the search
short before (the history heuristic). When its time is up, it answers with the best that it has.

A score is for the side to move: an estimate between -1 and 1, or _WIN less the plies from the root
to a win, or the negative of that for a loss. With each score goes whether it rests on a guess,
which is how a proved draw differs from an even estimate. So a bad evaluation never spoils a proof.
"""

import random
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from math import inf
from time import perf_counter
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from turnpost.games.errors import IllegalMove
from turnpost.games.verdicts import Verdict, best_first

if TYPE_CHECKING:
    from turnpost.games.interface import Position

PositionT = TypeVar("PositionT", bound="Position")

_WIN = 10_000
#: An estimate never reads as a certainty.
SUREST = 0.95
#: This stays well inside Python's limit on recursion.
_DEEPEST = 200
#: This bounds the memory of a long search.
_MOST_REMEMBERED = 1_000_000


class _OutOfTime(Exception):
    pass


@dataclass
class _Line(Generic[PositionT]):
    """A move at the root, and the latest word on it."""

    move: Any
    after: PositionT
    score: float = 0
    is_proved: bool = False

    def verdict(self) -> Verdict:
        text, plies = str(self.move), _WIN - int(abs(self.score))
        if self.score > 1:
            return Verdict(text, "win", plies, 1.0)
        if self.score < -1:
            return Verdict(text, "loss", plies, -1.0)
        if self.is_proved:
            return Verdict(text, "draw", 0, 0.0)
        return Verdict(text, None, 0, self.score)


def require_unfinished(position: "Position") -> None:
    if position.outcome:
        raise IllegalMove(f"The game is over: {position.outcome.reason}.")


class Search(Generic[PositionT]):
    """One search of one position, for `seconds` from now. Ask it for `best_move` or `verdicts`.

    `evaluate` guesses an unfinished position's worth for the side to move, from -1 to 1.
    `key` must be equal only for positions with the same side to move and the same future.
    `promising` may name the few moves that are worth searching. Then no proof rests on the others.
    """

    def __init__(
        self,
        position: PositionT,
        seconds: float,
        *,
        evaluate: Callable[[PositionT], float] | None = None,
        key: Callable[[PositionT], Hashable] | None = None,
        promising: Callable[[PositionT], Sequence[Any] | None] = lambda position: None,
    ) -> None:
        require_unfinished(position)
        self._deadline = perf_counter() + seconds
        self._evaluate, self._key, self._promising = evaluate, key, promising
        self._table: dict[Hashable, tuple[float, float, float, Any]] = {}
        self._cutoffs: Counter[Any] = Counter()
        self._turn = position.turn
        self._lines = [_Line(move, position.play(move)) for move in position.moves()]
        # However short the time, a win in one is seen.
        for line in self._lines:
            if outcome := line.after.outcome:
                line.score, line.is_proved = _final(outcome.winner, self._turn, 1), True
        self._others: list[_Line[PositionT]] = []
        if few := set(promising(position) or ()):
            self._others = [x for x in self._lines if not (x.move in few or x.is_proved)]
            self._lines = [x for x in self._lines if x.move in few or x.is_proved]

    def best_move(self) -> Any:
        """The best move, at random among equals. It sees deeper than `verdicts` can."""
        lines = self._lines
        random.shuffle(lines)
        lines.sort(key=lambda line: -line.score)
        with suppress(_OutOfTime):
            for depth in range(_DEEPEST):
                if len(lines) == 1 or lines[0].score >= _WIN - depth - 1:
                    break
                best, is_proved = -inf, True
                for line in lines.copy():
                    self._weigh(line, depth, best)
                    is_proved &= line.is_proved
                    if line.score > best:
                        best = line.score
                        lines.remove(line)
                        lines.insert(0, line)
                if is_proved:
                    break
        # Time may have run out just after the favourite was refuted.
        return next((line for line in lines if line.score >= -1), lines[0]).move

    def verdicts(self) -> list[Verdict]:
        """A verdict on every legal move, the best first."""
        lines = self._lines
        settled: list[Verdict] = []
        with suppress(_OutOfTime):
            for depth in range(_DEEPEST):
                for line in random.sample(lines, len(lines)):
                    if not line.is_proved:
                        self._weigh(line, depth, -inf)
                settled = [line.verdict() for line in lines]
                if all(line.is_proved for line in lines):
                    break
        # Estimates compare only at equal depths, so a later, unfinished round adds only proofs.
        latest = [line.verdict() for line in lines]
        both = zip(latest, settled or latest, strict=True)
        verdicts = [new if new.result else old for new, old in both]
        # The moves that were left out rank below all others but those that are proved to lose.
        lowest = min([0, *(verdict.estimate for verdict in verdicts if not verdict.result)])
        others = (Verdict(str(line.move), None, 0, lowest) for line in self._others)
        return best_first([*verdicts, *others])

    def _weigh(self, line: _Line[PositionT], depth: int, alpha: float) -> None:
        line.score, line.is_proved = self._score_for(self._turn, line.after, depth, 1, alpha, inf)
        # Every shorter line has been tried, so this distance is final.
        line.is_proved |= abs(line.score) >= _WIN - depth - 1

    def _score_for(
        self, side: int, position: PositionT, depth: int, ply: int, alpha: float, beta: float
    ) -> tuple[float, bool]:
        """The score for `side`, or a bound beyond the window; and whether it rests on no guess."""
        if perf_counter() > self._deadline:
            raise _OutOfTime
        if outcome := position.outcome:
            return _final(outcome.winner, side, ply), True
        if position.turn == side:
            return self._score(position, depth, ply, alpha, beta)
        score, is_proved = self._score(position, depth, ply, -beta, -alpha)
        return -score, is_proved

    def _score(
        self, position: PositionT, depth: int, ply: int, alpha: float, beta: float
    ) -> tuple[float, bool]:
        if not depth:
            guess = self._evaluate(position) if self._evaluate else 0.0
            return max(-SUREST, min(guess, SUREST)), False
        if beta <= ply + 1 - _WIN or alpha >= _WIN - ply - 1:
            return (alpha if alpha > 1 else beta), True  # Nothing here can end sooner.

        key = self._key(position) if self._key else None
        first = None
        if known := self._table.get(key):
            known_depth, low, high, first = known
            low, high = _shifted(low, -ply), _shifted(high, -ply)
            if known_depth >= depth and (low >= beta or high <= alpha or low == high):
                return (low if low >= beta else high), known_depth == inf
            if low >= beta and low > 1:
                return low, True
            if high <= alpha and high < -1:
                return high, True

        cutoffs, side = self._cutoffs, position.turn
        few = self._promising(position)
        moves = sorted(
            few or position.moves(), key=lambda m: -inf if m == first else -cutoffs[side, m]
        )
        best, is_proved = -inf, True
        for move in moves:
            score, is_sure = self._score_for(
                side, position.play(move), depth - 1, ply + 1, max(alpha, best), beta
            )
            is_proved &= is_sure
            if score > best:
                best, first = score, move
                if best >= min(beta, _WIN - ply - 1):  # Nothing beats a win at once.
                    cutoffs[side, move] += depth * depth
                    is_proved = is_sure
                    break
        if few and best < beta and best <= 1:
            # A move that was left out may do better, so a loss is only a guess. Later is better.
            best, is_proved = (best if best >= -1 else -SUREST - 0.04 / ply), False

        if key is not None:
            if len(self._table) >= _MOST_REMEMBERED:
                self._table.clear()
            kept = _shifted(best, ply)
            low, high = (kept if best > alpha else -inf), (kept if best < beta else inf)
            self._table[key] = (inf if is_proved else depth, low, high, first)
        return best, is_proved


def _final(winner: int | None, side: int, ply: int) -> float:
    if winner is None:
        return 0
    return _WIN - ply if winner == side else ply - _WIN


def _shifted(score: float, plies: int) -> float:
    """The same score, with a win or a loss counted from `plies` further down."""
    if abs(score) <= 1:
        return score
    return score + plies if score > 0 else score - plies
