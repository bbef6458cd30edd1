"""Everyone meets everyone. Sonneborn-Berger breaks ties."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from turnpost.server.club.boards.seats import two_have_moved
from turnpost.server.club.competition.formats.interface import (
    Format,
    Pair,
    SoFar,
    Standing,
    ranked,
    unplayed,
)
from turnpost.server.store import Entrant

EntrantT = TypeVar("EntrantT")


@dataclass(frozen=True)
class RoundRobin(Format):
    #: Each pair meets once instead of twice.
    is_single: bool
    #: All boards are played at once, as one round.
    is_together: bool

    name = "round_robin"
    title = "round robin"
    most_entrants = 16
    seeds_by_rating = False
    warning_to_leavers = "If you have played less than half of your games, none of them counts."

    @property
    def summary(self) -> str:
        meeting = "meets once" if self.is_single else "plays both colours"
        pace = "all boards at once" if self.is_together else "a round at a time"
        return f"Each pair {meeting}, {pace}."

    def rounds(self, entrants: int) -> int:
        return len(self._schedule(range(entrants)))

    def next_round(self, so_far: SoFar) -> list[Pair]:
        return list(self._schedule(so_far.entrants)[so_far.round])

    def table(self, so_far: SoFar) -> list[Standing]:
        """The games that a leaver had yet to start go to their opponents at once."""
        forfeits = [
            unplayed(0, (one, other))
            for one, other in self._to_come(so_far)
            if one.withdrawal or other.withdrawal
        ]
        counted = [
            meeting
            for meeting in so_far.meetings + forfeits
            if meeting.points and not any(entrant.is_annulled for entrant in meeting.points)
        ]
        own = replace(so_far, meetings=counted).of
        points = {entrant: sum(m.points[entrant] for m in own[entrant]) for entrant in own}
        lines = []
        for entrant in sorted(own, key=lambda entrant: entrant.player.userid):
            tiebreak = sum(
                meeting.points[entrant] * points[opponent]
                for meeting in own[entrant]
                if (opponent := meeting.opponent_of(entrant))
            )
            lines.append(Standing(entrant, points[entrant], tiebreak, own[entrant]))
        return ranked(lines)

    def annuls(self, so_far: SoFar, leaver: Entrant) -> bool:
        """As in FIDE's rules for a round robin, one who has played exactly half still counts.

        A game is missed if it is still to come, if it is running and a player has yet to move, or
        if it was lost on time without a move.
        """
        boards = [meeting.board for meeting in so_far.of[leaver] if meeting.board]
        not_begun = sum(not (board.ended_at or two_have_moved(board)) for board in boards)
        to_come = sum(
            leaver in pair and not all(entrant.withdrawal for entrant in pair)
            for pair in self._to_come(so_far)
        )
        opponents = sum(not entrant.is_annulled for entrant in so_far.entrants) - 1
        in_all = opponents if self.is_single else 2 * opponents
        return leaver.absences + not_begun + to_come > in_all / 2

    def _to_come(self, so_far: SoFar) -> list[tuple[Entrant, Entrant]]:
        return [pair for pairs in self._schedule(so_far.entrants)[so_far.round :] for pair in pairs]

    def _schedule(self, entrants: Sequence[EntrantT]) -> list[list[tuple[EntrantT, EntrantT]]]:
        schedule = circle_rounds(entrants, is_single=self.is_single)
        return [[pair for pairs in schedule for pair in pairs]] if self.is_together else schedule


def circle_rounds(
    players: Sequence[EntrantT], *, is_single: bool = False
) -> list[list[tuple[EntrantT, EntrantT]]]:
    """The circle method, and unless `is_single`, the same again with the colours changed."""
    count = len(players)
    circle, numbered = list(range(count + count % 2)), []
    for number in range(len(circle) - 1):
        facing = zip(circle[: len(circle) // 2], reversed(circle), strict=False)
        pairs = [(a, b) for a, b in facing if max(a, b) < count]
        numbered.append([(b, a) for a, b in pairs] if number % 2 else pairs)
        circle.insert(1, circle.pop())
    if is_single:
        numbered = [[_balanced(*pair) for pair in pairs] for pairs in numbered]
    else:
        numbered += [[(b, a) for a, b in pairs] for pairs in numbered]
    return [[(players[a], players[b]) for a, b in pairs] for pairs in numbered]


def _balanced(one: int, other: int) -> tuple[int, int]:
    """Along each player's row of the table, the colours alternate."""
    low, high = sorted((one, other))
    return (low, high) if (low + high) % 2 else (high, low)
