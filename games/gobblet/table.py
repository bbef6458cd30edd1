"""The solution of 3x3 Gobblers as the bytes of a file: how they are packed, and looked up.

The file has four parts, in this order:

1. The line in _FORMAT.
2. The SHA-256 of all that follows it, in 32 bytes.
3. An index of 38,983 little-endian 32-bit offsets, counted from the start of the index. They say
   where each block starts, and where the last one ends.
4. The blocks, 178 for each plane. A block is a zlib stream of 8 rows of 1,423 entries, except that
   the last block of a plane has 7 rows.

A plane belongs to a large layer, a row to a medium layer and an entry to a small layer, and each
comes in the ascending order of the layers. Only an upright large layer has a plane.

An entry is one byte: twice the plies to the end, plus 1 if the player to move wins. A draw is 0.
A finished position is never looked up, so its entry means nothing.
"""

import hashlib
import struct
import zlib
from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate

from turnpost.games.gobblet.layers import LAYERS, NUMBERS, planes, turned, upright
from turnpost.games.gobblet.position import Layers

#: A score is for the player to move: 0 for a draw, END less the plies to a win, or the negative
#: of that for a loss.
END = 1000

#: Raise the number whenever the bytes change their meaning.
_FORMAT = b"Turnpost Gobblers 2\n"
_BODY_START = len(_FORMAT) + hashlib.sha256().digest_size
#: Larger blocks pack a little better, but a look-up unpacks a whole one.
_BLOCK_ROWS = 8
_BLOCKS_A_PLANE = -(-len(LAYERS) // _BLOCK_ROWS)
_BLOCKS_KEPT = 1024
_EFFORT = 5


class Table:
    """The value of every position, with no regard to repetition."""

    def __init__(self, data: bytes) -> None:
        """`data` must be sound."""
        self._body = memoryview(data)[_BODY_START:]
        self._block = lru_cache(_BLOCKS_KEPT)(self._unpack)

    def score(self, layers: Layers, turn: int) -> int:
        """The score of an unfinished position."""
        small, medium, large = zip(layers[turn], layers[1 - turn], strict=True)
        large, symmetry = upright(large)
        block, row = divmod(NUMBERS[turned(medium, symmetry)], _BLOCK_ROWS)
        entries = self._block(planes()[large] * _BLOCKS_A_PLANE + block)
        plies, is_won = divmod(entries[row * len(LAYERS) + NUMBERS[turned(small, symmetry)]], 2)
        if not plies:
            return 0
        return END - plies if is_won else plies - END

    def _unpack(self, block: int) -> bytes:
        start, end = struct.unpack_from("<2I", self._body, 4 * block)
        return zlib.decompress(self._body[start:end])


def is_sound(data: bytes) -> bool:
    """True if `data` is a whole, unharmed table in this format."""
    return data[:_BODY_START] == _header(memoryview(data)[_BODY_START:])


def pack(entries_by_plane: Iterable[bytes]) -> bytes:
    size = _BLOCK_ROWS * len(LAYERS)
    blocks = [
        zlib.compress(entries[start : start + size], _EFFORT)
        for entries in entries_by_plane
        for start in range(0, len(entries), size)
    ]
    index = struct.Struct(f"<{len(blocks) + 1}I")
    body = index.pack(*accumulate(map(len, blocks), initial=index.size)) + b"".join(blocks)
    return _header(body) + body


def _header(body: bytes | memoryview) -> bytes:
    return _FORMAT + hashlib.sha256(body).digest()
