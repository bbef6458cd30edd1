"""Solves 3x3 Gobblers backwards from the finished positions, one ply at a time.

This is retrograde analysis on two sets of positions, "lost" and "not won". A position is won in n
plies if some move leads to one that is lost in n - 1. It is lost once no move leads to a position
that is not won. When a ply finds nothing new, all that is still open is a draw.

A plane is skipped if the latest ply changed none of the planes that it leads to. All of the work is
done in memory and on one core, so a solver that is killed leaves nothing behind.
"""

from collections.abc import Callable, Iterator

import numpy as np

from turnpost.games.gobblet.layers import planes
from turnpost.games.gobblet.planes import Bits, Planes, next_planes

#: The binary digits of a distance in plies.
_DIGITS = 5
#: Only the progress bar uses this.
_EXPECTED_PLIES = 28


def solve(progress: Callable[[float], None]) -> Iterator[bytes]:
    """Works out every position, then gives the table's entries plane by plane."""
    solver, ply = _Solver(), 0
    while solver.more_won or solver.more_lost:
        progress(min(ply / _EXPECTED_PLIES, 1))
        ply += 1
        solver.settle(ply)
    return map(solver.entries, range(len(planes())))


class _Solver:
    """What is known so far, for the player to move. Every set has a plane for each large layer."""

    def __init__(self) -> None:
        self._layout, self._larges = Planes(), list(planes())
        self._following = [next_planes(large) for large in self._larges]
        self._lost = np.zeros((len(self._larges), *self._layout.shape), np.uint64)
        self._not_won = np.zeros_like(self._lost)
        self._distance = np.zeros((_DIGITS, *self._lost.shape), np.uint64)
        for plane, large in enumerate(self._larges):
            own_line, opposing_line = self._layout.lines(large)
            # The opponent has just moved, and so wins if both have a line.
            self._lost[plane] = opposing_line
            self._not_won[plane] = ~own_line | opposing_line
        #: The planes in which the latest ply found something.
        self.more_won = self.more_lost = set(range(len(self._larges)))

    def settle(self, ply: int) -> None:
        """Find the wins and losses in exactly `ply`, from the shorter ones."""
        wins, losses = {}, {}
        for plane, large in enumerate(self._larges):
            if self._following[plane] & self.more_lost:
                wins[plane] = self._layout.reaching(large, self._lost)
            if self._following[plane] & self.more_won:
                losses[plane] = ~self._layout.reaching(large, self._not_won)
        self.more_won = self._record(wins, ply, self._not_won)
        self.more_lost = self._record(losses, ply, self._lost)

    def entries(self, plane: int) -> bytes:
        won, distance = ~self._not_won[plane], self._distance[:, plane]
        finished = (won | self._lost[plane]) & ~np.bitwise_or.reduce(distance)
        # Nobody looks up a finished position. As a win in one, the commonest entry, it packs best.
        digits = [won | finished, distance[0] | finished, *distance[1:]]
        return self._layout.numbers(digits).tobytes()

    def _record(self, found: dict[int, Bits], ply: int, known: Bits) -> set[int]:
        """Flip in `known` what was still open, and give the planes in which there was any."""
        changed = set()
        for plane, new in found.items():
            new &= self._not_won[plane] & ~self._lost[plane]
            if new.any():
                changed.add(plane)
                known[plane] ^= new
                for digit in range(ply.bit_length()):
                    if ply >> digit & 1:
                        self._distance[digit, plane] |= new
        return changed
