"""Small pieces of wording that mail, pages and the admin's commands share."""

from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from turnpost.games import Game
from turnpost.server.outgoing.option_words import in_words
from turnpost.server.referee.shown import moves_in
from turnpost.server.store import Board, Status


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def listed(words: Sequence[str], link: str = "and") -> str:
    return f" {link} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def ordinal(place: int) -> str:
    return ("first", "second", "third", "fourth", "fifth", "sixth")[place - 1]


def seat_headings(game: Game) -> list[str]:
    """The headings of a table's two columns of players."""
    return list(game.sides) if len(game.sides) == 2 else [game.sides[0], "Others"]


def local(time: datetime, zone: str) -> datetime:
    return time.astimezone(ZoneInfo(zone))


def day(time: datetime, zone: str = "UTC") -> str:
    time = local(time, zone)
    return f"{time.day} {time:%b %Y}"


def moment(time: datetime, zone: str = "UTC") -> str:
    time = local(time, zone)
    name, offset = f"{time:%Z}", f"{time:%z}"
    if not name.isalpha():  # Many zones have no abbreviation.
        name = f"UTC{offset[:3]}:{offset[3:]}"
    return f"{day(time, zone)}, {time:%H:%M} {name}"


def on_clock(clock_time: timedelta, moves: int) -> str:
    """What is left of a total time, to the nearest hour, and for so many moves if any."""
    days, hours = divmod(max(round(clock_time / timedelta(hours=1)), 0), 24)
    parts = [counted(count, unit) for count, unit in ((days, "day"), (hours, "hour")) if count]
    time = " ".join(parts) or ("under an hour" if clock_time > timedelta() else "no time")
    return f"{time} left for {counted(moves, 'move')}" if moves else f"{time} left"


def headline(board: Board) -> str:
    """The board's state in a few words."""
    if board.set_aside_at:
        return "set aside"
    if board.to_move:
        return f"{board.to_move.player.userid} to move"
    if board.status is Status.OPEN:
        return "open to anyone"
    if board.status is Status.FINISHED:
        return "drawn" if board.winner is None else f"{board.userid_of(board.winner)} won"
    absent = next((seat for seat in board.seats if seat.defaulted), None)
    if absent and board.tournament_id:
        return f"cancelled, {absent.player.userid} loses the point"
    return "cancelled"


#: Templates know these functions as filters.
FILTERS: dict[str, Callable[..., object]] = {
    f.__name__: f
    for f in (
        counted,
        listed,
        ordinal,
        seat_headings,
        local,
        day,
        moment,
        on_clock,
        headline,
        moves_in,
        in_words,
    )
}
