"""A player's days of vacation.

A day is 24 hours from the vacation's start, and a year is UTC's. So a change of time zone gains
no one a day, and the end that opponents see does not give the player's zone away.
"""

from datetime import UTC, datetime

from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.budgets import DAY
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.store import Player

VACATION_DAYS = 45


def after_vacation(player: Player, now: datetime) -> datetime:
    """The time on a player's clocks, which during a vacation stand at its end."""
    return max(now, player.vacation_until or now)


def is_on_vacation(tx: Transaction, player: Player) -> bool:
    return after_vacation(player, tx.now) > tx.now


def days_left(player: Player, now: datetime) -> int:
    """The most days that a vacation taken now can have."""
    start = _start_of_vacation(player, now)
    return VACATION_DAYS - max(_days_taken(player, start.year) - _days_given_back(player, now), 0)


def book(player: Player, now: datetime, days: int) -> None:
    """Count so many days, in place of any vacation under way. The clocks are not moved."""
    start = _start_of_vacation(player, now)
    if days > (left := days_left(player, now)):
        raise Refusal(
            f"A player has {VACATION_DAYS} days of vacation a year, and you have {left} left."
        )
    cost = max(days, 1) if _is_first_day(player, now) else days
    player.vacation_year, player.vacation_days = start.year, VACATION_DAYS - left + cost
    player.vacation_since = start if cost else None
    player.vacation_until = max(start + days * DAY, now)


def _is_first_day(player: Player, now: datetime) -> bool:
    return player.vacation_since is not None and now < player.vacation_since + DAY


def _start_of_vacation(player: Player, now: datetime) -> datetime:
    """On a vacation's first day, a new one corrects it, and so has the same start."""
    return player.vacation_since if player.vacation_since and _is_first_day(player, now) else now


def _days_taken(player: Player, year: int) -> int:
    """A vacation from the year before counts with those of its days that begin in this one."""
    if player.vacation_year == year:
        return player.vacation_days
    new_year = datetime(year, 1, 1, tzinfo=UTC)
    return (after_vacation(player, new_year) - new_year).days


def _days_given_back(player: Player, now: datetime) -> int:
    """By a new vacation: all of one that it corrects, and otherwise the days not yet begun."""
    days = (after_vacation(player, now) - _start_of_vacation(player, now)).days
    return max(days, 1) if _is_first_day(player, now) else days
