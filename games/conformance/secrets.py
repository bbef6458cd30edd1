"""Checks that what a game hides in one place, it hides in all.

It plays other moves in place of one, and compares what each reader then gets.
"""

import pickle
import random
from collections.abc import Sequence
from itertools import pairwise

from turnpost.games import drawing
from turnpost.games.conformance.promises import refusal_of, require
from turnpost.games.interface import Game, Position

_OTHERS_TRIED = 3


def check_secrets(
    game: Game, position: Position, later: Sequence[str], size: int, choices: random.Random
) -> None:
    """`later` are the game's moves after the one that is made here."""
    chances = game.chances(position)
    moves = [move for move, _ in chances] if chances else list(position.moves())
    moves = choices.sample(moves, min(len(moves), _OTHERS_TRIED + 1))
    after = [position.play(move) for move in moves]
    if len(moves) < 2 or any(each.outcome for each in after):  # The end shows everything.
        return
    kind, pairs = "roll" if chances else "move", list(pairwise(range(len(moves))))
    public = [game.move_for(position, move, None) for move in moves]
    for reader in (None, *range(size)):
        who = "the public" if reader is None else game.sides[reader]
        texts = [game.move_for(position, move, reader) for move in moves]
        for one, other in (pair for pair in pairs if texts[pair[0]] == texts[pair[1]]):
            secret = f"a secret {kind}: try {moves[one]} and {moves[other]} next"
            require(public[one] == public[other], f"the public move text gives away {secret}")
            require(
                _stay_alike(game, after[one], after[other], reader, later),
                f"the view for {who} gives away {secret}",
            )
        # Different moves can leave the same board, but then they do so for everyone.
        is_hidden = all(_are_equal(game, after[0], each, reader) for each in after[1:])
        if is_hidden and not all(_are_equal(game, after[0], each) for each in after[1:]):
            require(
                len(set(texts)) == 1,
                f"the move text for {who} gives away a secret {kind}: {texts[0]} is not in their"
                " view, so move_for() must hide it",
            )


def _stay_alike(
    game: Game, one: Position, other: Position, reader: int | None, later: Sequence[str]
) -> bool:
    """Until a player is to move, since the board goes out only then."""
    for text in later:
        if not (game.chances(one) and game.chances(other)) or refusal_of(one, text):
            break
        if refusal_of(other, text) or not _are_equal(game, one, other, reader):
            break
        one, other = one.play(one.parse(text)), other.play(other.parse(text))
        if one.outcome or other.outcome:
            return True
    return _are_equal(game, one, other, reader) and (
        _all_shown(game, one, reader) == _all_shown(game, other, reader)
    )


def _are_equal(game: Game, one: Position, other: Position, *reader: int | None) -> bool:
    """Whether the reader's views are. With no reader, the views that hide nothing."""
    views = [game.view_for(p, *reader) if reader else game.view(p) for p in (one, other)]
    return bool(views[0] == views[1]) or pickle.dumps(views[0]) == pickle.dumps(views[1])


def _all_shown(game: Game, position: Position, reader: int | None) -> list[object]:
    is_chance = bool(game.chances(position))
    is_mover = not is_chance and position.turn == reader
    return [
        None if is_chance else position.turn,
        [str(move) for move in position.moves()] if is_mover else None,
        drawing.board_text(game, position, viewer=reader),
    ]
