"""Empties the outbox: each recipient's mail in order, with retries."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import bindparam, delete, exists, select, update
from sqlalchemy.orm import Session, aliased

from turnpost.server.outgoing.carriers import Blame, Carrier, Undelivered
from turnpost.server.outgoing.mime import compose
from turnpost.server.settings import Settings
from turnpost.server.store import Address, Database, Outgoing, Progress

log = logging.getLogger(__name__)

FIRST_WAIT = timedelta(seconds=5)
LONGEST_WAIT = timedelta(hours=1)
GIVE_UP_AFTER = timedelta(days=5)
# A crash sends at most one batch again, with the same Message-IDs.
_BATCH = 32

_earlier = aliased(Outgoing)
DUE = (
    select(Outgoing)
    .where(
        Outgoing.progress == Progress.WAITING,
        Outgoing.next_try_at <= bindparam("now"),
        ~exists().where(
            _earlier.recipient == Outgoing.recipient,
            _earlier.id < Outgoing.id,
            _earlier.progress == Progress.WAITING,
            _earlier.next_try_at > bindparam("now"),
        ),
    )
    .order_by(Outgoing.id)
    .limit(_BATCH)
)


@dataclass(frozen=True)
class Delivery:
    settings: Settings
    database: Database
    clock: Callable[[], datetime]
    carrier: Carrier

    async def drain(self) -> None:
        """Send all that is due, unless another process is doing so."""
        with self.database.alone("delivery") as alone:
            try:
                while alone and (batch := await asyncio.to_thread(self._due)):
                    await self._send(batch)
            finally:
                await self.carrier.rest()

    def _due(self) -> Sequence[tuple[Outgoing, bytes]]:
        with self.database.reading() as session:
            mails = session.scalars(DUE, {"now": self.clock()}).all()
        return [(mail, compose(mail, self.settings)) for mail in mails]

    async def _send(self, batch: Sequence[tuple[Outgoing, bytes]]) -> None:
        sent: list[int] = []
        failed: dict[int, Undelivered] = {}
        held_back: set[str] = set()
        outage: Undelivered | None = None
        try:
            for mail, raw in batch:
                if mail.recipient in held_back:
                    continue
                try:
                    if outage:
                        raise outage
                    await self.carrier.send(mail, raw)
                except Undelivered as failure:
                    log.warning("Mail %d to %s is not sent: %s", mail.id, mail.recipient, failure)
                    failed[mail.id] = failure
                    held_back.add(mail.recipient)
                    outage = failure if failure.blame is Blame.CARRIER else None
                else:
                    sent.append(mail.id)
        finally:  # Also when the server stops mid-batch, or those mails would go twice.
            await asyncio.shield(asyncio.to_thread(self._record, sent, failed))

    def _record(self, sent: list[int], failed: dict[int, Undelivered]) -> None:
        with self.database.writing() as session:
            session.connection().execute(delete(Outgoing).where(Outgoing.id.in_(sent)))
            for number, failure in failed.items():
                if mail := session.get(Outgoing, number):  # The admin may have dropped it.
                    _note_failure(session, mail, failure, self.clock())


def _note_failure(session: Session, mail: Outgoing, failure: Undelivered, now: datetime) -> None:
    mail.error = str(failure)
    mail.next_try_at = now + min(FIRST_WAIT * 2 ** min(mail.tries, 20), LONGEST_WAIT)
    mail.tries += 1
    if failure.blame is Blame.RECIPIENT:
        mail.progress = Progress.REFUSED
        theirs = update(Address).where(Address.email == mail.recipient)
        session.execute(theirs.values(bounces=Address.bounces + 1))
    elif now - mail.queued_at >= GIVE_UP_AFTER:
        mail.progress = Progress.EXPIRED
