"""Queues a broadcast for a few players at a time, so that other mail gets between."""

from sqlalchemy import select

from turnpost.server.club.boards.talk import TAKES_BROADCASTS
from turnpost.server.club.members.events import MessageWritten
from turnpost.server.club.transaction import Club, Transaction
from turnpost.server.store import Broadcast, Player

_AT_ONCE = 100


def queue_some(club: Club) -> bool:
    """False if no broadcast waits."""
    with club.reading() as tx:
        if tx.session.scalar(select(Broadcast.id).limit(1)) is None:
            return False
    club.run(_queue_some)
    return True


def _queue_some(tx: Transaction) -> None:
    broadcast = tx.session.scalar(select(Broadcast).order_by(Broadcast.id).limit(1))
    if broadcast is None:
        return
    others = select(Player).where(TAKES_BROADCASTS, Player.id > broadcast.done_to)
    players = tx.session.scalars(others.order_by(Player.id).limit(_AT_ONCE)).unique().all()
    author = tx.session.get_one(Player, broadcast.author_id)
    tx.receipt = broadcast.receipt
    tx.events.append(MessageWritten(author, tuple(players), broadcast.text, to_all=True))
    if len(players) < _AT_ONCE:
        tx.session.delete(broadcast)
    else:
        broadcast.done_to = players[-1].id
