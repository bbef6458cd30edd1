"""Judges moves by playing on at random, for games that alpha-beta cannot search."""

import random
from itertools import cycle
from time import perf_counter
from typing import TYPE_CHECKING, Any

from turnpost.games.verdicts import Verdict, best_first

if TYPE_CHECKING:
    from turnpost.games.interface import Game, Outcome, Position


def verdicts(game: "Game", position: "Position", seconds: float) -> list[Verdict]:
    """The best first. The dice here are its own, and tell nothing of the board's."""
    deadline, side = perf_counter() + seconds, position.turn
    after = {str(move): position.play(move) for move in position.moves()}
    scores: dict[str, list[int]] = {text: [] for text in after if not after[text].outcome}
    for text in cycle(scores if len(after) > 1 else ()):
        if (outcome := _played_out(game, after[text], deadline)) is None:
            break
        scores[text].append(_score(outcome, side))

    def verdict(text: str) -> Verdict:
        if outcome := after[text].outcome:
            return Verdict.final(text, outcome.winner, side)
        # One even game more keeps a few lucky ones from reading as a certainty.
        return Verdict(text, None, 0, sum(scores[text]) / (len(scores[text]) + 1))

    return best_first(map(verdict, after))


def any_move(game: "Game", position: "Position", choices: Any = random) -> Any:
    """A random move, by chance's weights if it is to move."""
    if chances := game.chances(position):
        moves, weights = zip(*chances, strict=True)
        return choices.choices(moves, weights)[0]
    return choices.choice(position.moves())


def _played_out(game: "Game", position: "Position", deadline: float) -> "Outcome | None":
    while position.outcome is None and perf_counter() < deadline:
        position = position.play(any_move(game, position))
    return position.outcome


def _score(outcome: "Outcome", side: int) -> int:
    return 0 if outcome.winner is None else 1 if outcome.winner == side else -1
