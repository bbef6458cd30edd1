"""Checks that a game keeps the promises that the server relies on. It needs no test framework."""

import random
import re
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from turnpost.games import drawing
from turnpost.games.conformance.drawings import check_board, check_pages, check_picking
from turnpost.games.conformance.promises import ConformanceError, require
from turnpost.games.conformance.rules import MOST_MOVES, play_out
from turnpost.games.conformance.secrets import check_move_texts, check_secrets
from turnpost.games.description import faults_of
from turnpost.games.interface import (
    Game,
    Position,
    has_secrets,
    overrides,
    players_option,
    side_leaving,
    table_size,
    table_sizes,
)
from turnpost.games.options import Options, with_lots_drawn

__all__ = ["MOST_MOVES", "ConformanceError", "check"]

#: Of a longer game, so many positions are drawn.
_MOST_DRAWN = 60


def check(game: Game, options: Iterable[str] = (), *, playouts: int = 5, seed: int = 0) -> None:
    """Play seeded random games with these options, and raise ConformanceError at a fault."""
    words, played, choices = list(options), list[str](), random.Random(seed)
    with _naming_the_place(game, words, played):
        _check_description(game)
        words[:] = _with_lots_drawn(game, words, choices)
        tables = _each_table(game, words)
        check_pages(game, game.start(tables[0]))
    for count in range(max(playouts, len(tables))):
        chosen, played = tables[count % len(tables)], []
        with _naming_the_place(game, list(chosen.words) if tables[1:] else words, played):
            require(game.parse_options(chosen.words) == chosen, "canonical options must read back")
            require(isinstance(game.variant(chosen), str), "variant() must give a string")
            size = table_size(game, chosen)
            # The rules come first, so that an endless game is found without drawing its boards.
            one_leaves = size > 2 and count % 2 == 1
            positions = play_out(game, chosen, choices, played, one_leaves=one_leaves)
            openings = [[], *_up_to_each_leaving(game, played)]
            _check_what_is_shown(game, positions, played, size, choices)
            for opening in openings if has_secrets(game) else ():
                check_secrets(game, chosen, opening, choices, played)


@contextmanager
def _naming_the_place(game: Game, options: list[str], played: list[str]) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        own = isinstance(error, ConformanceError)
        cause = str(error) if own else f"it raised {type(error).__name__}: {error}"
        moves = " ".join(played if len(played) < MOST_MOVES else [*played[:20], "..."])
        raise ConformanceError(
            f"{type(game).__name__}: {cause}\n{_template_lines(error)}"
            f"options: {' '.join(options) or 'none'}\nmoves: {moves or 'none'}"
        ) from error


def _template_lines(error: Exception) -> str:
    """Jinja puts each template that was running into the traceback, with its own line numbers."""
    return "".join(
        f"template: {frame.filename}, line {frame.lineno}\n"
        for frame in traceback.extract_tb(error.__traceback__)
        if frame.filename.endswith((".txt", ".svg", ".html"))
    )


def _check_description(game: Game) -> None:
    for fault in faults_of(game):
        raise ConformanceError(fault)
    for name in (game.name, *game.aliases):
        require(re.fullmatch(r"[a-z][a-z0-9_-]*", name), "a name must be one lower-case word")
    require(game.title and game.summary, "title and summary must not be empty")
    require(len(set(game.sides)) == len(game.sides), "sides must be different names")


def _with_lots_drawn(game: Game, words: list[str], choices: random.Random) -> list[str]:
    canonical = game.parse_options(words).words
    drawn = with_lots_drawn(game.options, canonical, choices)
    return words if drawn == canonical else list(drawn)


def _each_table(game: Game, words: list[str]) -> list[Options]:
    """The options for each number of players, unless they name one."""
    option = players_option(game)
    if option is None or any("players" in word.lower() for word in words):
        return [game.parse_options(words)]
    return [game.parse_options([*words, option.write(size)]) for size in table_sizes(game)]


def _up_to_each_leaving(game: Game, moves: list[str]) -> list[list[str]]:
    return [moves[: n + 1] for n, move in enumerate(moves) if side_leaving(game, move) is not None]


def _check_what_is_shown(
    game: Game, positions: list[Position], played: list[str], size: int, choices: random.Random
) -> None:
    record, last = played.copy(), len(played)
    may_hide = has_secrets(game) or overrides(game, "view_for")
    sights: list[drawing.Viewer] = [None, *range(size), drawing.EVERYTHING]
    counts = {0, last, *choices.sample(range(last), min(last, _MOST_DRAWN))}
    for count in sorted(counts):
        played[:], position = record[:count], positions[count]
        before = positions[count - 1] if count else None
        for viewer in sights if count in (0, last) else [choices.choice(sights)]:
            check_board(game, position, before, viewer)
        if may_hide and count < last:
            check_move_texts(game, position, size, choices)
        if drawing.has_picture(game) and count < last and not game.chances(position):
            check_picking(game, position, choices)
    if drawing.has_picture(game):  # Painting is slow, so only the last position is painted.
        drawing.picture_png(game, positions[-1])
