"""The daily limit: what went out in the last 24 hours, and which mail there is still room for."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import bindparam, func, select
from sqlalchemy.orm import Session

from turnpost.server.store import MailPriority, Outgoing, Progress, Sent

_DAY = timedelta(days=1)
#: Mail is counted in steps this long, each for a day from its end.
_STEP_MINUTES = 5
_SPENT = (
    select(Sent.need, func.sum(Sent.count))
    .where(Sent.forget_at > bindparam("now"), Sent.forget_at <= bindparam("latest"))
    .group_by(Sent.need)
)
_TURNS_WAITING = select(func.count()).where(
    Outgoing.progress == Progress.WAITING, Outgoing.need == MailPriority.TURN
)


@dataclass(frozen=True)
class _Share:
    #: It goes while less than this much of the limit is spent, and less than that on its kind.
    in_all: float
    of_its_own: float = 1
    #: A day later it would only confuse.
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

    def has_room(self, need: int) -> bool:
        if self.limit is None:
            return True
        share, kept = (
            _SHARES[MailPriority(need)],
            0 if need == MailPriority.TURN else self.turns_waiting,
        )
        return (
            self.spent.total() + kept < share.in_all * self.limit
            and self.spent[need] < share.of_its_own * self.limit
        )

    def spend(self, need: int) -> None:
        self.spent[need] += 1
        self.turns_waiting -= need == MailPriority.TURN

    @property
    def holds_turns(self) -> bool:
        return self.turns_waiting > 0 and not self.has_room(MailPriority.TURN)

    @property
    def held(self) -> list[MailPriority]:
        """The kinds of mail that must wait for room."""
        return [need for need in MailPriority if not (self.has_room(need) or is_dropped(need))]


def is_dropped(need: int) -> bool:
    """Whether such mail is left unsent when there is no room for it."""
    return _SHARES[MailPriority(need)].is_dropped


def allowance(session: Session, limit: int | None, now: datetime) -> Allowance:
    if limit is None:
        return Allowance(None, Counter())
    # What a clock that was ahead has dated later does not count.
    today = {"now": now, "latest": _forget_at(now + timedelta(hours=1))}
    spent = Counter(dict(session.execute(_SPENT, today).all()))
    return Allowance(limit, spent, session.scalar(_TURNS_WAITING) or 0)


def note_sent(session: Session, needs: Iterable[int], now: datetime) -> None:
    for need, count in Counter(needs).items():
        if row := session.get(Sent, (_forget_at(now), need)):
            row.count += count
        else:
            session.add(Sent(forget_at=_forget_at(now), need=need, count=count))


def _forget_at(now: datetime) -> datetime:
    rest = timedelta(minutes=_STEP_MINUTES - now.minute % _STEP_MINUTES)
    return now.replace(second=0, microsecond=0) + rest + _DAY
