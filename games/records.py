"""What the formats of other programs say about a board, read from its JSON record."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime
from enum import Enum, auto
from typing import Any

SWAPPED = "The players swapped sides after the first move."
ENDED, CANCELLED = "Ended: ", "Cancelled: "
#: The reason of a board whose result the admin has set.
ADJUDICATED = "it was adjudicated"
#: By suffix, the formats that have a media type. Any other is plain text.
MEDIA_TYPES = {"pgn": "application/vnd.chess-pgn", "sgf": "application/x-go-sgf"}
#: The formats in which one record may follow another in a file.
JOINABLE = ("pgn", "sgf")


class Ending(Enum):
    RUNNING = auto()
    CANCELLED = auto()
    #: By the rules, or by agreement.
    PLAYED_OUT = auto()
    RESIGNED = auto()
    TIMED_OUT = auto()
    #: A player of a tournament never began.
    FORFEITED = auto()
    ADJUDICATED = auto()


#: The club's own words in a board's reason.
_ENDINGS = {
    " resigned": Ending.RESIGNED,
    " ran out of time": Ending.TIMED_OUT,
    " declined it": Ending.FORFEITED,
    "a first move was not made": Ending.FORFEITED,
    ADJUDICATED: Ending.ADJUDICATED,
}


@dataclass(frozen=True)
class Clock:
    """Times are in seconds, and zero is no limit."""

    per_move: int = 0
    total: int = 0
    increment: int = 0
    #: After each so many moves, a player gets the total again.
    moves: int = 0


@dataclass(frozen=True)
class Heading:
    """All but the moves, of a board for two. What the record does not say is empty or None."""

    title: str
    tournament: str
    round: int | None
    club: str
    url: str
    #: The day of the first move.
    day: date | None
    #: These two are by side. The record of an open challenge does not say which side is taken.
    players: tuple[str, ...]
    ratings: tuple[int | None, ...]
    clock: Clock | None
    ending: Ending
    winner: int | None
    #: Sentences on a swap, and on the end.
    swap_remark: str
    end_remark: str

    @classmethod
    def of(cls, record: Mapping[str, Any]) -> "Heading":
        players, times, ending = record["players"], record["move_times"], _ending(record)
        is_full = len(players) == 2
        winner = None
        if record.get("winner"):
            winner = record.get("winning_side", players.index(record["winner"]))
        label = CANCELLED if ending is Ending.CANCELLED else ENDED
        return cls(
            title=f"Board {record['board']}",
            tournament=record.get("tournament") or "",
            round=record.get("round"),
            club=" ".join(record.get("club", "").split()),
            url=record.get("url") or "",
            day=datetime.fromtimestamp(times[0], UTC).date() if times else None,
            players=tuple(players) if is_full else (),
            ratings=tuple(record.get("ratings", ())) if is_full else (),
            clock=Clock(**record["clock"]) if "clock" in record else None,
            ending=ending,
            winner=winner,
            swap_remark=SWAPPED if record["swapped"] else "",
            end_remark=f"{label}{record['reason']}." if record["reason"] else "",
        )


def _ending(record: Mapping[str, Any]) -> Ending:
    if record["status"] != "finished":
        return Ending.CANCELLED if record["status"] == "cancelled" else Ending.RUNNING
    named = (ending for words, ending in _ENDINGS.items() if words in (record["reason"] or ""))
    return next(named, Ending.PLAYED_OUT)
