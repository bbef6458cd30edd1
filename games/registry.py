"""Finds the installed games by their entry points."""

import json
import logging
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import EntryPoint, entry_points

from turnpost.games.description import faults_of
from turnpost.games.errors import UnknownGame
from turnpost.games.interface import Game, is_plain

log = logging.getLogger(__name__)
_GROUP = "turnpost.games"
# The list of plugins to leave out is in the environment, so that it reaches child processes.
_LEFT_OUT = "PLUGINS_LEFT_OUT_OF_TURNPOST"


@dataclass(frozen=True)
class GameRegistry:
    games: dict[str, Game] = field(default_factory=dict)
    #: This says why each plugin was not loaded, by the name of its entry point.
    refused: dict[str, str] = field(default_factory=dict)
    #: This says what to install for each game that lacks its extra.
    extras: dict[str, str] = field(default_factory=dict)


@cache
def registry() -> GameRegistry:
    """A broken plugin is logged, and the others still work."""
    found, left_out = GameRegistry(), json.loads(os.environ.get(_LEFT_OUT, "{}"))
    # Plugins come last, so that one keeps its name and its boards when a built-in game takes it.
    for entry in sorted(entry_points(group=_GROUP), key=lambda e: not is_built_in(e.value)):
        if fault := left_out.get(entry.value) or _load(entry, found):
            log.error("The game %s (%s) does not load: %s", entry.name, entry.value, fault)
            found.refused[entry.name] = fault
    return found


def _load(entry: EntryPoint, found: GameRegistry) -> str | None:
    """Add its game to those found, or return what is wrong with it."""
    try:
        game = entry.load()()
        fault = next(faults_of(game), None)
    except (Exception, SystemExit) as error:
        if isinstance(error, ModuleNotFoundError) and entry.extras and entry.dist:
            found.extras[entry.name] = f"{entry.dist.name}[{','.join(entry.extras)}]"
            return None
        log.exception("Importing %s failed", entry.value)
        return f"it raised {type(error).__name__}: {error}"
    if fault is None:
        found.games[game.name] = game
    return fault


def is_built_in(module: str) -> bool:
    return module.startswith(f"{__package__}.")


def plugin_entries() -> list[EntryPoint]:
    """The entry points of all games but the built-in ones. Nothing is imported."""
    return [entry for entry in entry_points(group=_GROUP) if not is_built_in(entry.value)]


def leave_out(reasons: Mapping[str, str]) -> None:
    """Never import these entry points' targets. It must come before the first use of a game."""
    os.environ[_LEFT_OUT] = json.dumps(reasons)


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
