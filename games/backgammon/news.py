"""What has happened lately. The server makes forced turns, so a player may have missed several."""

from collections.abc import Sequence
from dataclasses import dataclass

from turnpost.games.backgammon.checkers import Steps
from turnpost.games.backgammon.moves import Answer, Call, Roll


@dataclass(frozen=True)
class Turn:
    side: int
    roll: Roll
    steps: Steps
    #: The points where it hit, by the mover's numbers.
    hits: tuple[int, ...]
    was_forced: bool


@dataclass(frozen=True)
class CubeAction:
    side: int
    call: Call
    #: The stake that was offered.
    stake: int


@dataclass(frozen=True)
class Resigning:
    """An offer to resign, or the answer to it."""

    side: int
    #: None for the offer.
    answer: Answer | None
    multiplier: int
    points: int


@dataclass(frozen=True)
class Win:
    """The end of one game."""

    side: int
    points: int
    #: 2 for a gammon, and 3 for a backgammon.
    multiplier: int


Event = Turn | CubeAction | Resigning | Win


def still_needed(events: tuple[Event, ...]) -> tuple[Event, ...]:
    """All since each side last chose a play, however many turns ago that was."""
    chosen = {
        event.side: at
        for at, event in enumerate(events)
        if isinstance(event, Turn) and not event.was_forced
    }
    return events[min(chosen.get(side, 0) for side in (0, 1)) :]


def news_for(events: Sequence[Event], side: int) -> Sequence[Event]:
    """What followed that side's last choice, or from that choice on if the other has not moved."""
    own = [at for at, event in enumerate(events) if _is_choice_of(event, side)]
    if not own:
        return events
    later = events[own[-1] + 1 :]
    is_answered = any(event.side != side and not isinstance(event, Win) for event in later)
    return later if is_answered else events[own[-1] :]


def _is_choice_of(event: Event, side: int) -> bool:
    if isinstance(event, Turn):
        return event.side == side and not event.was_forced
    return event.side == side and not isinstance(event, Win)
