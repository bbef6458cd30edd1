"""A player's time zone, and the hour in it at which their digest comes."""

import re
from datetime import UTC, datetime, time, timedelta
from difflib import get_close_matches
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.store import Player

_LONGEST_NAME = 40


@cache
def zone_names() -> list[str]:
    """The names by region and city, which are those to offer."""
    return sorted(name for name in _zones().values() if "/" in name and not name.startswith("Etc/"))


@cache
def _zones() -> dict[str, str]:
    """Each IANA name, by its lower case. Some systems add `localtime`, which is none."""
    return {name.lower(): name for name in available_timezones() if name[0].isupper()}


def read_zone(text: str) -> str:
    typed = "_".join(text[:_LONGEST_NAME].lower().split())
    if name := _zones().get(typed):
        return name
    near = " or ".join(_names_near(typed))
    raise Refusal(
        f"There is no time zone of that name.{near and f' Did you mean {near}?'}"
        " A zone is named by a region and a large city, as in timezone=America/New_York."
    )


def _names_near(typed: str) -> list[str]:
    """Cities alone are compared, since all the names of one region are much alike."""
    cities = {name.rpartition("/")[2].lower(): name for name in zone_names()}
    near = get_close_matches(typed.rpartition("/")[2], cities, cutoff=0.8)
    return [cities[city] for city in near]


def read_hour(text: str) -> int:
    hour = re.fullmatch(r"([01]?[0-9]|2[0-3])(?:[:.]00)?", text)
    if not hour:
        raise Refusal("digest_hour needs a whole hour from 0 to 23, as in digest_hour=18.")
    return int(hour[1])


def next_digest(player: Player, after: datetime) -> datetime:
    """When their hour next comes.

    Where daylight saving skips it, it is an hour later. Where it comes twice, the first counts.
    """
    zone = ZoneInfo(player.timezone)
    day = after.astimezone(zone).date()
    while (due := datetime.combine(day, time(player.digest_hour), zone).astimezone(UTC)) <= after:
        day += timedelta(days=1)
    return due
