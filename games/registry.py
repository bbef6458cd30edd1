"""Finds the installed games by their entry points."""

import json
import logging
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import EntryPoint, EntryPoints, entry_points

from turnpost.games.description import faults_of
from turnpost.games.errors import UnknownGame
from turnpost.games.interface import Game, is_plain

log = logging.getLogger(__name__)
_GROUP = "turnpost.games"
# The list of plugins to leave out is in the environment, so that it reaches child processes.
_LEFT_OUT = "PLUGINS_LEFT_OUT_OF_TURNPOST"
#: These head every list of games, and the first is the example in the help.
_LEADING = ("blobs", "gobblet")
#: The names that the club has chosen. With none, it offers every game.
_chosen: set[str] = set()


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
    for entry in sorted(_entries(), key=lambda e: not is_built_in(e.value)):
        if fault := left_out.get(entry.value) or _load(entry, found):
            log.error("The game %s (%s) does not load: %s", entry.name, entry.value, fault)
            found.refused[entry.name] = fault
    return found


@cache
def _entries() -> EntryPoints:
    """The search reads a file of every installed package."""
    return entry_points(group=_GROUP)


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
    return [entry for entry in _entries() if not is_built_in(entry.value)]


def leave_out(reasons: Mapping[str, str]) -> None:
    """Never import these entry points' targets. It must come before the first use of a game."""
    os.environ[_LEFT_OUT] = json.dumps(reasons)


def installed() -> tuple[Game, ...]:
    """Every game that loads, by name."""
    return tuple(game for _, game in sorted(registry().games.items()))


def offer(names: Iterable[str]) -> None:
    """Offer only these games, or all if none is named. Raises UnknownGame."""
    _chosen.clear()
    if not (names := list(filter(None, names))):
        return  # So a command that needs no game imports none.
    known = {name: game.name for game in installed() for name in game.aliases}
    # A game that does not load just now must not stop the others.
    known |= {name: name for name in (*registry().games, *registry().refused, *registry().extras)}
    chosen = set()
    for name in names:
        if name not in known:
            raise UnknownGame(f"{name} is not installed. {which_games()}")
        chosen.add(known[name])
    if chosen.isdisjoint(registry().games):
        raise UnknownGame(f"None of these loads. {which_games()}")
    _chosen.update(chosen)


def offered() -> tuple[Game, ...]:
    """The games in which a new board can be asked for: the leading ones, and the rest by name."""
    games = (game for game in installed() if game.name in _chosen or not _chosen)
    return tuple(sorted(games, key=lambda game: (*_LEADING, game.name).index(game.name)))


def leading() -> tuple[Game, ...]:
    """The games that a newcomer is shown first."""
    return offered()[: len(_LEADING)]


def by_family() -> dict[str, list[Game]]:
    """The games on offer. Those that name no family come last."""
    families: dict[str, list[Game]] = {}
    for game in sorted(offered(), key=lambda game: game.family == Game.family):
        families.setdefault(game.family, []).append(game)
    return families


def for_examples() -> Game:
    """The game by which to teach commands: one with no dice, secrets or further players."""
    return min(offered(), key=lambda game: not is_plain(game))


def which_games() -> str:
    return f"The games are: {', '.join(game.name for game in offered())}."


def find(name: str) -> Game:
    """The game with this name or alias, in any letter case."""
    wanted, games = name.strip().lower(), registry().games
    if game := games.get(wanted) or next((g for g in installed() if wanted in g.aliases), None):
        return game
    raise UnknownGame(how_to_get(wanted) or f"There is no such game. {which_games()}")


def how_to_get(name: str) -> str | None:
    """For a game that is not there only for want of its extra."""
    extra = None if name in registry().games else registry().extras.get(name)
    return extra and (
        f"The game {name} is not installed here. The admin can add it by pip install '{extra}'"
        " and a restart."
    )
