"""The memory of what has already run, so that it does not run twice."""

from collections.abc import Iterable
from datetime import timedelta

from sqlalchemy import bindparam, delete, select, text, update

from turnpost.server.club.transaction import Transaction
from turnpost.server.store import Seen

# One statement, since each mail runs it twice. Both databases spell it alike.
_NOTE = text(
    "INSERT INTO seen (key, forget_at) VALUES (:key, :forget_at) ON CONFLICT (key)"
    " DO UPDATE SET forget_at = excluded.forget_at WHERE seen.forget_at <= :now"
    " OR (excluded.forget_at IS NULL AND seen.forget_at IS NOT NULL)"
).bindparams(
    bindparam("forget_at", type_=Seen.forget_at.type), bindparam("now", type_=Seen.forget_at.type)
)


def has_seen(tx: Transaction, *what: object) -> bool:
    is_fresh = Seen.forget_at.is_(None) | (Seen.forget_at > tx.now)
    found = select(Seen.key).where(Seen.key == tx.signer.digest(*what), is_fresh)
    return tx.session.scalar(found) is not None


def record_if_new(tx: Transaction, *what: object, remember: timedelta | None) -> bool:
    """Note `what` for a time, or for ever, and say whether it was new.

    Only a keyed digest is stored, since a command holds a password.
    """
    row = {"key": tx.signer.digest(*what), "forget_at": remember and tx.now + remember}
    return tx.session.connection().execute(_NOTE, row | {"now": tx.now}).rowcount > 0


def record_for_ever(tx: Transaction, many: Iterable[tuple[object, ...]]) -> None:
    """Note them all, in one statement."""
    if rows := [
        {"key": tx.signer.digest(*what), "forget_at": None, "now": tx.now} for what in many
    ]:
        tx.session.connection().execute(_NOTE, rows)


def record_answer(tx: Transaction, answer: str | None, *what: object, remember: timedelta) -> None:
    """Note `what`, with the answer that a repeat of it is to get. Only a repeat can read that."""
    record_if_new(tx, *what, remember=remember)
    sealed = answer and tx.signer.cipher(*what).encrypt(answer.encode()).decode()
    tx.session.execute(update(Seen).filter_by(key=tx.signer.digest(*what)).values(answer=sealed))


def answer_to(tx: Transaction, *what: object) -> str | None:
    sealed = tx.session.scalar(select(Seen.answer).filter_by(key=tx.signer.digest(*what)))
    return sealed and tx.signer.cipher(*what).decrypt(sealed).decode()


def forget(tx: Transaction, *what: object) -> None:
    tx.session.execute(delete(Seen).where(Seen.key == tx.signer.digest(*what)))
