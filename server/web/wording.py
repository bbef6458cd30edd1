"""Small pieces of wording that only pages need."""

from collections.abc import Callable
from datetime import timedelta

from turnpost.games import Game
from turnpost.games.options import Halves, Lot, Number, OneOf, Option
from turnpost.server.club.boards.deadlines import FOR_FIRST_MOVE
from turnpost.server.club.boards.options import read_terms
from turnpost.server.outgoing.phrases import counted
from turnpost.server.store import Board

_HOUR = timedelta(hours=1)


def span(time: timedelta) -> str:
    hours = time // _HOUR
    if hours >= 48:
        return counted((hours + 1) // 24, "day")  # 21 days, also a moment after they began.
    return counted(hours, "hour") if hours > 0 else "under an hour"


def left(time: timedelta) -> str:
    return f"{span(time)} left" if time > timedelta() else "overdue"


def conditions(board: Board, game: Game) -> list[str]:
    """What one agrees to by joining: the clocks, and whatever is not as usual."""
    terms = read_terms(board.terms)
    period = f"for every {counted(terms.control, 'move')}" if terms.control else "in all"
    said = [
        f"{counted(terms.forfeit.days, 'day')} a move" if terms.forfeit else "no limit for a move",
        ""
        if timedelta() < terms.forfeit <= FOR_FIRST_MOVE
        else f"{span(FOR_FIRST_MOVE)} for the first",
        f"{counted(terms.total.days, 'day')} {period}" if terms.total else "",
        f"{counted(terms.increment.days, 'day')} more after each move" if terms.increment else "",
        "unrated" if terms.unrated else "",
        "sides by lot" if terms.draws_sides else "",
        "the second player may swap" if terms.swap else "",
        "no swap" if game.swaps_by_default and not terms.swap else "",
        *(_unless_usual(option, board.options) for option in game.options),
    ]
    return list(filter(None, said))


def label(option: Option) -> str:
    return option.label or option.name.replace("_", " ").capitalize()


def choices(option: OneOf) -> dict[str, str]:
    """Each spelling with its label."""
    plain = {spelling: spelling.replace("_", " ") for spelling in option.spellings}
    return plain | dict(zip(option.spellings, option.labels, strict=False))


def _unless_usual(option: Option, words: tuple[str, ...]) -> str:
    if isinstance(option, Number | Halves):
        start, usual = f"-{option.name}=", option.write(option.default)
        word = next((word for word in words if word.startswith(start)), usual)
        return "" if word == usual else f"{label(option).lower()}: {word.removeprefix(start)}"
    if isinstance(option, Lot):
        numbers = (word.partition("=")[2] for word in words if word.startswith(f"-{option.name}="))
        return "".join(f"{label(option)}, number {number}" for number in numbers)
    if isinstance(option, OneOf):
        chosen = (choices(option)[s] for s in option.spellings[1:] if option.write(s) in words)
        return "".join(f"{label(option)}: {choice}".lower() for choice in chosen)
    return label(option).lower() if option.write(True) in words else ""


#: For templates.
FILTERS: dict[str, Callable[..., object]] = {
    f.__name__: f for f in (span, left, conditions, label, choices)
}
