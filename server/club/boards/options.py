"""Reads a challenge's options, and parts the game's own from the club's terms."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import lru_cache

from turnpost.games import BadOption, Game
from turnpost.games.interface import is_plain, players_option, table_sizes
from turnpost.games.options import Option, Options, read_options
from turnpost.server.club.boards.positions import first_turn_length
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.referee import canonical_options
from turnpost.server.referee.terms import TERMS, read_with_terms, terms_for, with_usual_limit
from turnpost.server.store import Board


@dataclass(frozen=True)
class Terms:
    """A time of zero is no limit."""

    nag: timedelta
    forfeit: timedelta
    #: What each player starts with, by -totaltime or by -control.
    total: timedelta
    #: After each so many of their moves, a player gets `total` again. With 0 they never do.
    control: int
    increment: timedelta
    swap: bool
    unrated: bool
    draws_sides: bool
    #: The words that differ from the defaults.
    unusual: tuple[str, ...]

    def budget_after(self, turns: int) -> timedelta:
        """All the time that a player has been given, once they have had so many turns."""
        controls = turns // self.control if self.control else 0
        return self.total * (1 + controls) + self.increment * turns


@contextmanager
def _refusing_bad_options(game: Game) -> Iterator[None]:
    try:
        yield
    except BadOption as error:
        raise Refusal(str(error), send=f"{game.name} help") from None


def who_plays(game: Game) -> str:
    least, most = table_sizes(game)[0], table_sizes(game)[-1]
    return f"{game.title} is for {least}{f' to {most}' if most > least else ''} players."


def _options_for(game: Game, players: int) -> list[Option]:
    """The game's own, with `players` set by the number of userids."""
    if players not in table_sizes(game):
        raise Refusal(f"{who_plays(game)} This would be for {players}.", send=f"{game.name} help")
    option = players_option(game)
    return [replace(option, default=players) if option and o is option else o for o in game.options]


def _require_one_budget(terms: Options) -> None:
    starts = [name for name in ("totaltime", "control") if terms.is_on(name)]
    if len(starts) == 2:
        raise BadOption(
            "-totaltime and -control cannot both hold, since each says what a player starts with."
        )
    if terms.is_on("increment") and not starts:
        raise BadOption(
            "-increment needs a time to add to, as in -totaltime=30 -increment=1."
            " For a limit on each move, use -forfeittime."
        )


def split_options(
    game: Game, words: Iterable[str], players: int = 2
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """A challenge's options as canonical words: the game's own, and the club's."""
    own, terms = _options_for(game, players), terms_for(game)
    with _refusing_bad_options(game):
        options = read_with_terms(own, terms, list(words))
        club = read_options(TERMS, options.only(terms).words)
        if players_option(game) and (named := options.number("players")) != players:
            raise BadOption(
                f"-players={named} does not fit, since this would be for {players}. A challenge"
                " has a userid for each player, and tournaments and invitations are for two."
            )
        if club.is_on("swap") and not is_plain(game):
            raise BadOption("-swap is only for games of two players with no dice and no secrets.")
        if club.is_on("swap") and club.is_on("noswap"):
            raise BadOption("-swap and -noswap cannot both hold.")
        _require_one_budget(club)
        # Few boards have an increment, so the terms name only a real one.
        stored = tuple(word for word in options.only(terms).words if word != "-increment=0")
        return canonical_options(game, options.only(own).words), stored


def as_asked_for(game: Game, words: Sequence[str], players: int = 2) -> tuple[str, ...]:
    """A player's options, with the -swap that some games imply.

    It is spelt out once, here, so that stored options mean the same whatever the game's default.
    """
    _, club = split_options(game, words, players)
    is_implied = game.swaps_by_default and is_plain(game) and "-noswap" not in club
    return (*words, "-swap") if is_implied else tuple(words)


def read_more_options(
    game: Game, words: Iterable[str], more: Sequence[Option]
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The words for `more`, and the others."""
    own, terms, added = _options_for(game, 2), terms_for(game), terms_for(game, more)
    with _refusing_bad_options(game):
        options = read_with_terms(own, (*terms, *added), list(words))
    return options.only(added).words, options.only((*own, *terms)).words


@lru_cache(maxsize=256)
def read_terms(words: tuple[str, ...]) -> Terms:
    options = read_with_terms((), TERMS, words)
    usual = read_options(with_usual_limit(TERMS, options), ())
    moves, _, days = options.choice("control").partition("/")
    return Terms(
        nag=timedelta(days=options.number("nagtime")),
        forfeit=timedelta(days=options.number("forfeittime")),
        total=timedelta(days=int(days or options.number("totaltime"))),
        control=int(moves or 0),
        increment=timedelta(days=options.number("increment")),
        swap=options.is_on("swap"),
        unrated=options.is_on("unrated"),
        draws_sides=options.is_on("random"),
        unusual=tuple(word for word in options.words if word not in usual.words),
    )


def is_swap_ahead(board: Board) -> bool:
    """Whether the second player has yet to decide on it."""
    if board.swapped or board.turn is None or not read_terms(board.terms).swap:
        return False
    return len(board.moves) <= first_turn_length(board)


def may_swap(board: Board) -> bool:
    return board.turn == 1 and bool(board.moves) and is_swap_ahead(board)
