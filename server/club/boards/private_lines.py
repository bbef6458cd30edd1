"""Keeps a player's secrets out of their chat, where it quotes our mail with no marks.

What they write themselves goes on: to claim a hand is part of the game.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby

from turnpost import games
from turnpost.games.interface import has_secrets
from turnpost.server.club.boards.listings import boards_of
from turnpost.server.club.boards.positions import position_of
from turnpost.server.club.members.speech import Secret, Speech
from turnpost.server.club.transaction import Transaction
from turnpost.server.identity.tokens import REMOVED
from turnpost.server.referee import GameFault, move_in_words
from turnpost.server.referee.shown import show_texts
from turnpost.server.store import Board, Player, Seat

#: Of a player's secret moves, so many of the latest are looked for.
_MOST_MOVES = 10
#: Those of `BoardView.in_words`, for a game that has no words of its own.
_VERBS = ("played", "rolled")

#: Words, single digits and marks, less those that a mail client adds for bold text and lists.
_TOKEN = re.compile(r"[^\W\d_]+|[^\s.,*_>\u2022]")
_RUN = 3  # So many tokens in a row show where a text is from.

Run = tuple[str, ...]


def without_private_lines(tx: Transaction, author: Player, speech: Speech) -> Speech:
    """Less the lines from any of the author's boards, since one opponent may sit at several."""
    seats = _seats_with_secrets(tx, author) if speech.text else []
    private = {run for seat in seats for run in _private_runs(seat)}
    lines = speech.text.split("\n")
    pasted = set(_pasted_lines(lines, private)) if private else set()
    text = "\n".join(REMOVED if at in pasted else line for at, line in enumerate(lines))
    return Speech(text, (*speech.removed, Secret.VIEW)) if pasted else speech


def _pasted_lines(lines: Sequence[str], private: set[Run]) -> Iterator[int]:
    """A stretch of private runs is pasted if it fills its lines, or has our words or marks in it.

    So `I have 1 3 3` goes on even if it is true. Otherwise each claim that arrived would be a lie.
    """
    placed = [(at, token) for at, line in enumerate(lines) for token in _tokens(line)]
    runs = _runs([token for _, token in placed])
    marked = {at + n for at, run in enumerate(runs) if run in private for n in range(_RUN)}
    for is_private, group in groupby(range(len(placed)), key=marked.__contains__):
        stretch = [placed[at] for at in group]
        own_lines = {at for at, _ in stretch}
        fills_them = len(stretch) == sum(len(_tokens(lines[at])) for at in own_lines)
        if is_private and (fills_them or sum(not token.isdigit() for _, token in stretch) > 1):
            yield from own_lines


def _seats_with_secrets(tx: Transaction, player: Player) -> list[Seat]:
    names = [game.name for game in games.installed() if has_secrets(game)]
    running = boards_of(tx, player, Board.ended_at.is_(None), Board.game.in_(names))
    return [seat for board in running for seat in board.seats if seat.player is player]


def _private_runs(seat: Seat) -> set[Run]:
    """Those of the seat's own moves and drawing that the public's lack."""
    board = seat.board
    pairs = zip(board.moves_for(seat.side), board.moves_for(None), strict=True)
    moves = [own for own, public in pairs if own != public][-_MOST_MOVES:]
    own = [*moves, *(f"You {verb} {m.removeprefix('roll:')}" for m in moves for verb in _VERBS)]
    public = []
    with suppress(GameFault):
        position = position_of(board)
        own += [move_in_words(position.game, move, "You") for move in moves]
        # In a row of moves, each follows the row's label or another move.
        listed = show_texts(position, tuple(moves))
        own += [f"{mark} {move.text}" for move in listed for mark in ":;"]
        own += replace(position, viewer=seat.side).drawing.split("\n")
        public = _runs(_tokens(position.drawing))
    return {run for text in own for run in _runs(_tokens(text))}.difference(public)


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(text.lower())


def _runs(tokens: Sequence[str]) -> list[Run]:
    return [tuple(tokens[at : at + _RUN]) for at in range(len(tokens) - _RUN + 1)]
