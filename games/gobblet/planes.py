"""Sets of 3x3 positions as planes of bits, on which a move is made in all positions at once.

A plane has a row for each medium layer and a bit in that row for each small layer. The bits are
laid out for speed: a row has a block for each of the 16 views of the board (8 symmetries, with and
without a change of sides), and block v holds view v of the same few layers. Another view of a
plane is then a shuffle of whole blocks. Some layers appear twice, which does no harm.

The move of a large piece is an OR of other planes. The move of a medium piece is an OR of rows,
without the moves that touch a square under a large piece. The move of a small piece is the same on
the transposed plane, masked by the squares that medium pieces cover.
"""

from functools import cache, reduce
from operator import or_
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from turnpost.games.gobblet.layers import (
    LAYERS,
    NUMBERS,
    RULES,
    SYMMETRIES,
    Layer,
    Symmetry,
    layer_moves,
    planes,
    turned,
    upright,
)
from turnpost.games.gobblet.position import full_line

Bits = NDArray[np.uint64]
Numbers = NDArray[np.intp]

_WORD = 64
_SETS_OF_SQUARES = np.arange(1 << len(RULES.squares))
_HAS_LINE = np.array([bool(full_line(RULES, tops)) for tops in _SETS_OF_SQUARES.tolist()])


class _Moves(NamedTuple):
    """The moves within a layer. Layers with more moves come first, so that no round has a gap."""

    #: Round n is the nth move of each layer that has one: where it leads, and its two squares.
    rounds: list[tuple[Numbers, Numbers]]
    #: Where each layer comes in a round.
    places: Numbers


class Planes:
    """The layout of a plane, and the moves on it."""

    def __init__(self) -> None:
        self._own, self._other = np.array(LAYERS).T
        views = np.array(
            [
                [NUMBERS[turned(layer, symmetry)] for layer in layers]
                for layers in (LAYERS, [(other, own) for own, other in LAYERS])
                for symmetry in SYMMETRIES
            ]
        )
        block = _padded(np.unique(views.min(axis=0))).reshape(-1, _WORD)
        #: The layer of each row, and of each bit by word and by place in the word.
        self._rows: Numbers = _padded(np.arange(len(LAYERS)))
        self._bits = views[:, block].reshape(-1, _WORD)
        self.shape = len(self._rows), len(self._bits)
        self._bit_of_layer: Numbers = np.unique(self._bits, return_index=True)[1]
        self._transposed_rows: Numbers = self._bits.T.ravel()
        self._transposed_row_of_layer = np.unique(self._transposed_rows, return_index=True)[1]

        # Each shuffle shows a plane to the other player, turned by one of the symmetries.
        self._shuffles: dict[Symmetry, Numbers] = {}
        for symmetry, view in zip(SYMMETRIES, views[len(SYMMETRIES) :], strict=True):
            blocks = [(views == view[first]).all(axis=1).argmax() for first in views]
            self._shuffles[symmetry] = (view[self._rows, None] * len(views) + blocks).ravel()

        # For each set of squares, the medium layers that leave it uncovered, as a transposed row.
        mediums = (self._own | self._other)[self._rows].reshape(_WORD, -1).T
        self._uncovered = _packed(_SETS_OF_SQUARES[:, None, None] & mediums == 0)
        self._moves = _moves_by_cover()

    def lines(self, large: Layer) -> tuple[Bits, Bits]:
        """The positions in which the mover has a line, and those in which the opponent has."""
        under_large = large[0] | large[1]
        covered = (self._own | self._other)[self._rows] | under_large

        def of(larges: int, pieces: Numbers) -> Bits:
            tops = larges | pieces[self._rows] & ~under_large
            # Many rows look the same from above.
            looks, rows = np.unique(tops * len(_HAS_LINE) + covered, return_inverse=True)
            above, hidden = np.array(divmod(looks, len(_HAS_LINE)), np.int16)[..., None, None]
            smalls = pieces[self._bits].astype(np.int16)
            return _packed(_HAS_LINE.take(above | smalls & ~hidden))[rows]

        return of(large[0], self._own), of(large[1], self._other)

    def reaching(self, large: Layer, goal: Bits) -> Bits:
        """The positions of one plane with a move into `goal`, a set with all of its planes."""
        moves = self._moves[large[0] | large[1]]
        plane, symmetry = _handed_over(large)
        same_larges = self._shuffled(goal[plane], symmetry)
        found = self._by_medium(same_larges, moves)
        found |= _transposed(self._by_small(_transposed(same_larges), moves))
        # A shuffle costs several times more than an OR, so planes that need the same one share it.
        for symmetry, alike in _large_moves(large).items():
            found |= self._shuffled(reduce(or_, (goal[plane] for plane in alike)), symmetry)
        return found

    def numbers(self, digits: list[Bits]) -> NDArray[np.uint8]:
        """A byte for each medium and small layer, from a plane for each binary digit, low first."""
        total = np.zeros((len(LAYERS), self._bits.size), np.uint8)
        for digit in reversed(digits):
            total += total
            octets = digit[: len(LAYERS)].astype("<u8", copy=False).view(np.uint8)
            total |= np.unpackbits(octets, axis=1, bitorder="little")
        return total.take(self._bit_of_layer, axis=1)

    def _shuffled(self, plane: Bits, symmetry: Symmetry) -> Bits:
        shuffle = self._shuffles[symmetry]
        return plane.reshape(len(shuffle), -1).take(shuffle, axis=0).reshape(self.shape)

    def _by_medium(self, goal: Bits, moves: _Moves) -> Bits:
        found = np.zeros_like(goal)
        for afters, _ in moves.rounds:
            found[: len(afters)] |= goal.take(afters, axis=0)
        return found.take(moves.places[self._rows], axis=0)

    def _by_small(self, transposed_goal: Bits, moves: _Moves) -> Bits:
        goal = transposed_goal.take(self._transposed_row_of_layer, axis=0)
        found = np.zeros_like(goal)
        for afters, squares in moves.rounds:
            reached = goal.take(afters, axis=0)
            reached &= self._uncovered.take(squares, axis=0)
            found[: len(afters)] |= reached
        return found.take(moves.places[self._transposed_rows], axis=0)


def next_planes(large: Layer) -> set[int]:
    """The planes that a move from this one can lead to."""
    return {_handed_over(large)[0]}.union(*_large_moves(large).values())


def _handed_over(large: Layer) -> tuple[int, Symmetry]:
    """The plane in which the opponent finds this large layer, and the symmetry that leads there."""
    theirs, symmetry = upright((large[1], large[0]))
    return planes()[theirs], symmetry


@cache
def _large_moves(large: Layer) -> dict[Symmetry, list[int]]:
    """The planes that the moves of a large piece lead to, by the symmetry that each needs."""
    by_symmetry: dict[Symmetry, list[int]] = {}
    for after, _ in layer_moves(large):
        plane, symmetry = _handed_over(after)
        by_symmetry.setdefault(symmetry, []).append(plane)
    return by_symmetry


def _moves_by_cover() -> dict[int, _Moves]:
    """For each set of squares under large pieces, the moves that are left to a smaller size."""
    befores, afters, squares = np.array(
        [
            (number, NUMBERS[after], squares)
            for number, layer in enumerate(LAYERS)
            for after, squares in layer_moves(layer)
        ]
    ).T
    by_cover = {}
    for cover in {own | other for own, other in planes()}:
        legal = np.flatnonzero(squares & cover == 0)
        counts = np.bincount(befores[legal], minlength=len(LAYERS))
        order = np.argsort(-counts, kind="stable")
        firsts = (counts.cumsum() - counts)[order]
        rounds = [legal[firsts[: (counts > n).sum()] + n] for n in range(counts.max())]
        by_cover[cover] = _Moves([(afters[r], squares[r]) for r in rounds], np.argsort(order))
    return by_cover


def _padded(layers: Numbers) -> Numbers:
    """Filled up to whole words with the empty layer, which looks the same in every view."""
    return np.pad(layers, (0, -len(layers) % _WORD), constant_values=NUMBERS[0, 0])


def _packed(flags: NDArray[np.bool_]) -> Bits:
    """The last axis, of 64 flags, as one word."""
    return np.packbits(flags, axis=-1, bitorder="little").view("<u8")[..., 0]


def _transposed(plane: Bits) -> Bits:
    """Bit j of word J of row (i, I) becomes bit i of word I of row (j, J). Spoils `plane`.

    It swaps ever smaller corners of all the 64 by 64 squares at once. Counting rows with i first
    makes each step a few passes over long runs of memory.
    """
    for span in (32, 16, 8, 4, 2, 1):
        halves = plane.reshape(_WORD // (2 * span), 2, -1)
        upper, lower = halves[:, 0], halves[:, 1]
        differing = upper >> span
        differing ^= lower
        differing &= (2**_WORD - 1) // (2**span + 1)  # `span` ones and `span` zeros, in turn.
        lower ^= differing
        differing <<= span
        upper ^= differing
    rows, words = plane.shape
    return plane.reshape(_WORD, -1, words).swapaxes(1, 2).reshape(-1, rows // _WORD)
