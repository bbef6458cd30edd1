"""The number behind a move, as in `d3#7`. It counts every side's moves, in every game."""

import re

from turnpost.games import read_number
from turnpost.server.club.boards.positions import game_of
from turnpost.server.club.boards.seats import refusal_at
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.referee.shown import NumberedMove
from turnpost.server.store import Seat

#: The move may end in a `#` of its own, as a mate does.
_NUMBERED = re.compile(r"(.*[^\s#]#?)\s?#\s?([0-9]+)")


def split_number(text: str) -> tuple[str, int | None]:
    text = " ".join(text.split()).rstrip(".!,")
    numbered = _NUMBERED.fullmatch(text) if len(text) < 200 else None
    return (numbered[1], read_number(numbered[2])) if numbered else (text, None)


def without_number(seat: Seat, text: str) -> str:
    """The move without its `#7`, which must be the number that it would have, or a run's first."""
    text, number = split_number(text)
    if number not in (None, len(seat.board.moves) + 1):
        raise misfit(seat)
    return text


def first_for_later(seat: Seat) -> int | None:
    """A move with this number or a higher one is not for playing now. None once it is over."""
    if seat.board.ended_at:
        return None
    return len(seat.board.moves) + (2 if seat is seat.board.to_move else 1)


def is_for_later(seat: Seat, text: str) -> bool:
    """On the player's own turn no move is, since then the number only guards that move."""
    number = split_number(text)[1]
    is_waiting = seat.board.to_move not in (None, seat)
    return is_waiting and number is not None and number > len(seat.board.moves)


def misfit(seat: Seat, more: str = "") -> Refusal:
    coming = len(seat.board.moves) + 1
    reason = f"The number after # does not fit: the next move on this board is move {coming}."
    if game_of(seat.board).numbers_pairs:
        label = NumberedMove(coming, "", is_in_pair=True).label
        reason += f' That number counts both sides\' moves, so "{label}" is #{coming}.'
    return refusal_at(seat, f"{reason} {more}".strip())
