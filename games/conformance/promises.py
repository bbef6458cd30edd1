"""How a check fails."""

from turnpost.games.errors import IllegalMove, UnreadableMove
from turnpost.games.interface import Position


class ConformanceError(AssertionError):
    """A game broke a promise. The message names it, with the options and moves that show it."""


def require(holds: object, promise: str) -> None:
    if not holds:
        raise ConformanceError(promise)


def refusal_of(position: Position, text: str) -> UnreadableMove | IllegalMove | None:
    try:
        position.parse(text)
    except (UnreadableMove, IllegalMove) as refusal:
        return refusal
    return None
