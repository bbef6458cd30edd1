"""Kalah: sow seeds round the board and into your store, and end with the most."""

from math import inf

from turnpost.games import Number, Options, Outcome
from turnpost.games.classics.sowing import (
    GRID,
    OTHER_ROW,
    OTHER_STORE,
    OWN_ROW,
    OWN_STORE,
    Seeds,
    SowingGame,
    SowingState,
    gathered,
    other_view,
)
from turnpost.games.kit import Path

#: A sowing passes every cell but the other side's store.
_LAP = 13
_USUAL_SEEDS = 4
#: What a seed in one's own row is worth, beside one in the store.
_IN_ROW = 0.25
#: An estimate follows no more than so many extra moves, which bounds its time.
_EXTRA_MOVES = 4


class Kalah(SowingGame):
    name, title = "kalah", "Kalah"
    aliases = ("mancala",)
    summary = "Sow seeds round the board, and end with the most in your store."
    options = (
        Number(
            "seeds",
            default=_USUAL_SEEDS,
            low=3,
            high=6,
            label="Seeds in each pit",
            phrase="{} seeds in each pit",
        ),
    )
    moves_again = True
    showcase = "3 6 2 1 5 3 1"

    def setup(self, options: Options) -> SowingState:
        half = (options.number("seeds"),) * GRID.length + (0,)
        return SowingState(grid=GRID, seeds=half * 2)

    def variant(self, options: Options) -> str:
        seeds = options.number("seeds")
        return "" if seeds == _USUAL_SEEDS else f"{seeds} seeds"

    def paths(self, state: SowingState) -> list[Path]:
        return [(GRID.rounds[state.turn][pit],) for pit in range(GRID.length) if state.seeds[pit]]

    def apply(self, state: SowingState, path: Path) -> SowingState:
        seeds, end, captured = _sown(state.seeds, state.pit(path))
        cells, again = GRID.rounds[state.turn], end == OWN_STORE
        return state.after(
            path,
            turn=state.turn if again else 1 - state.turn,
            seeds=seeds if again else other_view(seeds),
            captured=captured,
            emptied=(cells[end], cells[_opposite(end)]) if captured else (),
        )

    def result(self, state: SowingState) -> Outcome | None:
        return None if any(state.seeds[OWN_ROW]) else self.by_stores(state)

    def effect(self, before: SowingState, after: SowingState) -> str:
        if after.turn == before.turn and not self.result(after):
            return "earning another move"
        return super().effect(before, after)

    def evaluate(self, state: SowingState) -> float:
        lead = _lead_after_turn(state.seeds, _EXTRA_MOVES)
        return lead / (abs(lead) + 8)


def _opposite(pit: int) -> int:
    return 2 * OWN_STORE - pit


def _sown(before: Seeds, pit: int) -> tuple[Seeds, int, int]:
    """The seeds as the sower sees them, where the last one fell, and how many were captured."""
    cells, end, captured = list(before), pit, 0
    cells[pit] = 0
    for _ in range(before[pit]):
        end = (end + 1) % _LAP
        cells[end] += 1
    if end < OWN_STORE and cells[end] == 1 and cells[_opposite(end)]:
        captured = 1 + cells[_opposite(end)]
        cells[OWN_STORE] += captured
        cells[end] = cells[_opposite(end)] = 0
    seeds = tuple(cells)
    goes_on = any(seeds[OWN_ROW]) and any(seeds[OTHER_ROW])
    return seeds if goes_on else gathered(seeds), end, captured


def _lead_after_turn(before: Seeds, extra_moves: int) -> float:
    """The mover's lead after its greediest turn. A count in mid-turn would mislead the search."""
    best = -inf
    for pit in range(GRID.length):
        if before[pit]:
            seeds, end, _ = _sown(before, pit)
            if end == OWN_STORE and extra_moves and any(seeds[OWN_ROW]):
                lead = _lead_after_turn(seeds, extra_moves - 1)
            else:
                in_rows = sum(seeds[OWN_ROW]) - sum(seeds[OTHER_ROW])
                lead = seeds[OWN_STORE] - seeds[OTHER_STORE] + _IN_ROW * in_rows
            best = max(best, lead)
    return best
