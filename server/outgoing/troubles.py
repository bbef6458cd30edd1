"""The club's own trouble with sending. It is stored, so that doctor and /healthz can tell of it."""

from datetime import datetime, timedelta
from enum import StrEnum, auto

from sqlalchemy import delete
from sqlalchemy.orm import Session

from turnpost.server.outgoing import progress, quota
from turnpost.server.outgoing.blame import Blame
from turnpost.server.outgoing.carriers import Undelivered
from turnpost.server.store import Trouble

_BOUNCE_ALARMS_FOR = timedelta(hours=1)


class Source(StrEnum):
    #: The relay refused us. That trouble stands until a mail gets through.
    RELAY = auto()
    #: A bounce blamed the club. Nothing tells us when that trouble is over.
    BOUNCE = auto()


def note(session: Session, source: Source, failure: Undelivered, now: datetime) -> None:
    facts = {"blame": failure.blame, "reason": str(failure), "advice": failure.advice}
    session.merge(Trouble(source=source, last_at=now, **facts))


def find(session: Session, source: Source) -> Trouble | None:
    return session.get(Trouble, source)


def clear(session: Session, source: Source) -> None:
    session.execute(delete(Trouble).filter_by(source=source))


def holding_mail(session: Session, now: datetime) -> Trouble | None:
    """The relay's trouble, as long as mail waits on it."""
    relay = find(session, Source.RELAY)
    return relay if relay and progress.backlog(session, now).waiting else None


def is_holding_turns(session: Session, daily_limit: int | None, now: datetime) -> bool:
    if holding_mail(session, now):
        return True
    return quota.allowance(session, daily_limit, now).holds_turns


def alarm(session: Session, daily_limit: int | None, now: datetime) -> str | None:
    """What is wrong with sending, in words that anyone may read."""
    if relay := holding_mail(session, now):
        if relay.blame == Blame.QUOTA:
            return "mail is held: the relay's quota is used up"
        if relay.blame == Blame.ACCOUNT:
            return "mail is held: the relay refuses the club's account"
    bounce = find(session, Source.BOUNCE)
    if bounce and abs(now - bounce.last_at) < _BOUNCE_ALARMS_FOR:
        return "mail bounces through a fault of the club's own"
    allowance = quota.allowance(session, daily_limit, now)
    if allowance.holds_turns:
        return "turns are held: the daily limit is used up"
    if progress.is_stuck(session, now, allowance.held):
        return "mail is due, and none has gone out for long"
    return None
