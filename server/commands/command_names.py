"""The names of the commands and games, and the one that a misspelt word is nearest to."""

import difflib
import re
from collections.abc import Sequence
from functools import cache

from turnpost import games
from turnpost.games import Game
from turnpost.server.actions.declaring import GAME, Action
from turnpost.server.actions.player import ACTIONS
from turnpost.server.actions.results import Result


@cache
def actions_by_name(in_subject: bool) -> dict[str, list[Action[Result]]]:
    names: dict[str, list[Action[Result]]] = {}
    for action in ACTIONS:
        for name in (action.name, *action.aliases, *action.subject_aliases * in_subject):
            names.setdefault(name, []).append(action)
    return names


@cache
def game_verbs() -> frozenset[str]:
    return frozenset(name.split()[1] for name in actions_by_name(False) if name.startswith(GAME))


@cache
def games_by_name() -> dict[str, Game]:
    return {name: game for game in games.installed() for name in (game.name, *game.aliases)}


@cache
def long_titles() -> dict[tuple[str, ...], str]:
    """Not those that start with a game's name and a command."""
    titles = {spelt(game.title.split()): game.name for game in games.installed()}
    return {
        title: name
        for title, name in titles.items()
        if title[1:] and not (title[0] in games_by_name() and title[1] in game_verbs())
    }


@cache
def placeholders() -> list[str]:
    found = re.findall(r"<[a-z0-9-]+>", " ".join(action.usage for action in ACTIONS))
    return list(dict.fromkeys(["<password>", "<passwd>", *found]))


def spelt(words: Sequence[str]) -> tuple[str, ...]:
    return tuple(re.sub(r"\W", "", word[:40].lower()) for word in words)


def slip_of(word: str, names: tuple[str, ...]) -> str | None:
    """The name that is one added, dropped, changed or swapped letter away."""
    by_slip = _by_slip(names)
    return next((by_slip[slip] for slip in _less_a_letter(word) if slip in by_slip), None)


def _less_a_letter(word: str) -> list[str]:
    return [word, *(word[:at] + word[at + 1 :] for at in range(len(word)))]


@cache
def _by_slip(names: tuple[str, ...]) -> dict[str, str]:
    return {slip: name for name in reversed(names) for slip in _less_a_letter(name)}


@cache
def plain_names(shortest: int) -> tuple[str, ...]:
    return tuple(
        name for name in actions_by_name(False) if GAME not in name and len(name) >= shortest
    )


def nearest_command(verb: str) -> str | None:
    verbs = tuple(
        name.removeprefix(f"{GAME} ") for name in actions_by_name(False) if name.startswith(GAME)
    )
    close = slip_of(verb, verbs) or next(iter(difflib.get_close_matches(verb, verbs, n=1)), None)
    return f"{GAME} {close}" if close else None


def usages_of(name: str, game: str | None) -> tuple[str, ...]:
    actions = actions_by_name(True).get(name, ())
    return tuple(action.usage_for(game) for action in actions) or ("help commands",)
