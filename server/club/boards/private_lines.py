"""Keeps a player's secrets out of their chat, where a reply has quoted our mail with no marks.

What they write themselves goes on: to claim a hand is part of the game.
"""

from contextlib import suppress
from dataclasses import replace

from turnpost.server.club.boards.positions import is_installed, position_of
from turnpost.server.club.members.speech import Secret, Speech
from turnpost.server.referee import GameFault, move_in_words
from turnpost.server.store import Seat
from turnpost.server.tokens import REMOVED

_MOST_MOVES = 10
#: Those of `BoardView.in_words`, for a game that has no words of its own.
_VERBS = ("played", "rolled")


def without_private_lines(seat: Seat, speech: Speech) -> Speech:
    if not (seat.board.masks and speech.text and is_installed(seat.board.game)):
        return speech
    private = _private_texts(seat)
    lines = speech.text.split("\n")
    kept = [REMOVED if any(text in _even(line) for text in private) else line for line in lines]
    return speech if kept == lines else Speech("\n".join(kept), (*speech.removed, Secret.VIEW))


def _private_texts(seat: Seat) -> set[str]:
    board = seat.board
    pairs = zip(board.moves_for(seat.side), board.moves_for(None), strict=True)
    moves = [own for own, public in pairs if own != public][-_MOST_MOVES:]
    # A move that is one plain word or number is as likely to be the player's own chat.
    found = {move for move in moves if not (move.isalpha() or move.isdigit())}
    found |= {f"You {verb} {m.removeprefix('roll:')}." for m in moves for verb in _VERBS}
    with suppress(GameFault):
        public = position_of(board)
        found |= {move_in_words(public.game, move, "You") for move in moves}
        own = replace(public, sight=seat.side)
        found |= {*own.drawing.split("\n")} - {*public.drawing.split("\n")}
    return {even for text in found if len(even := _even(text)) > 3}


def _even(text: str) -> str:
    """Less what a mail client may change."""
    return " ".join(text.split()).lstrip("*\u2022 ")
