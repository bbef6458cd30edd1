"""The options that any challenge may have, whatever its game. A board stores them as `terms`."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from turnpost.games import Game, Number, Switch
from turnpost.games.options import MovesInDays, Option, Options, read_options


def _days(name: str, default: int, high: int, label: str, phrase: str) -> Number:
    one = phrase.replace("{} days", "1 day")
    return Number(name, default, 0, high, label=label, phrase=phrase, phrase_for_one=one)


#: No term can lengthen this, but the admin can.
FOR_FIRST_MOVE = timedelta(days=14)
NAG_TIME = _days("nagtime", 7, 365, "Days until a reminder", "a reminder after {} days")
FORFEIT_TIME = _days("forfeittime", 21, 365, "Days for each move", "{} days a move")
NO_SWAP = Switch("noswap", label="The second player may not take over the first move")
#: A board loses it once its sides are drawn, so that a rematch changes them as usual.
RANDOM_SIDES = Switch("random", label="Sides by lot")
TERMS: tuple[Option, ...] = (
    NAG_TIME,
    FORFEIT_TIME,
    _days("totaltime", 0, 3650, "Days for all of a player's moves", "{} days in all"),
    MovesInDays("control", 100, 3650, label="Or a time control, as moves/days"),
    _days(
        "increment", 0, 365, "Days added to either after each move", "{} days more after each move"
    ),
    Switch(
        "swap",
        label="The second player may take over the first move",
        phrase="the second player may swap",
    ),
    NO_SWAP,
    Switch("unrated", label="Unrated"),
    RANDOM_SIDES,
)


def terms_for(game: Game, terms: Sequence[Option] = TERMS) -> list[Option]:
    """Those that this game takes. An option of the game's own keeps its name."""
    taken = {name for option in game.options for name in (option.name, *option.spellings)}
    return [term for term in terms if term.name not in taken]


def with_usual_limit(terms: Sequence[Option], options: Options) -> list[Option]:
    """Time that is earned by moving is there to be spent, so by default no move has a limit."""
    is_earned = any(options.values[t.name] for t in terms if t.name in ("control", "increment"))
    unlimited = replace(FORFEIT_TIME, default=0)
    return [unlimited if is_earned and term is FORFEIT_TIME else term for term in terms]


def read_with_terms(
    own: Sequence[Option], terms: Sequence[Option], words: Sequence[str]
) -> Options:
    """It reads twice, since one default depends on the other terms."""
    options = read_options((*own, *terms), words)
    return read_options((*own, *with_usual_limit(terms, options)), words)
