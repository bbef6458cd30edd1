"""What the search needs to know about 4x4 Gobblet: a position's worth, and when two are alike.

This size is not solved. The evaluation counts each side's top pieces in every line, and discounts a
line that holds a large opposing piece. It values large and medium pieces in play, and opposing
pieces that are held down. It also sees a line of three that the mover can complete.
"""

from collections.abc import Hashable
from functools import lru_cache

from turnpost.games.gobblet.position import GobbletPosition
from turnpost.games.gobblet.rules import RULES_BY_WIDTH

_LINES = tuple(line.squares for line in RULES_BY_WIDTH[4].lines)
#: A line's worth by the number of its owner's top pieces.
_LINE_WORTH = (0.0, 0.01, 0.04, 0.12)
#: What is left of that while a large opposing piece, which nothing can cover, stands in the line.
_BLOCKED = 0.3
#: For each top piece of the two larger sizes, which are hard to cover, and each piece held down.
_LARGE, _MEDIUM, _CAPTIVE = 0.04, 0.02, 0.02
#: The worth of a win that seems to be one move away.
_ABOUT_TO_WIN = 0.9


def evaluate(position: GobbletPosition) -> float:
    """A guess at an unfinished position's worth for the side to move, from -1 to 1."""
    turn = position.turn
    own, other = position.layers[turn], position.layers[1 - turn]
    own_tops, other_tops = position.tops[turn], position.tops[1 - turn]
    own_lines, threes = _prospects(own_tops, other[-1])
    if any(_can_complete(position, line) for line in threes):
        return _ABOUT_TO_WIN
    lead = (
        own_lines
        - _prospects(other_tops, own[-1])[0]
        + _pieces(own, own_tops, other_tops)
        - _pieces(other, other_tops, own_tops)
    )
    return lead / (1 + abs(lead))


def key(position: GobbletPosition) -> Hashable:
    """The past belongs in it, or a proof could overlook a draw by repetition."""
    return position.layers, position.turn, position.earlier


@lru_cache(maxsize=1 << 16)
def _prospects(tops: int, opposing_larges: int) -> tuple[float, tuple[int, ...]]:
    """The worth of a side's lines, and those of them that lack one piece and are not blocked."""
    worth, threes = 0.0, []
    for line in _LINES:
        count = (line & tops).bit_count()
        if line & opposing_larges:
            worth += _LINE_WORTH[count] * _BLOCKED
        else:
            worth += _LINE_WORTH[count]
            if count == 3:
                threes.append(line)
    return worth, tuple(threes)


def _pieces(layers: tuple[int, ...], tops: int, opposing_tops: int) -> float:
    tiny, small, medium, large = layers
    return (
        _LARGE * large.bit_count()
        + _MEDIUM * (medium & tops).bit_count()
        - _CAPTIVE * ((tiny | small | medium) & opposing_tops).bit_count()
    )


def _can_complete(position: GobbletPosition, line: int) -> bool:
    """True if the mover has a piece to spare that is large enough for the line's fourth square."""
    own, other = position.layers[position.turn], position.layers[1 - position.turn]
    gap = line & ~position.tops[position.turn]
    is_empty = not gap & position.tops[1 - position.turn]
    covered = line
    for size in reversed(range(len(own))):
        if other[size] & gap:
            return False
        if own[size] & ~covered or (is_empty and position.playable(position.turn, size)):
            return True
        covered |= own[size] | other[size]
    return False
