"""A Gobblet move, and how players write it."""

import re
from typing import NamedTuple

from turnpost.games.notation import fold, read_number

SIZE_NAMES = {"T": "tiny", "S": "small", "M": "medium", "L": "large"}

_PLACE = re.compile(r"(t|s|m|l|tiny|small|medium|large) ?(?:on |to |at )?(\d+)")
_SHIFT = re.compile(r"(\d+)(?: ?(?:-{1,3} ?>?|=?>|to) ?| )(\d+)")


class Place(NamedTuple):
    """A piece from the reserve, by the letter of its size."""

    letter: str
    target: int

    def __str__(self) -> str:
        return f"{self.letter}{self.target}"


class Shift(NamedTuple):
    """A top piece goes to another square."""

    source: int
    target: int

    def __str__(self) -> str:
        return f"{self.source}-{self.target}"


Move = Place | Shift


def read_move(text: str) -> Move | None:
    """The move that `text` spells, legal or not; None if it is not in the notation."""
    text = fold(text)
    if written := _PLACE.fullmatch(text):
        return Place(written[1][0].upper(), read_number(written[2]))
    if written := _SHIFT.fullmatch(text):
        return Shift(read_number(written[1]), read_number(written[2]))
    return None
