"""What can be seen to be wrong with a game before any move is played."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from turnpost.games.interface import Game, players_option
from turnpost.games.options import Number, Option

MOST_PLAYERS = 6


def faults_of(game: object) -> Iterator[str]:
    """Each as a broken promise. Take only the first: the later checks rest on it."""
    if not isinstance(game, Game):
        yield "it must be a subclass of turnpost.games.Game"
        return
    for member in ("name", "title", "summary", "sides", "templates"):
        if not hasattr(game, member):
            yield f"it must have the member `{member}`"
    for name in (game.name, *game.aliases):
        if not (isinstance(name, str) and re.fullmatch(r"\S+", name) and name == name.lower()):
            yield "a name must be one lower-case word"
    if not _are_names(game.sides) or not 2 <= len(game.sides) <= MOST_PLAYERS:
        yield f"sides must be 2 to {MOST_PLAYERS} names"
    if not isinstance(game.templates, Path):
        yield "templates must be a pathlib.Path"
    for name in ("board.txt", "help.txt"):
        if not any((folder / name).is_file() for folder in game.template_folders):
            yield f"its templates must include {name}"
    yield from _faults_of_options(game)


def _are_names(sides: object) -> bool:
    return isinstance(sides, Sequence) and all(isinstance(side, str) for side in sides)


def _faults_of_options(game: Game) -> Iterator[str]:
    if not isinstance(game.options, Sequence) or not all(
        isinstance(option, Option) for option in game.options
    ):
        yield "options must be a tuple of Number, Halves, OneOf, Switch and Lot"
    for option in game.options:
        if isinstance(option, Number) and not option.low <= option.default <= option.high:
            yield f"the default of the option `{option.name}` must be from its low to its high"
    players = players_option(game)
    if len(game.sides) > 2 and players is None:
        yield "with more than two sides, it must declare Number('players', ...)"
    if players and not 2 <= players.low <= players.high <= len(game.sides):
        yield "the option `players` must lie between 2 and the number of sides"
