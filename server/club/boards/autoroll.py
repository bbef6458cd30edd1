"""Autoroll: the server makes a game's routine move, such as a roll, for a player who asks."""

import re

from turnpost.games import Game
from turnpost.games.interface import overrides
from turnpost.server.club.boards.positions import game_of, position_of
from turnpost.server.club.boards.seats import refusal_at, require_active
from turnpost.server.store import Seat, Status

ON, OFF = "autoroll on", "autoroll off"
_AT_THE_END = re.compile(r"(?:^|[ ,;]+)auto[- ]?roll(?: (on|off))?[.!]*$", re.I)
_LONGEST = 300


def is_offered(game: Game) -> bool:
    return overrides(game, "routine_move")


def split(text: str) -> tuple[str, bool | None]:
    """The move in `13/8 13/11 autoroll`, if any, and whether autoroll is to be on, if it says."""
    text = " ".join(text.split())
    found = _AT_THE_END.search(text) if len(text) < _LONGEST else None
    return (text[: found.start()], (found[1] or "").lower() != "off") if found else (text, None)


def is_only_a_switch(text: str) -> bool:
    move, is_on = split(text)
    return is_on is not None and not move


def switch(seat: Seat, is_on: bool) -> str | None:
    """Returns the move that autoroll would now have made, had it been on before."""
    board = seat.board
    if not is_offered(game := game_of(board)):
        raise refusal_at(seat, f"{game.title} has no autoroll: it never asks whether to roll.")
    if board.status is not Status.OPEN:
        require_active(seat)
    seat.autoroll = is_on
    return position_of(board).routine_move if is_on and seat is board.to_move else None
