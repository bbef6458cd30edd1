"""The club, and one transaction on it: for a mail, a click or a tick of the clocks."""

import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum, auto
from itertools import count
from typing import TypeVar

from sqlalchemy.orm import Session

from turnpost.server.club.transaction.passwords import PasswordHashes
from turnpost.server.club.transaction.refusal import Refusal, TryLater
from turnpost.server.config.settings import Settings
from turnpost.server.identity.tokens import Signer
from turnpost.server.isolation.waiting import NotYet, at_most
from turnpost.server.store import Database, Player

ResultT = TypeVar("ResultT")
Clock = Callable[[], datetime]
#: For how many seconds a transaction or a page waits for a plugin, before it lets others by.
PATIENCE = 0.05


def utc_now() -> datetime:
    return datetime.now(UTC)


@dataclass(frozen=True)
class Sender:
    """Whom a transaction answers by mail. The web, the clocks and the admin have no address."""

    email: str = ""
    message_id: str | None = None
    forged: bool = False
    #: It is a browser, which gets a page for its answer.
    is_on_web: bool = False

    @property
    def own_email(self) -> str:
        """The address, as far as it proves who wrote."""
        return "" if self.forged else self.email

    def is_from_own_address(self, player: Player) -> bool:
        return player.has_address(self.own_email)


NOBODY = Sender()


class PasswordSource(StrEnum):
    """Where a password comes from. Each source has its own budget of wrong ones for a player."""

    #: The player's own browser, or a mail that they have confirmed. No stranger can use this up.
    RECOGNISED = auto()
    #: A mail that gives one of the player's addresses as its `From`, which may be forged.
    OWN_ADDRESS = auto()
    ELSEWHERE = auto()


@dataclass(frozen=True)
class Event:
    """Something that has happened. The rules append it, and `notifications` makes mail of it."""


@dataclass
class Transaction:
    settings: Settings
    signer: Signer
    session: Session
    now: datetime
    hashes: PasswordHashes
    sender: Sender = NOBODY
    #: False if it only reads, and so holds up no one.
    holds_lock: bool = True
    #: Names this transaction in the log, and on the mails that it causes.
    receipt: str = field(default_factory=lambda: f"{random.getrandbits(48):012x}")
    #: What has happened in this step, and has yet to be told.
    events: list[Event] = field(default_factory=list)
    #: How many mails this transaction has queued, and how many the computer or a broadcast will.
    mails_queued: int = 0
    mails_to_come: int = 0
    #: The last player whose right password or token has been shown.
    authenticated: Player | None = None
    #: The player whose own browser this comes from, or who has confirmed it from their mailbox.
    recognised: Player | None = None
    #: The userid and the source of each wrong password.
    wrong_passwords: list[tuple[str, PasswordSource]] = field(default_factory=list)

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """If the block raises, its changes and events are taken back. The rest goes on."""
        events, mails_to_come = len(self.events), self.mails_to_come
        try:
            with self.session.begin_nested():
                yield
        except Exception:
            del self.events[events:]
            self.mails_to_come = mails_to_come
            raise


@dataclass
class Club:
    settings: Settings
    database: Database
    signer: Signer
    #: Acts on the events that a piece of work leaves behind, before its commit.
    before_commit: Callable[[Transaction], None]
    clock: Clock = utc_now
    #: Called with each transaction after its commit, from the thread that ran it.
    listeners: list[Callable[[Transaction], None]] = field(default_factory=list)
    _verified: dict[str, str] = field(default_factory=dict, repr=False)

    def run(self, work: Callable[[Transaction], ResultT], sender: Sender = NOBODY) -> ResultT:
        """Commit the work together with the mail that it causes, or nothing if it raises.

        `work` may run more than once (see `waiting`), so it changes nothing but the transaction.
        """
        attempt = self.attempts_at(work, sender)
        while True:
            try:
                return attempt()
            except NotYet as not_yet:
                not_yet.finish()

    def attempts_at(
        self, work: Callable[[Transaction], ResultT], sender: Sender = NOBODY
    ) -> Callable[[], ResultT]:
        """For a caller that waits in its own way. Each attempt may raise NotYet."""
        hashes, tries = PasswordHashes(self.signer, self._verified), count(1)

        def attempt() -> ResultT:
            # Longer each time, so that work with very many slow questions still gets to its end.
            with at_most(PATIENCE * next(tries)), self.database.writing() as session:
                tx = Transaction(self.settings, self.signer, session, self.clock(), hashes, sender)
                result = _run_with_hashes(work, tx)
                self.before_commit(tx)
            for listener in self.listeners:
                listener(tx)
            return result

        return attempt

    @contextmanager
    def reading(self, sender: Sender = NOBODY) -> Iterator[Transaction]:
        """A transaction that only reads: it holds up no writer, and nothing of it is kept."""
        with self.database.reading() as session:
            hashes = PasswordHashes(self.signer, self._verified)
            yield Transaction(
                self.settings, self.signer, session, self.clock(), hashes, sender, holds_lock=False
            )


def _run_with_hashes(work: Callable[[Transaction], ResultT], tx: Transaction) -> ResultT:
    """Neither a result nor a refusal counts while a hash that it needed is not computed."""
    hashes = tx.hashes
    try:
        result = work(tx)
    except (Refusal, TryLater):
        if hashes.lacks_a_check:
            raise NotYet(hashes.compute) from None
        raise
    if hashes.is_incomplete:
        raise NotYet(hashes.compute)
    return result
