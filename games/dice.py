"""Dice that anyone can check: each roll follows from a board's seed and the roll's number."""

import hashlib
import re
import secrets
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

from turnpost.games.errors import GameError
from turnpost.games.interface import Game, advance, side_leaving

#: Each move that chance can make, as text, with its weight.
Chances = tuple[tuple[str, Fraction], ...]
_SEED = re.compile(r"[0-9a-f]{64}(?:\+([1-9][0-9]{0,8}))?")


class WrongDice(GameError):
    """A record's rolls are not those of its seed."""


def new_seed(earlier_rolls: int = 0) -> str:
    """The seed says how many rolls came before it, so that its hash vouches for that too."""
    return secrets.token_hex(32) + (f"+{earlier_rolls}" if earlier_rolls else "")


def rolls_before(seed: str) -> int:
    if not (parts := _SEED.fullmatch(seed)):
        raise WrongDice("The seed is not one of ours, which are 64 hexadecimal digits.")
    return int(parts[1] or 0)


def seed_of_roll(seeds: Sequence[str], number: int) -> str:
    """Each of a board's seeds, oldest first, takes over from the one before it."""
    return next(seed for seed in reversed(seeds) if rolls_before(seed) < number)


def sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def in_order(chances: Iterable[tuple[object, float]] | None) -> Chances:
    """By their text, so that a roll does not depend on the order in which a game lists them."""
    ordered = tuple(sorted((str(move), Fraction(weight)) for move, weight in chances or ()))
    if ordered and (min(w for _, w in ordered) < 0 or not any(w for _, w in ordered)):
        raise ValueError("chance's weights must not be negative, or all zero")
    return ordered


def roll(seed: str, number: int, chances: Chances) -> str:
    """docs/formats.md gives this formula. It never changes, since old records must still verify."""
    point = Fraction(int(sha256(f"{seed}:{number}"), 16), 2**256) * sum(w for _, w in chances)
    for text, weight in chances:
        if (point := point - weight) < 0:
            return text
    raise ValueError("chance has no move")


def rolls_among(
    game: Game, options: Iterable[str], moves: Sequence[str]
) -> Iterator[tuple[int, Chances]]:
    """Each roll's number among the moves, and its chances. Raises GameError at an illegal move."""
    position = game.replay(options, ())
    for count, text in enumerate(moves, start=1):
        chances = None if position.outcome else game.chances(position)
        if chances and side_leaving(game, text) is None:
            yield count, in_order(chances)
        try:
            position = advance(game, position, text)
        except GameError as error:
            raise type(error)(f"Move {count} of the record: {error}") from None


def verify(game: Game, options: Iterable[str], moves: Sequence[str], *seeds: str) -> range:
    """The numbers of the rolls that were checked. Raises GameError at the first wrong move."""
    number, imported = 0, min(map(rolls_before, seeds))
    for number, (count, chances) in enumerate(rolls_among(game, options, moves), start=1):
        if number <= imported:
            continue
        text, due = moves[count - 1], roll(seed_of_roll(seeds, number), number, chances)
        if text != due:
            raise WrongDice(f"Move {count} is {text!a}, but roll {number} of the seed is {due}.")
    return range(imported + 1, number + 1)
