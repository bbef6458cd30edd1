"""Empties the outbox, several mails at a time, so that one that hangs holds up no other."""

import asyncio
import logging
from collections import Counter
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import datetime

from turnpost.server.config.settings import Settings
from turnpost.server.isolation.traces import trace_of
from turnpost.server.outgoing import progress, quota, troubles
from turnpost.server.outgoing.blame import Blame
from turnpost.server.outgoing.carriers import SPARE_CONNECTIONS, Carrier, Undelivered
from turnpost.server.outgoing.hold import Hold
from turnpost.server.outgoing.mime import compose
from turnpost.server.outgoing.notices import Picture
from turnpost.server.outgoing.pictures import picture_of
from turnpost.server.outgoing.progress import Outcome
from turnpost.server.outgoing.quota import Allowance
from turnpost.server.outgoing.troubles import Source
from turnpost.server.store import Database, Outgoing, Rank

log = logging.getLogger(__name__)

_JOB = "delivery"
#: So many prompt mails, and so many others, are under way at most. A crash may send them again.
_AT_ONCE = 16
#: How long new mail can wait unseen while other mail is slow.
_LOOK_SECONDS = 0.1
#: A mail that takes longer gives up its lane, and goes on over a spare connection.
STALLED_SECONDS = 5.0


class Delivery:
    def __init__(
        self,
        settings: Settings,
        database: Database,
        clock: Callable[[], datetime],
        carrier: Carrier,
        sign: Callable[[bytes], bytes] | None = None,
    ) -> None:
        """`sign` adds the DKIM signature."""
        self._settings, self._database, self._clock = settings, database, clock
        self._carrier, self._sign = carrier, sign
        self._lanes = asyncio.Semaphore(settings.delivery.connections)
        # Bulk mail and retries leave one lane free.
        self._slow_lanes = asyncio.Semaphore(max(settings.delivery.connections - 1, 1))
        self._spare_lanes = asyncio.Semaphore(SPARE_CONNECTIONS)
        self._under_way: dict[asyncio.Task[None], Outgoing] = {}
        # What became of each mail, until that is stored. While the disk is full the outbox can be
        # read but not changed, and without this the same mail would go out at every pass.
        self._outcomes: dict[int, Outcome] = {}
        self._hold: Hold | None = None
        self._is_ending = False

    @property
    def is_paused(self) -> bool:
        """The club is in trouble, so no mail is tried or charged for a while."""
        is_busy = self._under_way or self._outcomes
        return not is_busy and bool(self._hold and self._hold.is_pausing(self._clock()))

    async def drain(self) -> None:
        """Send all that is due, unless another process is doing so."""
        await self._record()
        if self.is_paused:
            if await asyncio.to_thread(self._trouble_stands):
                return
            self._hold = None
        async with self._database.alone_async(_JOB) as alone:
            self._is_ending = False
            try:
                while alone and await self._start_more():
                    if self._under_way:
                        await asyncio.wait(self._under_way, timeout=_LOOK_SECONDS)
            except asyncio.CancelledError:
                for task in self._under_way:
                    task.cancel()
                raise
            finally:
                await self._end()

    def _trouble_stands(self) -> bool:
        """The admin may have cleared it, or another server has got a mail through."""
        with self._database.reading() as session:
            return troubles.find(session, Source.RELAY) is not None

    async def _start_more(self) -> bool:
        """False once there is no more to do."""
        self._under_way = {task: mail for task, mail in self._under_way.items() if not task.done()}
        busy = {mail.recipient for mail in self._under_way.values()}
        await self._record()
        hold = self._hold
        if hold and hold.is_pausing(self._clock()):
            return bool(self._under_way)
        mails, allowance = await asyncio.to_thread(self._next, busy, is_probing=bool(hold))
        alike = Counter(map(_is_prompt, self._under_way.values()))
        for mail in mails:
            if mail.recipient in busy or alike[_is_prompt(mail)] >= _AT_ONCE:
                continue
            if allowance.has_room(mail.need):
                allowance.spend(mail.need)
                busy.add(mail.recipient)
                alike[_is_prompt(mail)] += 1
                self._under_way[asyncio.create_task(self._deliver(mail, hold))] = mail
                if hold:
                    hold.tried_at, hold.tries = self._clock(), hold.tries + 1
            elif quota.is_dropped(mail.need):
                log.info("Mail %d to %s is dropped, to spare the limit", mail.id, mail.recipient)
                self._outcomes[mail.id] = Outcome(mail.need, is_dropped=True)
        return bool(self._under_way or self._outcomes)

    def _next(self, busy: set[str], *, is_probing: bool) -> tuple[Sequence[Outgoing], Allowance]:
        self._database.require_claim(_JOB)
        with self._database.reading() as session:
            now = self._clock()
            allowance = quota.allowance(session, self._settings.delivery.daily_limit, now)
            for mail in self._under_way.values():
                allowance.spend(mail.need)
            if is_probing:
                return progress.next_probe(session, now, busy=busy, held=allowance.held), allowance
            most = 2 * _AT_ONCE
            return progress.next_mails(session, now, most, busy, allowance.held), allowance

    async def _deliver(self, mail: Outgoing, probes: Hold | None) -> None:
        failure = None
        try:
            raw = await self._compose(mail)
            async with AsyncExitStack() as lanes:
                if not _is_prompt(mail):
                    await lanes.enter_async_context(self._slow_lanes)
                await lanes.enter_async_context(self._lane())
                if self._is_ending or self._hold not in (None, probes):
                    return
                await self._carrier.send(mail, raw)
        except Undelivered as undelivered:
            log.warning("Mail %d to %s is not sent: %s", mail.id, mail.recipient, undelivered)
            failure = undelivered
        except Exception as error:
            log.error("Mail %d hit a bug: %s", mail.id, trace_of(error))
            failure = Undelivered(Blame.ATTEMPT, trace_of(error))
        self._outcomes[mail.id] = Outcome(mail.need, failure, was_probe=probes is not None)
        if failure and failure.blame.is_the_clubs:
            self._hold_for(failure)
        elif probes and self._hold is probes:
            log.info("Mail is no longer held")
            self._hold = None

    def _hold_for(self, failure: Undelivered) -> None:
        if self._hold is None or self._hold.failure.blame is not failure.blame:
            log.error("All mail is held: %s. %s", str(failure).rstrip("."), failure.advice)
            self._hold = Hold(failure, self._clock())
        self._hold.failure, self._hold.tried_at = failure, self._clock()

    @asynccontextmanager
    async def _lane(self) -> AsyncIterator[None]:
        held = self._lanes

        async def change_lanes() -> None:
            nonlocal held
            await self._spare_lanes.acquire()
            held.release()
            held = self._spare_lanes

        await held.acquire()
        changing: list[asyncio.Task[None]] = []
        timer = asyncio.get_running_loop().call_later(
            STALLED_SECONDS, lambda: changing.append(asyncio.create_task(change_lanes()))
        )
        try:
            yield
        finally:
            timer.cancel()
            for task in changing:
                task.cancel()
            held.release()

    async def _compose(self, mail: Outgoing) -> bytes:
        png = await picture_of(Picture(**mail.picture)) if mail.html and mail.picture else None
        raw = compose(mail, self._settings, png)
        return await asyncio.to_thread(self._sign, raw) if self._sign else raw

    async def _end(self) -> None:
        """Finish what the carrier has in hand, and store it, or it would go twice."""
        self._is_ending = True
        try:
            await asyncio.gather(*self._under_way, return_exceptions=True)
            await asyncio.shield(self._record())
        finally:
            self._under_way = {}
            await self._carrier.rest()

    async def _record(self) -> None:
        if outcomes := dict(self._outcomes):
            trouble = self._hold.failure if self._hold else None
            await asyncio.to_thread(self._store, outcomes, trouble)
            for number in outcomes:
                self._outcomes.pop(number, None)

    def _store(self, outcomes: dict[int, Outcome], trouble: Undelivered | None) -> None:
        with self._database.writing() as session:
            now = self._clock()
            if self._settings.delivery.daily_limit:
                sent = {number: each.need for number, each in outcomes.items() if each.is_sent}
                quota.note_sent(session, sent.values(), now)
                progress.drop_overtaken(session, sent)
            progress.record(session, outcomes, now)
            if trouble:
                troubles.note(session, Source.RELAY, trouble, now)
            else:
                troubles.clear(session, Source.RELAY)


def _is_prompt(mail: Outgoing) -> bool:
    return mail.rank == Rank.PROMPT and mail.tries == 0
