"""Reads each mail that arrives in an IMAP folder, once, and then deletes it.

Mail with no command and no token stays, unread, for the admin.
"""

import asyncio
import logging
import threading
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

from turnpost.server.club.transaction import Club, Transaction
from turnpost.server.config.settings import SetupError
from turnpost.server.intake.arrival import Arrival, Receive
from turnpost.server.intake.imap.connection import IDENTITY_HEADERS, Mailbox, open_mailbox
from turnpost.server.intake.reading import addresses
from turnpost.server.intake.reading.mime import Part
from turnpost.server.intake.reception import DATABASE_DOWN, TRY_AGAIN, tell_of_refusal
from turnpost.server.isolation.traces import trace_of
from turnpost.server.outgoing import troubles
from turnpost.server.outgoing.blame import Blame
from turnpost.server.outgoing.carriers import Undelivered
from turnpost.server.outgoing.troubles import Source
from turnpost.server.store import Unavailable
from turnpost.server.store.imap_folders import NO_MARK, Folder

log = logging.getLogger(__name__)

_FIRST_WAIT_SECONDS = 1.0
_LONGEST_OUTAGE_WAIT_SECONDS = 120.0
# We connect anew this often, since that is when mail that has gone is forgotten.
_CONNECTION_SECONDS = 3600
# New mail waits behind at most this many retries.
_RETRIES_AT_ONCE = 10
_SHUTDOWN_SECONDS = 10


class ImapReader:
    """Several servers may read one folder: a UID is noted in its command's transaction."""

    def __init__(self, club: Club, receive: Receive, on_all_read: Callable[[], None]) -> None:
        self._club, self._receive, self._on_all_read = club, receive, on_all_read
        self._imap = club.settings.imap
        self._folder: Folder | None = None
        #: When to try each mail that was put off again, by its UID, the earliest first.
        self._retry_at: dict[int, float] = {}
        #: Those of them that could not even be read. Any of these may hold a move.
        self._unread: set[int] = set()
        self._stop = threading.Event()
        self._outage_wait = _FIRST_WAIT_SECONDS
        #: Whether all mail in the folder is being read.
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
            await asyncio.to_thread(thread.join, _SHUTDOWN_SECONDS)

    def _keep_reading(self) -> None:
        while not self._stop.is_set():
            try:
                with open_mailbox(self._club.settings) as mailbox:
                    self._read(mailbox)
                continue
            except SetupError as error:
                log.error("The mailbox is not being read. %s", error)
                self._note_trouble(str(error))
            except Unavailable as error:
                log.error("The mailbox waits for the database: %s", error)
                self.is_healthy = False
            except Exception as error:
                log.error("Reading the mailbox hit a bug: %s", trace_of(error))
                self._note_trouble(f"It hit a bug: {trace_of(error)}")
            self._stop.wait(self._outage_wait)
            self._outage_wait = min(2 * self._outage_wait, _LONGEST_OUTAGE_WAIT_SECONDS)

    def _note_trouble(self, reason: str) -> None:
        """Store it, so that the clocks stand still and doctor can tell of it."""
        self.is_healthy = False
        advice = "Until it can, the players' clocks wait."
        if self._unread:
            advice += (
                f" It fails on the mail with UID {min(self._unread)}, which you may move away."
            )
        failure = Undelivered(Blame.CARRIER, reason, advice)
        with suppress(Unavailable):  # Without the database, the clocks stand still anyway.
            self._club.run(lambda tx: troubles.note(tx.session, Source.MAILBOX, failure, tx.now))

    def _note_all_read(self) -> None:
        with self._club.reading() as tx:  # Another server may have stored it, or an earlier run.
            is_stored = troubles.find(tx.session, Source.MAILBOX) is not None
        if is_stored:
            self._club.run(lambda tx: troubles.clear(tx.session, Source.MAILBOX))
        self.is_healthy = True
        self._on_all_read()

    def _read(self, mailbox: Mailbox) -> None:
        folder = Folder.at(self._imap, mailbox.validity)
        if folder != self._folder:
            self._folder, self._retry_at, self._unread = folder, {}, set()
        highest, new = self._catch_up(mailbox, folder)
        if not self.is_healthy:
            log.info("Reading %s at %s", self._imap.folder, self._imap.host)
        wait = _FIRST_WAIT_SECONDS
        leave_at = time.monotonic() + min(_CONNECTION_SECONDS, mailbox.login_seconds)
        while not self._stop.is_set() and time.monotonic() < leave_at:
            self._take_each(mailbox, folder, new)
            self._outage_wait = _FIRST_WAIT_SECONDS
            if not (self._unread or self._stop.is_set()):
                self._note_all_read()
            now = time.monotonic()
            due = [uid for uid, at in self._retry_at.items() if at <= now][:_RETRIES_AT_ONCE]
            self._take_each(mailbox, folder, sorted(due))
            if new:
                wait = _FIRST_WAIT_SECONDS
            elif not due:
                # The first waits are short, since news can go unheard just as IDLE begins.
                mailbox.wait(min(wait, self._imap.poll_seconds), self._stop)
                wait = min(2 * wait, self._imap.poll_seconds)
            new = mailbox.uids(above=highest)
            highest = max(new, default=highest)

    def _catch_up(self, mailbox: Mailbox, folder: Folder) -> tuple[int, list[int]]:
        """Bring our records up to date. Returns the folder's highest UID, and the mail to read."""
        with self._club.reading() as tx:
            is_known = folder.is_known(tx.session)
        if not is_known:
            uids = mailbox.uids()
            marks = dict.fromkeys(uids, NO_MARK)
            for uid, headers in mailbox.available_headers(uids).items():
                marks[uid] = self._fingerprint(headers)
            if old := self._club.run(lambda tx: folder.record_existing_mail(tx.session, marks)):
                log.warning(
                    "This is a new mailbox to the club, so its mails are left alone: %d."
                    " To have one run, move it out of %s and back",
                    old,
                    self._imap.folder,
                )
        # The records come first, or a mail that another server notes just now would seem gone.
        with self._club.reading() as tx:
            noted = folder.noted(tx.session)
        present = mailbox.uids()
        self._club.run(lambda tx: folder.forget(tx.session, noted.keys() - present))
        for uid in present:
            if noted.get(uid) and self._imap.delete:
                mailbox.delete(uid)
        unread = [uid for uid in present if uid not in noted and uid not in self._retry_at]
        return max(present, default=0), unread

    def _take_each(self, mailbox: Mailbox, folder: Folder, uids: list[int]) -> None:
        for uid in uids:
            if self._stop.is_set():
                return
            self._retry_at.pop(uid, None)
            self._unread.discard(uid)
            try:
                self._take(mailbox, folder, uid)
            except Unavailable:
                raise
            except Exception:
                self._try_later(uid)  # A mail that the host cannot serve must not block the rest.
                self._unread.add(uid)
                raise

    def _try_later(self, uid: int) -> None:
        self._retry_at[uid] = time.monotonic() + self._imap.poll_seconds

    def _take(self, mailbox: Mailbox, folder: Folder, uid: int) -> None:
        if (headers := mailbox.headers([uid]).get(uid)) is None:
            return
        settings = self._club.settings
        mark = self._fingerprint(headers)

        def claim(tx: Transaction, is_for_the_club: bool = False) -> bool:
            to_delete = is_for_the_club and self._imap.delete
            return folder.note(tx.session, uid, mark, to_delete=to_delete)

        if not addresses.find_own(addresses.recipient_headers(headers), settings.addresses):
            log.info("Mail with UID %d is left alone: it is not to %s", uid, settings.address)
            self._club.run(claim)
            return
        if (raw := mailbox.content(uid, settings.limits.mail_bytes + 1)) is None:
            return
        # The last host writes the envelope's sender into Return-Path (RFC 5321, 4.4).
        mail_from = addresses.first_address(headers.get("return-path") or headers.get("from", ""))
        arrival = Arrival(raw, mail_from, (), claim)
        reply = self._receive(arrival)
        if reply is DATABASE_DOWN:  # No later mail may get ahead when it is back.
            raise Unavailable(f"the mail with UID {uid} is kept")
        if reply.code >= 500:  # It stays in the mailbox, for the admin to see.
            tell_of_refusal(self._club, arrival, reply)
        elif reply.code >= 400:
            self._try_later(uid)
            if reply is TRY_AGAIN:  # The fault is ours, and not a budget of its sender's.
                self._unread.add(uid)
                self._note_trouble("A mail hit a fault of the server, which the log names.")
        else:
            with self._club.reading() as tx:  # Another server may have chosen to leave it.
                is_done_with = folder.is_to_be_deleted(tx.session, uid)
            if is_done_with:
                mailbox.delete(uid)

    def _fingerprint(self, headers: Part) -> str:
        """By this we know a mail again after the host has renumbered the folder."""
        values = (headers.get(name, "").split() for name in IDENTITY_HEADERS)
        return self._club.signer.digest("imap", *values)
