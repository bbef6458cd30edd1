"""A game's options and the club's terms in words, for a reader who is not about to type them."""

from collections.abc import Iterable, Iterator

from turnpost.games import BadOption, Game
from turnpost.games.interface import players_option
from turnpost.games.options import Halves, Lot, Number, OneOf, Option, Options, Switch
from turnpost.games.registry import registry
from turnpost.server.referee.terms import (
    FOR_FIRST_MOVE,
    FORFEIT_TIME,
    NAG_TIME,
    NO_SWAP,
    read_with_terms,
    terms_for,
)


def in_words(words: Iterable[str], game_name: str) -> str:
    """Whatever is not as usual, and the time for a move: "Match to 5 points, 3 days a move"."""
    words, game = list(words), registry().games.get(game_name)
    # The admin may have removed the game, or its author an option. Then no one knows the words.
    if game is None:
        return " ".join(words)
    try:
        options = read_with_terms(game.options, terms_for(game), words)
    except BadOption:
        return " ".join(words)
    said = ", ".join(filter(None, _phrases(game, options)))
    return said[:1].upper() + said[1:] or "As usual"


def label(option: Option) -> str:
    return option.label or option.name.replace("_", " ").capitalize()


def choices(option: OneOf) -> dict[str, str]:
    """Each spelling with its label."""
    plain = {spelling: spelling.replace("_", " ") for spelling in option.spellings}
    return plain | dict(zip(option.spellings, option.labels, strict=False))


def _phrases(game: Game, options: Options) -> Iterator[str]:
    for option in (*game.options, *terms_for(game)):
        value = options.values[option.name]
        if option is FORFEIT_TIME:
            yield _phrase(game, option, value) if value else "no limit for a move"
            if not 0 < int(value) <= FOR_FIRST_MOVE.days:
                yield f"{FOR_FIRST_MOVE.days} days for the first"
        elif option is NAG_TIME and not value:
            yield "no reminders"
        elif option is NO_SWAP:
            yield "no swap" if game.swaps_by_default and value else ""
        elif value != option.default:
            yield _phrase(game, option, value)


def _phrase(game: Game, option: Option, value: int | str) -> str:
    name = _within_a_sentence(label(option))
    match option:
        case Number() if value == 1 and option.phrase_for_one:
            return option.phrase_for_one
        case Number() | Halves() | Switch() if option.phrase:
            return option.phrase.replace("{}", str(value))
        case Number() if option is players_option(game):
            return f"{value} players"
        case Number(square=True):
            return f"{value}x{value} board"
        case Number() | Halves():
            return f"{name}: {value}"
        case OneOf():
            return f"{name}: {_within_a_sentence(choices(option)[str(value)])}"
        case Switch():
            return name
        case Lot():
            return f"{label(option)} {f'number {value}' if isinstance(value, int) else 'by lot'}"
        case _:
            moves, days = str(value).split("/")
            time = "1 day" if days == "1" else f"{days} days"
            return f"{time} for every {'move' if moves == '1' else f'{moves} moves'}"


def _within_a_sentence(text: str) -> str:
    return text[:1].lower() + text[1:]
