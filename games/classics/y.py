"""Y: join all three sides of a triangle with one chain of stones."""

from collections.abc import Iterable

from turnpost.games import Number, Options, Outcome
from turnpost.games.classics.connecting import filled_at_random, joins
from turnpost.games.kit import Cell, GridGame, Playout, State, Triangle

YState = State[Triangle]


class Y(GridGame[YState]):
    name, title, family = "y", "Y", "Connection"
    summary = "Join all three sides of the triangle with one chain of your stones."
    options = (Number("size", default=17, low=5, high=19, phrase="{} cells along a side"),)
    swaps_by_default = True
    showcase = "-size=9 g6 f6 g5 e8 f7 h4 h7 d7 f8 g4 i4 c8"

    def setup(self, options: Options) -> YState:
        return State(grid=Triangle(options.number("size")))

    def result(self, state: YState) -> Outcome | None:
        side = 1 - state.turn
        if joins(state, state.last[0], state.grid.edges):
            return Outcome(side, f"{self.sides[side]} has joined all three sides")
        return None

    def winning_cells(self, state: YState) -> Iterable[Cell]:
        return state.group(state.last[0])

    def playout(self, state: YState) -> Playout:
        return filled_at_random(state, state.grid.edges)
