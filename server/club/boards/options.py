"""The options that any challenge may have, whatever its game. A board stores them as `terms`."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from functools import lru_cache

from turnpost.games import BadOption, Game, Number, Switch
from turnpost.games.options import read_options
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.referee import canonical_options
from turnpost.server.store import Board

TERMS = (
    Number("nagtime", 7, 0, 365, label="Days until a reminder"),
    Number("forfeittime", 21, 0, 365, label="Days for each move"),
    Number("totaltime", 0, 0, 3650, label="Days for all of a player's moves"),
    Switch("swap", label="The second player may take over the first move"),
    Switch("unrated", label="Unrated"),
)


@dataclass(frozen=True)
class Terms:
    """A time of zero is no limit."""

    nag: timedelta
    forfeit: timedelta
    total: timedelta
    swap: bool
    unrated: bool
    #: The words that differ from the defaults.
    unusual: tuple[str, ...]


@contextmanager
def _refusing_bad_options(game: Game) -> Iterator[None]:
    try:
        yield
    except BadOption as error:
        raise Refusal(str(error), send=f"{game.name} help") from None


def split_options(game: Game, words: Iterable[str]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """A challenge's options as canonical words: the game's own, and the club's."""
    with _refusing_bad_options(game):
        options = read_options((*game.options, *TERMS), words)
        return canonical_options(game, options.only(game.options).words), options.only(TERMS).words


def read_more_options(
    game: Game, words: Iterable[str], more: Sequence[Switch]
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The words for `more`, and the others. An option of the game's own keeps its name."""
    usual = (*game.options, *TERMS)
    more = [switch for switch in more if switch.name not in [own.name for own in game.options]]
    with _refusing_bad_options(game):
        options = read_options((*usual, *more), words)
    return options.only(more).words, options.only(usual).words


@lru_cache(maxsize=256)
def read_terms(words: tuple[str, ...]) -> Terms:
    options, usual = read_options(TERMS, words), read_options(TERMS, ())
    return Terms(
        nag=timedelta(days=options.number("nagtime")),
        forfeit=timedelta(days=options.number("forfeittime")),
        total=timedelta(days=options.number("totaltime")),
        swap=options.is_on("swap"),
        unrated=options.is_on("unrated"),
        unusual=tuple(word for word in options.words if word not in usual.words),
    )


def may_swap(board: Board) -> bool:
    is_first_answer = board.turn == 1 and len(board.moves) == 1
    return is_first_answer and not board.swapped and read_terms(board.terms).swap
