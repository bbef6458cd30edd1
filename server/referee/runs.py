"""Reads a run: the moves of one turn, as `3 6 1`, in a game where a move can earn another."""

import re
from contextlib import suppress

from turnpost.games import Game, GameError, IllegalMove, Position, UnreadableMove
from turnpost.games.interface import has_secrets

_WORD = re.compile(r"[^\s,;]+")
#: One move of a run has at most so many words, as `a1 - b1` has.
_MOST_WORDS = 3


def takes_runs(game: Game) -> bool:
    """With secrets, a refused run would tell what its first moves had found, at no cost."""
    return game.moves_again and not has_secrets(game)


def written(run: tuple[str, ...]) -> str:
    """The canonical text of a run, which for one move is just that move."""
    return ", ".join(run)


def read(game: Game, start: Position, text: str) -> tuple[str, ...]:
    """The canonical text of each move. Raises UnreadableMove or IllegalMove."""
    try:
        return (str(start.parse(text)),)
    except GameError:
        if not takes_runs(game) or start.outcome or not _WORD.search(text) or _WORD.fullmatch(text):
            raise
    position, run = start, list[str]()
    while word := _WORD.search(text):
        text = text[word.start() :]
        if position.turn != start.turn or position.outcome:
            raise _refusal(start, run, text, f"Your turn ends with {written(tuple(run))}.")
        if game.chances(position):
            reason = f"You must wait for the dice after {written(tuple(run))}."
            raise _refusal(start, run, text, reason)
        part = _first_move(position, text) or _as_long_as(text, str(start.moves()[0]))
        try:
            move = position.parse(part)
        except GameError as error:
            if not run and part == text:  # It is one move after all.
                raise
            raise _refusal(start, run, text, str(error)) from None
        position, text = position.play(move), text.removeprefix(part)
        run.append(str(move))
    return tuple(run)


def _openings(text: str) -> list[str]:
    """Its first word, its first two, and so on."""
    words = zip(range(_MOST_WORDS), _WORD.finditer(text), strict=False)
    return [text[: word.end()] for _, word in words]


def _first_move(position: Position, text: str) -> str | None:
    for part in _openings(text):
        with suppress(GameError):
            position.parse(part)
            return part
    return None


def _refusal(start: Position, run: list[str], rest: str, reason: str) -> GameError:
    """The error for a rest that cannot follow the run."""
    # A sentence may begin like a run, and must not be taken for one.
    kind = (
        IllegalMove if all(_is_readable(start, w) for w in _WORD.findall(rest)) else UnreadableMove
    )
    return kind(f"Move {len(run) + 1} of your run cannot be played, so none is. {reason}")


def _as_long_as(text: str, move: str) -> str:
    """The start of the text that names as many things as this move does, such as two dots."""
    wanted, parts = len(re.findall(r"\w+", move)), _openings(text)
    return next((part for part in parts if len(re.findall(r"\w+", part)) >= wanted), parts[-1])


def _is_readable(position: Position, text: str) -> bool:
    try:
        position.parse(text)
    except GameError as error:
        return isinstance(error, IllegalMove)
    return True
