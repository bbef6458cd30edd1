"""The outbox's queue: which mail is next, what became of each try, and whether it is stuck."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import bindparam, delete, exists, func, select, update
from sqlalchemy.orm import Session, aliased

from turnpost.server.outgoing import warnings
from turnpost.server.outgoing.blame import Blame
from turnpost.server.outgoing.carriers import Undelivered
from turnpost.server.store import Address, Outgoing, Player, Progress, Rank, Uptime

FIRST_WAIT = timedelta(seconds=5)
LONGEST_WAIT = timedelta(hours=1)
GIVE_UP_AFTER = timedelta(days=5)
STUCK_AFTER = timedelta(minutes=15)
#: After this many failed tries, a mail lets its recipient's later mail go ahead.
_TRIES_IN_ORDER = 3
#: A mail gets this many tries, even if it grew old while the club was in trouble.
_LEAST_TRIES = 10

HAS_FAILED = Outgoing.progress.in_([Progress.REFUSED, Progress.EXPIRED])
_IS_WAITING = Outgoing.progress == Progress.WAITING
_Earlier = aliased(Outgoing)

# Each mail runs the statements below, and building one takes longer than running it.
_IS_BEHIND = exists().where(
    _Earlier.recipient == Outgoing.recipient,
    _Earlier.progress == Progress.WAITING,
    _Earlier.rank == Outgoing.rank,
    _Earlier.id < Outgoing.id,
    _Earlier.priority.not_in(bindparam("held")),
)
#: Each recipient has a line for each rank, so mail keeps its order and recipients take turns.
#: Mail whose priority is `held` by the daily limit stands in no line.
_IS_FIRST_IN_LINE = _IS_WAITING & Outgoing.priority.not_in(bindparam("held")) & ~_IS_BEHIND
_DUE = select(Outgoing).where(
    _IS_FIRST_IN_LINE,
    Outgoing.next_try_at <= bindparam("now"),
    Outgoing.recipient.not_in(bindparam("busy")),
)
_NEXT = _DUE.order_by(Outgoing.rank, Outgoing.id).limit(bindparam("most"))
_NEXT_PROBE = _DUE.order_by(Outgoing.next_try_at, Outgoing.id).limit(1)
_IS_DONE = Outgoing.id.in_(bindparam("done"))
_STARTING_A_DAY = select(Outgoing).where(
    _IS_DONE, Outgoing.warning_for.is_not(None) | Outgoing.reset_digest.is_not(None)
)
_DELETE_DONE = delete(Outgoing).where(_IS_DONE)
_NOTE_MAILED = update(Uptime).values(mailed_at=bindparam("now"))


@dataclass(frozen=True)
class Outcome:
    """What became of a mail that was due."""

    priority: int
    failure: Undelivered | None = None
    #: It was tried to see if the club's own trouble is over.
    was_probe: bool = False
    is_dropped: bool = False

    @property
    def is_sent(self) -> bool:
        return not (self.failure or self.is_dropped)


def next_mails(
    session: Session, now: datetime, most: int, busy: Collection[str], held: Sequence[int]
) -> Sequence[Outgoing]:
    """The mails to send now, but none to a recipient who is `busy` with another."""
    return session.scalars(_NEXT, {"now": now, "most": most, "busy": [*busy], "held": held}).all()


def next_probe(
    session: Session, now: datetime, busy: Collection[str], held: Sequence[int]
) -> Sequence[Outgoing]:
    """The one mail to try during a hold. They take turns, in case the trouble was about one."""
    return session.scalars(_NEXT_PROBE, {"now": now, "busy": [*busy], "held": held}).all()


def drop_overtaken(session: Session, sent: Collection[int]) -> None:
    """A board that the daily limit has held must not arrive after its later position."""
    for mail in session.scalars(select(Outgoing).where(Outgoing.id.in_(sent))).all():
        if mail.shows_board:
            overtaken = delete(Outgoing).where(
                Outgoing.recipient == mail.recipient,
                Outgoing.shows_board == mail.shows_board,
                Outgoing.id < mail.id,
                Outgoing.priority > mail.priority,
            )
            session.execute(overtaken)


def record(session: Session, outcomes: Mapping[int, Outcome], now: datetime) -> None:
    """Store what became of these mails, which are given by their ids."""
    if done := [number for number, outcome in outcomes.items() if outcome.failure is None]:
        for mail in session.scalars(_STARTING_A_DAY, {"done": done}).all():
            _start_its_day(session, mail, now)
        session.connection().execute(_DELETE_DONE, {"done": done})
    if any(outcome.is_sent for outcome in outcomes.values()):
        session.connection().execute(_NOTE_MAILED, {"now": now})
    for number, outcome in outcomes.items():
        failure = outcome.failure
        # The mail is gone if the admin has dropped it meanwhile.
        if failure and (unsent := session.get(Outgoing, number)):
            unsent.error = str(failure)
            unsent.is_deferred = failure.blame is Blame.MOMENT
            unsent.next_try_at = now
            if not (outcome.was_probe and failure.blame.is_the_clubs):
                _count_failed_try(session, unsent, failure.blame, now)


def _start_its_day(session: Session, mail: Outgoing, now: datetime) -> None:
    """The reader of a warning or a reset code has a day from when it went out."""
    if mail.warning_for:
        warnings.note_sent(session, mail)
    if mail.reset_digest:
        owner = update(Player).filter_by(reset_digest=mail.reset_digest)
        session.execute(owner.values(reset_until=now + timedelta(days=1)))


def _count_failed_try(session: Session, mail: Outgoing, blame: Blame, now: datetime) -> None:
    mail.next_try_at += min(FIRST_WAIT * (1 << min(mail.tries, 20)), LONGEST_WAIT)
    mail.tries += 1
    is_theirs = blame is Blame.RECIPIENT
    if is_theirs:
        for address in session.scalars(select(Address).filter_by(email=mail.recipient)).unique():
            address.count_bounce(now)
    if blame.is_final:
        mail.progress = Progress.REFUSED
    elif now - mail.queued_at >= GIVE_UP_AFTER and mail.tries >= _LEAST_TRIES:
        mail.progress = Progress.EXPIRED
    elif blame is not Blame.MOMENT and mail.tries >= _TRIES_IN_ORDER:
        mail.rank = Rank.STRAGGLER
    if mail.progress is not Progress.WAITING:
        warnings.note_unsent(session, mail, by_their_mailbox=is_theirs)


@dataclass(frozen=True)
class Backlog:
    waiting: int
    failed: int
    #: How long the oldest waiting mail has waited.
    age: timedelta


def backlog(session: Session, now: datetime) -> Backlog:
    oldest = func.min(Outgoing.queued_at).filter(_IS_WAITING)
    waiting, failed, since = session.execute(
        select(func.count().filter(_IS_WAITING), func.count().filter(HAS_FAILED), oldest)
    ).one()
    return Backlog(waiting, failed, now - (since or now))


def is_stuck(session: Session, now: datetime, held: Sequence[int]) -> bool:
    """Whether nothing has gone out for long, though mail waits for no fault of its recipient."""
    mailed_at, long_ago = session.scalar(select(Uptime.mailed_at)), now - STUCK_AFTER
    if mailed_at and long_ago < mailed_at <= now + STUCK_AFTER:
        return False
    overdue = select(Outgoing.id).where(_IS_FIRST_IN_LINE, Outgoing.queued_at <= long_ago)
    if mailed_at:  # A mail that keeps failing while later mail goes says nothing about the relay.
        overdue = overdue.where(
            (Outgoing.rank != Rank.STRAGGLER) | (Outgoing.queued_at >= mailed_at)
        )
    return session.scalar(overdue.where(~Outgoing.is_deferred).limit(1), {"held": held}) is not None
