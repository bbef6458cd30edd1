"""The Universal Chess Interface, which Stockfish speaks, and Fairy-Stockfish for its variants.

An analysis needs a value for every move, so the engine first looks a few plies ahead from each. It
spends the rest of its time on the best few. The time that it takes to start comes on top. An engine
without the option MultiPV gives a value only to its best move.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from time import perf_counter
from typing import Any

from turnpost.games.engines.program import EngineFault, Program
from turnpost.games.verdicts import Verdict

#: All moves are searched so many plies deep. The rest of the time goes to the best few.
_GLANCE_PLIES, _BEST_FEW = 3, 3
#: So many seconds are kept back for the answer.
_MARGIN = 0.03
_LINE = re.compile(r"(?:\bmultipv (\d+) .*?)?\bscore (cp|mate) (-?\d+)\b.*? pv (\S+)")


class Uci:
    def __init__(self, command: str, estimate_of: Callable[[int], float]) -> None:
        """`estimate_of` turns a lead in hundredths of a pawn into an estimate."""
        self._program, self._estimate_of = Program(command), estimate_of
        self._options = self._program.ask(["uci"], until="uciok")

    def require_variant(self, name: str) -> None:
        """An engine ignores an option that it lacks, and would go on to play chess."""
        if not any("UCI_Variant" in line and name in line.split() for line in self._options):
            raise EngineFault(f"it does not play {name}")
        self.set_option("UCI_Variant", name)

    def set_option(self, name: str, value: object) -> None:
        self._program.ask([f"setoption name {name} value {value}", "isready"], until="readyok")

    def verdicts(self, position: str, moves: Mapping[str, Any], seconds: float) -> list[Verdict]:
        """A verdict on each move, the best first.

        `position` is what follows that word in UCI, and the keys of `moves` are their UCI texts.
        """
        deadline = perf_counter() + seconds - _MARGIN
        found = self._search(position, len(moves), f"depth {_GLANCE_PLIES}", seconds)
        # A search that is stopped within its first plies knows less than the glance did.
        if (left := deadline - perf_counter()) > _MARGIN:
            found = self._search(position, _BEST_FEW, f"movetime {1000 * left:.0f}", left) + found
        ranked: dict[str, Verdict] = {}
        for verdict in found:
            if verdict.move in moves and verdict.move not in ranked:
                # A move that was only glanced at is no better than those that were preferred to it.
                ceiling = next(reversed(ranked.values()), verdict)
                ranked[verdict.move] = min(verdict, ceiling, key=lambda each: each.rank)
        if not ranked:
            raise EngineFault("it gave no legal move")
        worst = next(reversed(ranked.values()))
        unlisted = Verdict("", None, 0, min(worst.estimate, 0.0))
        return [
            replace(ranked.get(key, unlisted), move=str(moves[key])) for key in {**ranked, **moves}
        ]

    def _search(self, position: str, count: int, limit: str, seconds: float) -> list[Verdict]:
        self.set_option("MultiPV", count)
        answer = self._program.ask(
            [f"position {position}", f"go {limit}"], until="bestmove", seconds=seconds
        )
        latest = {int(line[1] or 1): line for line in map(_LINE.search, answer) if line}
        return [self._verdict(*line.groups()[1:]) for _, line in sorted(latest.items())]

    def _verdict(self, unit: str, number: str, move: str) -> Verdict:
        score = int(number)
        if unit == "cp":
            return Verdict(move, None, 0, self._estimate_of(score))
        # A mate is counted in moves of the winner.
        if score > 0:
            return Verdict(move, "win", 2 * score - 1, 1.0)
        return Verdict(move, "loss", -2 * score, -1.0)
