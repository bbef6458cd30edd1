"""Classifies one line as a command, a near miss or prose."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from turnpost.games import Game, fold
from turnpost.games.registry import for_examples, how_to_get, which_games
from turnpost.server.actions.declaring import GAME, Action
from turnpost.server.actions.reading import UsageError
from turnpost.server.actions.results import Result
from turnpost.server.commands.command import Command, read_command
from turnpost.server.commands.command_names import (
    actions_by_name,
    game_verbs,
    games_by_name,
    long_titles,
    nearest_command,
    placeholders,
    plain_names,
    slip_of,
    spelt,
    usages_of,
)
from turnpost.server.commands.prose.logins import is_everyday

_LONGEST_NAME = 3
_LONGEST_TITLE = 6
_MOST_WORDS = 100
#: A game's name of up to so many letters may be an everyday word, or a slip away from one.
_SHORT_NAME = 4
_BULLETS = frozenset("*-\u2022\u00b7|")
# After a game's name, these start a sentence, or one of our own Subjects, and not a command.
_SENTENCE = frozenset(
    "a again and are at board boards but can for has in is isn't looks my on or really seems so"
    " that the this to was were will with".split()
)
# Board commands have at least a verb, a number, a userid and a password.
_BOARD_COMMAND = 4


@dataclass(frozen=True, repr=False)  # No repr: the words may hold a password.
class NearMiss:
    """A line that starts like a command, and is none."""

    reason: str
    #: What to send instead.
    usages: tuple[str, ...]
    #: The words that we could not place, any of which may be a password.
    unparsed_words: tuple[str, ...]
    #: It starts with a game and one of its commands, which prose hardly does.
    names_a_command: bool = False
    #: Prose may do even that, as in `go move your queen`: the name is short, and no figure follows.
    may_be_prose: bool = False


Reading = Command | NearMiss | None


def read_line(line: str, *, is_subject: bool = False) -> Reading:
    """None is prose."""
    words = line.strip().rstrip(". ").split(maxsplit=_MOST_WORDS)
    if not words:
        return None
    words = _with_title_as_name(words)
    return _read(words, is_subject) or _behind_other_words(words)


def _with_title_as_name(words: list[str]) -> list[str]:
    """Our mails call a game by its title, which may have several words."""
    if words[0].lower() in ("help", "list") and words[1:]:
        return [words[0], *_with_title_as_name(words[1:])]
    head = spelt(words[:_LONGEST_TITLE])
    for count in range(len(head), 1, -1):
        # A name may be typed with spaces too, as in `connect 4`.
        name = long_titles().get(head[:count], "".join(head[:count]))
        if name in games_by_name() and all(head[:count]):
            return [name, *words[count:]]
    return words


def _read(words: Sequence[str], is_subject: bool = False) -> Reading:
    head = [fold(word[:40]).rstrip("!?") for word in words[:_LONGEST_NAME]]
    game = games_by_name().get(head[0])
    if game:
        head[0] = GAME
    for length in range(len(head), 0, -1):
        if actions := actions_by_name(is_subject).get(" ".join(head[:length])):
            return _fit(actions, game, words[length:])
    return _unknown_verb(game, head, words) if game else _unknown_start(head, words)


def _fit(actions: Sequence[Action[Result]], game: Game | None, rest: Sequence[str]) -> Reading:
    usages = tuple(action.usage_for(game.name if game else None) for action in actions)
    if blank := next((b for b in placeholders() if any(b in word.lower() for word in rest)), None):
        return NearMiss(
            f"The line still has {blank} in it. That marks a blank: put your own word in its"
            " place, without the angle brackets.",
            usages,
            tuple(rest),
        )
    reasons = []
    for action in actions:
        try:
            return read_command(action, game, rest)
        except UsageError as error:
            reasons.append(str(error))
    if actions[0].is_everyday_word and len(rest) > 1:
        return None
    reason = reasons[0] if len(actions) == 1 else "The line fits neither form of this command."
    return NearMiss(
        reason,
        usages,
        tuple(rest),
        names_a_command=game is not None,
        may_be_prose=game is not None and _may_be_prose(game, rest),
    )


def _may_be_prose(game: Game, rest: Sequence[str]) -> bool:
    return len(game.name) <= _SHORT_NAME and not re.search(r"\d|(?<!\S)-\w", " ".join(rest))


def _unknown_verb(game: Game, head: list[str], words: Sequence[str]) -> Reading:
    if len(head) > 1 and head[1] in _SENTENCE:
        return None
    if len(head) == 1:
        return NearMiss("A command must follow the game's name.", (f"{game.name} help",), ())
    if head[1] == "list":
        return NearMiss("For list, the game's name comes second.", (f"list {game.name}",), ())
    is_family = any(name.startswith(f"{GAME} {head[1]} ") for name in actions_by_name(False))
    nearest = nearest_command(" ".join(head[1 : 3 if is_family else 2]))
    if not nearest and _is_number(head[1]):
        nearest = f"{GAME} move"
    usages = usages_of(nearest, game.name) if nearest else ("help commands",)
    return NearMiss(f"The word after {game.name} is not a command.", usages, tuple(words[1:]))


def _unknown_start(head: list[str], words: Sequence[str]) -> Reading:
    if not _SENTENCE.isdisjoint(head[1:]):
        return None
    first, second, third = [*head, "", ""][:3]
    return (
        _game_left_out(first, second, words)
        or _unknown_game(first, second, third, words)
        or _misspelt_name(first, second, words)
    )


def _game_left_out(verb: str, number: str, words: Sequence[str]) -> NearMiss | None:
    if verb in game_verbs() and _is_number(number) and len(words) >= _BOARD_COMMAND:
        usages = usages_of(f"{GAME} {verb}", for_examples().name)
        return NearMiss("The game's name must come first.", usages, tuple(words[1:]))
    return None


def _unknown_game(name: str, verb: str, number: str, words: Sequence[str]) -> NearMiss | None:
    if verb not in game_verbs():
        return None
    if advice := how_to_get(name):
        return NearMiss(advice, ("list",), tuple(words[2:]))
    slip = slip_of(name, tuple(each for each in games_by_name() if len(each) > _SHORT_NAME))
    is_board_command = _is_number(number) and len(words) > _BOARD_COMMAND
    is_challenge = verb == "challenge" and sum(word[0] != "-" for word in words[2:]) == 2
    is_help = verb == "help" and len(words) == 2 and not is_everyday(name)
    if not (slip or is_board_command or is_challenge or is_help):
        return None
    reason = f"The first word is not a game here. {which_games()}"
    return NearMiss(
        reason, usages_of(f"{GAME} {verb}", slip or for_examples().name), (words[0], *words[2:])
    )


def _misspelt_name(first: str, second: str, words: Sequence[str]) -> NearMiss | None:
    rest = tuple(words[1:])
    if first in actions_by_name(True) and len(rest) == 2:
        return NearMiss(
            f"The word {first} is a command only in a Subject.", usages_of(first, None), rest
        )
    # Short names are a slip away from too many common words, unless they stand alone.
    names = plain_names(shortest=6 if rest else 0)
    name = slip_of(first, names) or slip_of(f"{first} {second}", names)
    return NearMiss("That is not quite a command.", usages_of(name, None), rest) if name else None


def _behind_other_words(words: Sequence[str]) -> NearMiss | None:
    """A command behind a label, a bullet or prose never runs, but it may hold a password."""
    folded = [fold(word[:40]).strip("\"'`(\u201c\u2018") for word in words]
    for start in range(1, len(words) - 1):
        is_labelled = folded[start - 1].endswith((":", "please")) or folded[start - 1] in _BULLETS
        is_verb = folded[start] in games_by_name() and folded[start + 1] in game_verbs()
        if not (is_verb or folded[start] == "signup" or (is_labelled and start < 3)):
            continue
        reading = _read([folded[start], *words[start + 1 :]])
        if isinstance(reading, Command) and (reading.passwords or start == 1):
            usages: tuple[str, ...] = (reading.usage,)
        elif isinstance(reading, NearMiss) and len(reading.unparsed_words) > 1:
            usages = reading.usages
        else:
            continue
        reason = "A command runs only if it is the whole line. Leave out what stands before it."
        return NearMiss(reason, usages, tuple(words[start + 1 :]))
    return None


def _is_number(word: str) -> bool:
    return word.removeprefix("#").isdigit()
