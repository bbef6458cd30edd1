"""After an erasure, clears the Maildir, and the database's files where deleted rows linger."""

import logging
import time
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import delete, select

from turnpost.server.club.transaction import Club, Transaction
from turnpost.server.outgoing import delivered
from turnpost.server.store import Address, Erasure, Invitation, Outgoing
from turnpost.server.store.files import using_data_dir

log = logging.getLogger(__name__)

#: The goodbye holds the address, so it gets one try, within this time.
_GOODBYE_WAITS = timedelta(hours=1)
#: In the Maildir it stays for this many seconds, so that `turnpost send` can print it.
_GOODBYE_STAYS = 5
#: Writers wait meanwhile, so a large club spends at most this share of its time on it.
_MOST_OF_THE_TIME = 0.02


def schedule(tx: Transaction) -> None:
    """Have the files rewritten once this transaction's goodbye has gone out."""
    tx.session.merge(Erasure(receipt=tx.receipt, at=tx.now))


def scrub(club: Club) -> bool:
    """Finish each erasure whose goodbye has gone. Return False if a reader was in the way."""
    if receipts := club.run(_drop_goodbyes):
        _clear_maildir(club)
        if not club.database.scrub():
            return False
        done = delete(Erasure).where(Erasure.receipt.in_(receipts))
        club.run(lambda tx: tx.session.execute(done))
    return True


def _drop_goodbyes(tx: Transaction) -> list[str]:
    """Delete the goodbyes that have had their try, and return the erasures that are now ready."""
    ready = []
    for erasure in tx.session.scalars(select(Erasure)).all():
        is_late = abs(tx.now - erasure.at) >= _GOODBYE_WAITS
        caused = tx.session.scalars(select(Outgoing).filter_by(receipt=erasure.receipt))
        goodbyes = [mail for mail in caused if mail.headers["Auto-Submitted"] == "auto-replied"]
        if all(mail.error or is_late for mail in goodbyes) and not _is_being_read(tx, erasure):
            for mail in goodbyes:
                tx.session.delete(mail)
            ready.append(erasure.receipt)
    return ready


def _is_being_read(tx: Transaction, erasure: Erasure) -> bool:
    files = delivered.delivered_for(tx.settings.maildir, erasure.receipt)
    return any(abs(time.time() - file.stat().st_mtime) < _GOODBYE_STAYS for file in files)


def _clear_maildir(club: Club) -> None:
    """Keep only the mail for addresses that the club still holds, since it has forgotten theirs."""
    with using_data_dir(club.settings.data_dir, create=False):
        # The files are listed first, so that the welcome of one who joins meanwhile stays.
        recipients = delivered.recipients_in(club.settings.maildir)
        with club.reading() as tx:
            held = set(tx.session.scalars(select(Address.email).union(select(Invitation.email))))
        for file, email in recipients.items():
            if email not in held:
                file.unlink(missing_ok=True)


@dataclass
class Scrubber:
    club: Club
    _not_before: float = 0

    def scrub_if_due(self) -> None:
        began = time.monotonic()
        with self.club.reading() as tx:
            if began < self._not_before or not tx.session.scalar(select(Erasure).limit(1)):
                return
        try:
            if not scrub(self.club):
                log.warning("Erased data stays in the database's log until a long reader ends")
        finally:
            self._not_before = began + (time.monotonic() - began) / _MOST_OF_THE_TIME
