"""Havannah: make a ring, a bridge between two corners, or a fork to three sides."""

import random
from bisect import bisect_left
from collections.abc import Iterable
from functools import cache
from itertools import accumulate

from turnpost.games import Number, Options, Outcome
from turnpost.games.kit import Cell, GridGame, Hexagon, Playout, State

HavannahState = State[Hexagon]


class Havannah(GridGame[HavannahState]):
    name, title, family = "havannah", "Havannah", "Connection"
    summary = "Make a ring, or join two corners, or join three sides."
    options = (
        Number(
            "size",
            default=8,
            low=4,
            high=10,
            label="Cells along a side",
            phrase="{} cells along a side",
        ),
    )
    swaps_by_default = True
    showcase = "-size=5 c3 e5 d2 g5 b4 f7 f3 d6 a1 g7 b2 e4"

    def setup(self, options: Options) -> HavannahState:
        return State(grid=Hexagon(options.number("size")))

    def result(self, state: HavannahState) -> Outcome | None:
        side = 1 - state.turn
        if figure := _figure_in(state.grid, state.grid.bits.of(state.cells_of(side))):
            return Outcome(side, f"{self.sides[side]} has made {figure}")
        return None if state.empty else Outcome(None, "the board is full")

    def winning_cells(self, state: HavannahState) -> Iterable[Cell]:
        return state.group(state.last[0])

    def playout(self, state: HavannahState) -> Playout:
        """A figure that is made stays, so a search by halves finds which side had one first."""
        grid, empty, mover, other = state.grid, state.empty, state.turn, 1 - state.turn
        random.shuffle(empty)
        shares = empty[mover::2], empty[other::2]
        stones = [
            list(accumulate(map(grid.bits.bit.__getitem__, share), initial=start))
            for share, start in zip(shares, grid.bits.by_side(state.board), strict=True)
        ]
        needs = bisect_left(stones[mover], True, key=lambda each: bool(_figure_in(grid, each)))
        winner: int | None = mover if needs < len(stones[mover]) else None
        if _figure_in(grid, stones[other][:needs][-1]):
            winner = other
        return Playout(winner, [set(zip(share[:needs])) for share in shares])


def _figure_in(grid: Hexagon, stones: int) -> str:
    """A winning figure among one side's stones, or nothing."""
    bits, (corners, edges) = grid.bits, _rim_of(grid)
    rim, rest = corners + sum(edges), bits.all & ~stones
    on_rim = stones & rim
    while on_rim & (on_rim - 1):  # A chain needs two of them.
        chain = bits.flood(on_rim & -on_rim, stones)
        on_rim &= ~chain
        if (chain & corners).bit_count() >= 2:
            return "a bridge between two corners"
        if sum(bool(chain & edge) for edge in edges) >= 3:
            return "a fork to three sides"
    surrounds_own = stones & ~rim & ~bits.around(rest)
    return "a ring" if surrounds_own or rest != bits.flood(rest & rim, rest) else ""


@cache
def _rim_of(grid: Hexagon) -> tuple[int, list[int]]:
    return grid.bits.of(grid.corners), [grid.bits.of(edge) for edge in grid.edges]
