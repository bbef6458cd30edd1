"""What a format is told, and what it answers. A format reads and writes nothing."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf
from typing import ClassVar

from turnpost.server.store import Board, Entrant

#: Who moves first, and who second. With no second, it is a bye.
Pair = tuple[Entrant, Entrant | None]


@dataclass(frozen=True)
class Meeting:
    """A pairing, and what has come of it."""

    round: int
    first: Entrant
    second: Entrant | None
    is_over: bool
    #: This is empty until it is over, and stays so if the admin cancels the board.
    points: Mapping[Entrant, float]
    board: Board | None = None

    def opponent_of(self, entrant: Entrant) -> Entrant | None:
        return self.second if entrant is self.first else self.first

    def mark(self, entrant: Entrant) -> str:
        """How a table shows it, in the entrant's line."""
        if not self.points:
            return "-" if self.is_over else "*"
        return {1: "1", 0.5: "=", 0: "0"}[self.points[entrant]] if self.second else "+"


def unplayed(number: int, pair: Pair) -> Meeting:
    """A bye is a win. A game that one has withdrawn from goes to the one who stayed longer."""
    present = [entrant for entrant in pair if entrant]
    winner = max(present, key=lambda entrant: entrant.withdrawal or inf)
    return Meeting(number, *pair, True, {each: float(each is winner) for each in present})


@dataclass(frozen=True)
class SoFar:
    #: The top seed comes first.
    entrants: list[Entrant]
    meetings: list[Meeting]
    #: How many rounds have started.
    round: int

    @cached_property
    def of(self) -> dict[Entrant, list[Meeting]]:
        """Each entrant's own meetings."""
        found: dict[Entrant, list[Meeting]] = {entrant: [] for entrant in self.entrants}
        for meeting in self.meetings:
            for entrant in filter(None, (meeting.first, meeting.second)):
                found[entrant].append(meeting)
        return found

    @cached_property
    def seed(self) -> dict[Entrant, int]:
        return {entrant: number for number, entrant in enumerate(self.entrants, start=1)}


@dataclass(frozen=True)
class Standing:
    """One line of the table."""

    entrant: Entrant
    points: float
    tiebreak: float = 0
    #: Those that count.
    meetings: Iterable[Meeting] = ()
    rank: int = 0

    def marks(self, against: Entrant | None = None) -> list[str]:
        return [
            meeting.mark(self.entrant)
            for meeting in self.meetings
            if against in (None, meeting.opponent_of(self.entrant))
        ]


def ranked(lines: Iterable[Standing]) -> list[Standing]:
    """Equal players share a rank. Those who are not ranked by their points come last."""

    def order(line: Standing) -> tuple[bool, float, float]:
        return not line.entrant.is_ranked, -line.points, -line.tiebreak

    lines = sorted(lines, key=order)
    orders = [order(line) for line in lines]
    return [replace(line, rank=orders.index(order(line)) + 1) for line in lines]


class Format(ABC):
    #: It names the templates that draw the table.
    name: ClassVar[str]
    #: As in "a knockout of chess".
    title: ClassVar[str]
    most_entrants: ClassVar[int] = 128
    #: If not, the seeds go by seniority in the club.
    seeds_by_rating: ClassVar[bool] = True
    #: What else one who is about to leave should know.
    warning_to_leavers: ClassVar[str] = ""

    @property
    @abstractmethod
    def summary(self) -> str:
        """Its rules, in a sentence or two."""

    @abstractmethod
    def rounds(self, entrants: int) -> int:
        """The most that it can have."""

    @abstractmethod
    def next_round(self, so_far: SoFar) -> list[Pair]:
        """Asked once the round before is over. With no pairs, the tournament ends early."""

    def replays(self, so_far: SoFar) -> list[Pair]:
        """The games that the present round needs besides. Asked whenever a board has ended."""
        return []

    def annuls(self, so_far: SoFar, leaver: Entrant) -> bool:
        """Whether none of the games of one who has just withdrawn is to count."""
        return False

    @abstractmethod
    def table(self, so_far: SoFar) -> list[Standing]: ...
