"""The daily limit: what went out in the last 24 hours, and which mail there is still room for."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from turnpost.server.store import MailPriority, Outgoing, Progress, Sent

_DAY = timedelta(days=1)
#: Mail is counted in steps this long, each for a day from its end.
_STEP_MINUTES = 5


@dataclass(frozen=True)
class _Share:
    """How much of the limit one priority of mail may use."""

    #: It goes while all mail together has used less than this part of the limit.
    in_all: float
    #: And while mail of its own priority has used less than this part.
    of_its_own: float = 1
    #: With no room it is dropped, since a day later it would only confuse.
    is_dropped: bool = False


_SHARES = {
    MailPriority.TURN: _Share(1),
    MailPriority.MEMBER: _Share(0.8),
    MailPriority.NEWCOMER: _Share(0.7, 0.2),
    MailPriority.STRANGER: _Share(0.6, 0.1),
    MailPriority.BROADCAST: _Share(0.5),
    MailPriority.COPY: _Share(0.5, is_dropped=True),
    MailPriority.STRAY: _Share(0.5, 0.05, is_dropped=True),
}


@dataclass
class Allowance:
    limit: int | None
    spent: Counter[int]
    #: Room is kept for the turns that are in the outbox already.
    turns_waiting: int = 0

    def has_room(self, priority: int) -> bool:
        if self.limit is None:
            return True
        share = _SHARES[MailPriority(priority)]
        reserved = 0 if priority == MailPriority.TURN else self.turns_waiting
        return (
            self.spent.total() + reserved < share.in_all * self.limit
            and self.spent[priority] < share.of_its_own * self.limit
        )

    def spend(self, priority: int) -> None:
        self.spent[priority] += 1
        if priority == MailPriority.TURN:
            self.turns_waiting -= 1

    @property
    def holds_turns(self) -> bool:
        return self.turns_waiting > 0 and not self.has_room(MailPriority.TURN)

    @property
    def held(self) -> list[MailPriority]:
        """The kinds of mail that must wait for room."""
        return [each for each in MailPriority if not (self.has_room(each) or is_dropped(each))]


def is_dropped(priority: int) -> bool:
    """Whether such mail is left unsent when there is no room for it."""
    return _SHARES[MailPriority(priority)].is_dropped


def allowance(session: Session, limit: int | None, now: datetime) -> Allowance:
    if limit is None:
        return Allowance(None, Counter())
    # Counts that a wrong clock has dated far ahead are left out.
    latest = _forget_at(now + timedelta(hours=1))
    spent = (
        select(Sent.priority, func.sum(Sent.count))
        .where(Sent.forget_at > now, Sent.forget_at <= latest)
        .group_by(Sent.priority)
    )
    turns_waiting = select(func.count()).where(
        Outgoing.progress == Progress.WAITING, Outgoing.priority == MailPriority.TURN
    )
    counts = Counter(dict(session.execute(spent).all()))
    return Allowance(limit, counts, session.scalar(turns_waiting) or 0)


def note_sent(session: Session, priorities: Iterable[int], now: datetime) -> None:
    for priority, count in Counter(priorities).items():
        if row := session.get(Sent, (_forget_at(now), priority)):
            row.count += count
        else:
            session.add(Sent(forget_at=_forget_at(now), priority=priority, count=count))


def _forget_at(now: datetime) -> datetime:
    rest = timedelta(minutes=_STEP_MINUTES - now.minute % _STEP_MINUTES)
    return now.replace(second=0, microsecond=0) + rest + _DAY
