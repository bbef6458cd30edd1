"""Keeps a player's secrets out of their chat, where it quotes our mail with no marks.

What they write themselves goes on: to claim a hand is part of the game.
"""

import re
from contextlib import suppress
from dataclasses import replace

from turnpost import games
from turnpost.games.interface import has_secrets
from turnpost.server.club.boards.listings import boards_of
from turnpost.server.club.boards.positions import position_of
from turnpost.server.club.members.speech import Secret, Speech
from turnpost.server.club.transaction import Transaction
from turnpost.server.identity.tokens import REMOVED
from turnpost.server.referee import GameFault, move_in_words
from turnpost.server.store import Board, Player, Seat

#: Each costs two drawings, and a player seldom quotes a board on which nothing has happened lately.
_MOST_BOARDS = 10
_MOST_MOVES = 10
#: Those of `BoardView.in_words`, for a game that has no words of its own.
_VERBS = ("played", "rolled")


def without_private_lines(
    tx: Transaction, author: Player, speech: Speech, at: Board | None = None
) -> Speech:
    """Less the lines from any of the author's boards, since one opponent may sit at several."""
    seats = _seats_with_secrets(tx, author, at) if speech.text else []
    private = {text for seat in seats for text in _private_texts(seat)}
    # A mail client may break a line at any space.
    pattern = "|".join(r"\s+".join(map(re.escape, text.split())) for text in sorted(private))
    lines = speech.text.split("\n")
    for found in re.finditer(pattern, speech.text) if private else ():
        first, last = (speech.text.count("\n", 0, end) for end in found.span())
        lines[first : last + 1] = [REMOVED] * (last + 1 - first)
    text = "\n".join(lines)
    return speech if text == speech.text else Speech(text, (*speech.removed, Secret.VIEW))


def _seats_with_secrets(tx: Transaction, player: Player, first: Board | None) -> list[Seat]:
    names = [game.name for game in games.installed() if has_secrets(game)]
    running = boards_of(tx, player, Board.ended_at.is_(None), Board.game.in_(names))
    latest = sorted(running, key=lambda board: (board is first, board.moved_at))[-_MOST_BOARDS:]
    return [seat for board in latest for seat in board.seats if seat.player is player]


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
        own = replace(public, viewer=seat.side)
        found |= {*own.drawing.split("\n")} - {*public.drawing.split("\n")}
    return {even for text in found if len(even := _even(text)) > 3}


def _even(text: str) -> str:
    """Less what a mail client may change."""
    return " ".join(text.split()).lstrip("*\u2022 ")
