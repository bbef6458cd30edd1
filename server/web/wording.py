"""Small pieces of wording that only pages need."""

from collections.abc import Callable
from datetime import timedelta

from turnpost.server.outgoing.option_words import choices, label
from turnpost.server.outgoing.phrases import counted

_HOUR = timedelta(hours=1)


def span(time: timedelta) -> str:
    hours = time // _HOUR
    if hours >= 48:
        return counted((hours + 1) // 24, "day")  # 21 days, also a moment after they began.
    return counted(hours, "hour") if hours > 0 else "under an hour"


def left(time: timedelta) -> str:
    return f"{span(time)} left" if time > timedelta() else "overdue"


#: For templates.
FILTERS: dict[str, Callable[..., object]] = {f.__name__: f for f in (span, left, label, choices)}
