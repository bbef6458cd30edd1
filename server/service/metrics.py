"""/metrics for Prometheus, on a port of its own, so that it need not face the internet."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import version

from sqlalchemy import ColumnElement, func, select

from turnpost.server.club.transaction import Club, Transaction
from turnpost.server.config.settings import needing_extra
from turnpost.server.intake.arrival import Arrival, Receive, SmtpReply
from turnpost.server.outgoing.carriers import Carrier, Undelivered
from turnpost.server.outgoing.progress import backlog
from turnpost.server.store import (
    AccountState,
    Board,
    Job,
    Model,
    Outgoing,
    Player,
    Status,
    Unavailable,
)

with needing_extra("metrics", "/metrics"):
    from prometheus_client import (
        CollectorRegistry,
        Counter,
        Gauge,
        Histogram,
        Info,
        ProcessCollector,
        start_http_server,
    )
    from prometheus_client.core import GaugeMetricFamily
    from prometheus_client.registry import Collector

_RESULTS = {2: "taken", 4: "put_off", 5: "refused"}


class Meter:
    def __init__(self, club: Club) -> None:
        self._where, self._clock = club.settings.metrics, club.clock
        self._registry = registry = CollectorRegistry()
        self._received = Counter(
            "turnpost_mails_received", "Mail that came in.", ["door", "result"], registry=registry
        )
        self._seconds = Histogram(
            "turnpost_receive_seconds",
            "From a mail's last byte to its commit.",
            ["door"],
            registry=registry,
        )
        self._sent = Counter(
            "turnpost_mails_sent", "Tries to hand a mail on.", ["result"], registry=registry
        )
        self._unread_for = Gauge(
            "turnpost_last_read_age_seconds",
            "Since this server last read mail, or else since it started.",
            ["door"],
            registry=registry,
        )
        build = Info("turnpost_build", "The version that runs.", registry=registry)
        build.info({"version": version("turnpost")})
        registry.register(_ClubCollector(club))
        ProcessCollector(registry=registry)

    def receiver(self, door: str, receive: Receive) -> Receive:
        self.note_reading(door)

        def counting(arrival: Arrival) -> SmtpReply:
            began = time.monotonic()
            answer = receive(arrival)
            self._seconds.labels(door).observe(time.monotonic() - began)
            self._received.labels(door, _RESULTS[answer.code // 100]).inc()
            if answer.code < 400:
                self.note_reading(door)
            return answer

        return counting

    def note_reading(self, door: str) -> None:
        """Call this when a mail has been taken, or the mailbox is found to hold none unread."""
        read_at = self._clock()
        self._unread_for.labels(door).set_function(
            lambda: (self._clock() - read_at).total_seconds()
        )

    def carrier(self, carrier: Carrier) -> Carrier:
        return _CountingCarrier(carrier, self._sent)

    @contextmanager
    def listening(self) -> Iterator[int]:
        """Yields the port. Raises OSError if it cannot bind."""
        server, _ = start_http_server(self._where.port or 0, self._where.host, self._registry)
        with server:
            try:
                yield server.server_port
            finally:
                server.shutdown()


@dataclass(frozen=True)
class _CountingCarrier:
    carrier: Carrier
    sent: Counter

    async def send(self, mail: Outgoing, raw: bytes) -> None:
        try:
            await self.carrier.send(mail, raw)
        except Undelivered:
            self.sent.labels("failed").inc()
            raise
        self.sent.labels("sent").inc()

    async def rest(self) -> None:
        await self.carrier.rest()


class _ClubCollector(Collector):
    """Reads the database at each scrape, so that all servers give the same figures."""

    def __init__(self, club: Club) -> None:
        self._club = club

    def collect(self) -> Iterator[GaugeMetricFamily]:
        try:
            with self._club.reading() as tx:
                figures = list(_figures(tx))
        except Unavailable:
            figures = []
        yield GaugeMetricFamily("turnpost_database_up", "1 if it answers.", bool(figures))
        for name, meaning, value in figures:
            yield GaugeMetricFamily(f"turnpost_{name}", meaning, value)


def _figures(tx: Transaction) -> Iterator[tuple[str, str, float]]:
    def count(model: type[Model], *wanted: ColumnElement[bool]) -> int:
        query = select(func.count()).select_from(model).where(*wanted)
        return tx.session.execute(query).scalar_one()

    outbox, is_active = backlog(tx.session, tx.now), Board.status == Status.ACTIVE
    is_set_aside = Board.set_aside_at.is_not(None)
    yield "outbox_waiting", "Mail to be sent.", outbox.waiting
    yield "outbox_failed", "Mail given up on.", outbox.failed
    yield "outbox_age_seconds", "How long the oldest mail has waited.", outbox.age.total_seconds()
    yield "players", "Members who can play.", count(Player, Player.state == AccountState.ACTIVE)
    yield "boards_active", "Boards in play.", count(Board, is_active)
    yield "boards_set_aside", "Those whose game has failed.", count(Board, is_active, is_set_aside)
    yield "computer_jobs", "Moves, hints and analyses that the computer owes.", count(Job)
