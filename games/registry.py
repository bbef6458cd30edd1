"""Finds the installed games by their entry points."""

import logging
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import EntryPoint, entry_points

from turnpost.games.description import faults_of
from turnpost.games.errors import UnknownGame
from turnpost.games.interface import Game, is_plain

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class GameRegistry:
    games: dict[str, Game] = field(default_factory=dict)
    #: By entry point, why a plugin is not loaded.
    refused: dict[str, str] = field(default_factory=dict)
    #: By entry point, what to install for a game that needs an extra.
    extras: dict[str, str] = field(default_factory=dict)


@cache
def registry() -> GameRegistry:
    """A broken plugin is logged, and the others still work."""
    found = GameRegistry()
    # Plugins come last, so that one keeps its name and its boards when a built-in game takes it.
    for entry in sorted(entry_points(group="turnpost.games"), key=lambda e: not _is_built_in(e)):
        try:
            game = entry.load()()
            fault = next(faults_of(game), None)
        except (Exception, SystemExit) as error:
            if isinstance(error, ModuleNotFoundError) and entry.extras and entry.dist:
                found.extras[entry.name] = f"{entry.dist.name}[{','.join(entry.extras)}]"
            else:
                log.exception("The game %s (%s) does not load", entry.name, entry.value)
                found.refused[entry.name] = f"it raised {type(error).__name__}: {error}"
            continue
        if fault:
            log.error("The game %s (%s) does not load: %s", entry.name, entry.value, fault)
            found.refused[entry.name] = fault
        else:
            found.games[game.name] = game
    return found


def _is_built_in(entry: EntryPoint) -> bool:
    return entry.value.startswith(f"{__package__}.")


def installed() -> tuple[Game, ...]:
    """Every game that loads, by name."""
    return tuple(game for _, game in sorted(registry().games.items()))


def for_examples() -> Game:
    """The game by which to teach commands: one with no dice, secrets or further players."""
    return min(installed(), key=lambda game: not is_plain(game))


def find(name: str) -> Game:
    """The game with this name or alias, in any letter case."""
    wanted, games = name.strip().lower(), registry().games
    if game := games.get(wanted) or next((g for g in installed() if wanted in g.aliases), None):
        return game
    names = ", ".join(sorted(games))
    raise UnknownGame(how_to_get(wanted) or f"There is no such game. The games are: {names}.")


def how_to_get(name: str) -> str | None:
    """For a game that is not there only for want of its extra."""
    extra = None if name in registry().games else registry().extras.get(name)
    return extra and (
        f"The game {name} is not installed here. The admin can add it by pip install '{extra}'"
        " and a restart."
    )
