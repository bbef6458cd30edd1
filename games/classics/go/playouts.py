"""Random games of Go, and what they tell: who wins, who owns each point, and what is dead.

A second holds few such games on 19 by 19, so there the built-in player is a beginner. The games may
also leave a lone stone alive in a wide territory. Finding the owners takes a fixed number of games,
however little time the computer is given.
"""

import random
from collections import Counter, deque
from collections.abc import Hashable, Iterator
from functools import lru_cache
from itertools import chain

from turnpost.games.classics.go.state import Goban, GoState
from turnpost.games.classics.go.stones import areas, eyes, liberties, placed
from turnpost.games.kit import Bits, Cell, Playout

_OWNERSHIP_GAMES = 24


def playout(state: GoState) -> Playout:
    bits, chance = state.grid.bits, random.Random(random.random())
    last = bits.bit.get(state.last[0], 0) if state.last else 0
    (black, white), made = _played_out(bits, state.stones, state.turn, last, chance)
    lead = black.bit_count() - white.bit_count() - state.komi
    paths: list[set[Hashable]] = [set(zip(bits.cells(stones))) for stones in made]
    return Playout(None if lead == 0 else int(lead < 0), paths)


def dead_stones(state: GoState) -> frozenset[Cell]:
    """The groups whose points go to the other side in most random games."""
    bits, owned = state.grid.bits, ownership(state.grid, state.stones)
    dead = 0
    for side, stones in enumerate(state.stones):
        for group in bits.groups(stones):
            if sum(owned[1 - side][bit] for bit in bits.each(group)) > group.bit_count() / 2:
                dead |= group
    return frozenset(bits.cells(dead))


@lru_cache(maxsize=16)
def ownership(grid: Goban, stones: tuple[int, ...]) -> list[dict[int, float]]:
    """For each side and point, how often it ends as that side's. Every process finds the same."""
    chance, counts = random.Random(0), (Counter[int](), Counter[int]())
    for game in range(_OWNERSHIP_GAMES):
        ends, _ = _played_out(grid.bits, stones, game % 2, 0, chance)
        for count, area in zip(counts, ends, strict=True):
            count.update(grid.bits.each(area))
    return [{bit: count[bit] / _OWNERSHIP_GAMES for bit in grid.bits.cell} for count in counts]


def _played_out(
    bits: Bits, start: tuple[int, ...], turn: int, last: int, chance: random.Random
) -> tuple[tuple[int, int], list[int]]:
    """Both sides' areas at the end, and the points on which each was the first to play."""
    stones, made, ko = list(start), [0, 0], 0
    points = list(bits.each(bits.all & ~start[0] & ~start[1]))
    empty = deque(chance.sample(points, len(points)))
    has_passed = False
    for _ in range(3 * len(bits.cell)):  # Several kos at once could go on for ever.
        own, other = stones[turn], stones[1 - turn]
        for stone in chain(_urgent_points(bits, last, own, other), _in_rotation(empty)):
            if stone != ko and (after := _sensibly_placed(bits, stone, own, other)):
                stones[turn], stones[1 - turn] = after
                made[turn] |= stone & ~made[1 - turn]
                empty.remove(stone)
                for bit in bits.each(taken := other & ~after[1]):
                    empty.insert(chance.randint(0, len(empty)), bit)
                last, has_passed, ko = stone, False, 0 if bits.around(stone) & own else taken
                break
        else:
            if has_passed:
                break
            last, has_passed, ko = 0, True, 0
        turn = 1 - turn
    return areas(bits, *stones), made


def _in_rotation(points: deque[int]) -> Iterator[int]:
    """Each point once. One that is turned down goes to the back, as it seldom fits next time."""
    for _ in range(len(points)):
        yield points[0]
        points.rotate(-1)


def _urgent_points(bits: Bits, last: int, own: int, other: int) -> Iterator[int]:
    """The last liberty of the group that has just moved, and of any own group beside it."""
    for stone in (last, *bits.each(bits.around(last) & own)):
        if liberties(bits, stone, own | other).bit_count() < 2:
            group = bits.flood(stone, own if stone & own else other)
            if (free := liberties(bits, group, own | other)).bit_count() == 1:
                yield free


def _sensibly_placed(bits: Bits, stone: int, own: int, other: int) -> tuple[int, int] | None:
    """Like `placed`, but it fills no eye, and spoils no seki by giving a large group away."""
    beside = bits.around(stone)
    if not beside & ~own and eyes(bits, stone, own, other):
        return None
    after = placed(bits, stone, own, other)
    if after and (beside & ~own & ~other).bit_count() < 2:
        group = bits.flood(stone, after[0])
        if group.bit_count() > 3 and liberties(bits, group, sum(after)).bit_count() < 2:
            return None
    return after
