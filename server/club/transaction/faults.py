"""What went wrong, for the admin: mail that hit a bug of ours, and faults of a game's code."""

from collections.abc import Sequence

from sqlalchemy import select

from turnpost.server.club.transaction import Transaction
from turnpost.server.store import Fault

MOST_TRIES = 3


def note_fault(tx: Transaction, key: str, trace: str, board: int | None = None) -> int:
    """Count a failure of what this key names, and say how many it has had."""
    fault = tx.session.get(Fault, key) or Fault(key=key, sender=tx.sender.email, count=0)
    fault.count += 1
    fault.trace, fault.last_at, fault.board = trace, tx.now, board
    tx.session.add(fault)
    return fault.count


def latest_faults(tx: Transaction) -> Sequence[Fault]:
    return tx.session.scalars(select(Fault).order_by(Fault.last_at.desc()).limit(100)).all()
