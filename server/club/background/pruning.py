"""Erases what has had its time, so that only players and their games make the database grow."""

from datetime import datetime, timedelta

from sqlalchemy import BindParameter, bindparam, delete, exists, select, update

from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.uptime import sure_time
from turnpost.server.outgoing.progress import GIVE_UP_AFTER, HAS_FAILED
from turnpost.server.store import (
    AccountState,
    Board,
    Fault,
    HeldMail,
    Invitation,
    MailPriority,
    Outgoing,
    Player,
    Progress,
    Question,
    Removal,
    Seat,
    Seen,
    Sent,
    SentCopy,
    SignIn,
    Spending,
    upgrading,
)

FAILURES_KEPT = timedelta(days=30)
#: A signup can be confirmed by mail for so long, unless a newcomer has taken its userid.
_UNCONFIRMED_KEPT = timedelta(days=90)
_LAPSING = (
    Removal.forget_at,
    Seen.forget_at,
    Sent.forget_at,
    SentCopy.forget_at,
    Spending.forget_at,
    HeldMail.lapses_at,
    Invitation.lapses_at,
    Question.lapses_at,
    SignIn.lapses_at,
)
_BEFORE: BindParameter[datetime] = bindparam("before")
# Strangers can ask for more mail than the daily limit leaves them.
_GIVE_UP_ON_STRANGERS = (
    update(Outgoing)
    .filter_by(progress=Progress.WAITING, error=None)
    .where(
        Outgoing.priority.in_([MailPriority.NEWCOMER, MailPriority.STRANGER]),
        Outgoing.queued_at <= _BEFORE,
    )
    .values(progress=Progress.EXPIRED, error="It was never tried in time")
)
_BOARD_IS_SET_ASIDE = exists().where(Board.id == Fault.board, Board.set_aside_at.is_not(None))
#: Each statement comes with the age that a row must have reached.
_PRUNINGS = (
    *((delete(date.class_).where(date <= _BEFORE), timedelta()) for date in _LAPSING),
    (_GIVE_UP_ON_STRANGERS, GIVE_UP_AFTER),
    (delete(Outgoing).where(HAS_FAILED, Outgoing.next_try_at <= _BEFORE), FAILURES_KEPT),
    (delete(Fault).where(Fault.last_at <= _BEFORE, ~_BOARD_IS_SET_ASIDE), FAILURES_KEPT),
)
_UNCONFIRMED = (
    select(Player)
    .where(Player.state == AccountState.PENDING, Player.joined_at <= _BEFORE)
    .where(~exists().where(Seat.player_id == Player.id))
    .limit(10)
)


def prune(tx: Transaction) -> None:
    session, now = tx.session, sure_time(tx)
    for pruning, age in _PRUNINGS:
        session.connection().execute(pruning, {"before": now - age})
    for player in session.scalars(_UNCONFIRMED, {"before": now - _UNCONFIRMED_KEPT}).unique().all():
        session.delete(player)
    upgrading.erase_old_copies(tx.settings, now)
