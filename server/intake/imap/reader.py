"""The IMAP door: reads each mail that arrives in a folder, once, and then deletes it.

Mail with no command and no token stays, unread, for the admin.
"""

import asyncio
import logging
import threading
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from turnpost.server.club.transaction import Club, Transaction
from turnpost.server.config.settings import SetupError
from turnpost.server.intake.arrival import Arrival, Receive
from turnpost.server.intake.imap.connection import IDENTITY_FIELDS, Mailbox, open_mailbox
from turnpost.server.intake.reading import addresses, recipient_fields
from turnpost.server.intake.reading.headers import Headers
from turnpost.server.intake.reception import DATABASE_DOWN, tell_of_refusal
from turnpost.server.isolation.traces import trace_of
from turnpost.server.store import Unavailable
from turnpost.server.store.imap_folders import Folder

log = logging.getLogger(__name__)

_FIRST_WAIT_SECONDS = 1.0
_LONGEST_OUTAGE_WAIT_SECONDS = 120.0
# Each new connection forgets the mail that has gone.
_CONNECTION_SECONDS = 3600
# New mail waits for no more than this many that were put off.
_RETRIES_AT_ONCE = 10
_LINGER_SECONDS = 10


class ImapReader:
    """Several servers may read one folder: a UID is noted in its command's transaction."""

    def __init__(self, club: Club, receive: Receive) -> None:
        self._club, self._receive = club, receive
        self._imap = club.settings.imap
        self._folder: Folder | None = None
        #: When to try each such UID again, the earliest first.
        self._put_off: dict[int, float] = {}
        self._stop = threading.Event()
        self._outage_wait = _FIRST_WAIT_SECONDS
        #: Whether the folder is being read.
        self.is_healthy = False

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        # IMAPClient blocks, for as long as a host stalls; that must not hold up the exit.
        thread = threading.Thread(target=self._keep_reading, name="imap", daemon=True)
        thread.start()
        try:
            yield
        finally:
            self._stop.set()
            await asyncio.to_thread(thread.join, _LINGER_SECONDS)

    def _keep_reading(self) -> None:
        while not self._stop.is_set():
            try:
                with open_mailbox(self._club.settings) as mailbox:
                    self._read(mailbox)
                continue
            except SetupError as error:
                log.error("The mailbox is not being read. %s", error)
            except Unavailable as error:
                log.error("The mailbox waits for the database: %s", error)
            except Exception as error:
                log.error("Reading the mailbox hit a bug: %s", trace_of(error))
            self.is_healthy = False
            self._stop.wait(self._outage_wait)
            self._outage_wait = min(2 * self._outage_wait, _LONGEST_OUTAGE_WAIT_SECONDS)

    def _read(self, mailbox: Mailbox) -> None:
        folder = Folder.at(self._imap, mailbox.validity)
        if folder != self._folder:
            self._folder, self._put_off = folder, {}
        highest, new = self._catch_up(mailbox, folder)
        if not self.is_healthy:
            log.info("Reading %s at %s", self._imap.folder, self._imap.host)
        wait = _FIRST_WAIT_SECONDS
        leave_at = time.monotonic() + min(_CONNECTION_SECONDS, mailbox.login_seconds)
        while not self._stop.is_set() and time.monotonic() < leave_at:
            self._take_each(mailbox, folder, new)
            self.is_healthy, self._outage_wait = True, _FIRST_WAIT_SECONDS
            now = time.monotonic()
            due = [uid for uid, at in self._put_off.items() if at <= now][:_RETRIES_AT_ONCE]
            self._take_each(mailbox, folder, sorted(due))
            if new:
                wait = _FIRST_WAIT_SECONDS
            elif not due:
                # Short waits at first: news that comes just as IDLE begins can go unheard.
                mailbox.wait(min(wait, self._imap.poll_seconds), self._stop)
                wait = min(2 * wait, self._imap.poll_seconds)
            new = mailbox.uids(above=highest)
            highest = max(new, default=highest)

    def _catch_up(self, mailbox: Mailbox, folder: Folder) -> tuple[int, list[int]]:
        """Square our notes with the folder. Returns its highest UID, and the mail to read."""
        with self._club.looking() as tx:
            is_known = folder.is_known(tx.session)
        if not is_known:
            marks = {uid: self._mark(fields) for uid, fields in mailbox.headers(mailbox.uids())}
            if old := self._club.run(lambda tx: folder.take_stock(tx.session, marks)):
                log.warning(
                    "This is a new mailbox to the club, so its mails are left alone: %d."
                    " To have one run, move it out of %s and back",
                    old,
                    self._imap.folder,
                )
        # The notes come first, or a mail that another server notes just now would seem gone.
        with self._club.looking() as tx:
            noted = folder.noted(tx.session)
        present = mailbox.uids()
        self._club.run(lambda tx: folder.forget(tx.session, noted.keys() - present))
        for uid in present:
            if noted.get(uid) and self._imap.delete:
                mailbox.delete(uid)
        unread = [uid for uid in present if uid not in noted and uid not in self._put_off]
        return max(present, default=0), unread

    def _take_each(self, mailbox: Mailbox, folder: Folder, uids: list[int]) -> None:
        for uid in uids:
            if self._stop.is_set():
                return
            self._put_off.pop(uid, None)
            try:
                self._take(mailbox, folder, uid)
            except Unavailable:
                raise
            except Exception:
                self._try_later(uid)  # A mail that the host cannot serve must not block the rest.
                raise

    def _try_later(self, uid: int) -> None:
        self._put_off[uid] = time.monotonic() + self._imap.poll_seconds

    def _take(self, mailbox: Mailbox, folder: Folder, uid: int) -> None:
        if (fields := dict(mailbox.headers([uid])).get(uid)) is None:
            return
        settings = self._club.settings
        mark = self._mark(fields)

        def claim(tx: Transaction, is_for_the_club: bool = False) -> bool:
            to_delete = is_for_the_club and self._imap.delete
            return folder.note(tx.session, uid, mark, to_delete=to_delete)

        if not addresses.own_parts(recipient_fields(fields), settings):
            log.info("Mail with UID %d is left alone: it is not to %s", uid, settings.address)
            self._club.run(claim)
            return
        if (raw := mailbox.content(uid, settings.limits.mail_bytes + 1)) is None:
            return
        # The last host writes the envelope's sender into Return-Path (RFC 5321, 4.4).
        mail_from = addresses.mailbox(fields.get("return-path") or fields.get("from"))
        arrival = Arrival(raw, mail_from, (), claim)
        answer = self._receive(arrival)
        if answer is DATABASE_DOWN:  # No later mail may get ahead when it is back.
            raise Unavailable(f"the mail with UID {uid} is kept")
        if answer.code >= 500:  # It stays in the mailbox, for the admin to see.
            tell_of_refusal(self._club, arrival, answer)
        elif answer.code >= 400:
            self._try_later(uid)
        else:
            with self._club.looking() as tx:  # Another server may have chosen to leave it.
                is_done_with = folder.is_to_be_deleted(tx.session, uid)
            if is_done_with:
                mailbox.delete(uid)

    def _mark(self, fields: Headers) -> str:
        return self._club.signer.digest("imap", *(fields.get(n).split() for n in IDENTITY_FIELDS))
