"""Mails imported players their way in, a few at a time."""

from sqlalchemy import exists, select

from turnpost.server.club.members import sign_ins
from turnpost.server.club.transaction import Club, Transaction
from turnpost.server.store import AccountState, MailPriority, Outgoing, Player, Progress

_AT_ONCE = 25
# A welcome's code and link age from when it is written, so none is written while the daily limit
# or the relay holds the last ones back.
_IS_HELD_UP = exists().where(
    Outgoing.progress == Progress.WAITING,
    Outgoing.priority == MailPriority.BROADCAST,
    Outgoing.tries == 0,
)
_NEXT = (
    select(Player.id)
    .where(Player.is_owed_welcome, Player.state == AccountState.ACTIVE)
    .order_by(Player.id)
    .limit(_AT_ONCE)
)


def queue_some(club: Club) -> bool:
    """False if there is none to queue now."""
    with club.reading() as tx:
        if tx.session.scalar(_NEXT) is None or tx.session.scalar(select(_IS_HELD_UP)):
            return False
    club.run(_queue_some)
    return True


def _queue_some(tx: Transaction) -> None:
    for number in tx.session.scalars(_NEXT).all():
        sign_ins.mail_way_in(tx, tx.session.get_one(Player, number))
