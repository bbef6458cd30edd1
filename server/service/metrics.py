"""/metrics for Prometheus, on a port of its own, so that it need not face the internet."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from turnpost.server.club.transaction import Club
from turnpost.server.config.settings import needing_extra
from turnpost.server.intake.arrival import Arrival, Receive, SmtpReply
from turnpost.server.outgoing.carriers import Carrier, Undelivered
from turnpost.server.outgoing.progress import backlog
from turnpost.server.store import Outgoing, Unavailable

with needing_extra("metrics", "/metrics"):
    from prometheus_client import (
        CollectorRegistry,
        Counter,
        Histogram,
        ProcessCollector,
        start_http_server,
    )
    from prometheus_client.core import GaugeMetricFamily
    from prometheus_client.registry import Collector

_RESULTS = {2: "taken", 4: "put_off", 5: "refused"}


class Meter:
    def __init__(self, club: Club) -> None:
        self._where = club.settings.metrics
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
        registry.register(_OutboxCollector(club))
        ProcessCollector(registry=registry)

    def receiver(self, door: str, receive: Receive) -> Receive:
        def counting(arrival: Arrival) -> SmtpReply:
            began = time.monotonic()
            answer = receive(arrival)
            self._seconds.labels(door).observe(time.monotonic() - began)
            self._received.labels(door, _RESULTS[answer.code // 100]).inc()
            return answer

        return counting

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


class _OutboxCollector(Collector):
    """Reads the database at each scrape, so that all servers give the same figures."""

    def __init__(self, club: Club) -> None:
        self._club = club

    def collect(self) -> Iterator[GaugeMetricFamily]:
        try:
            with self._club.reading() as tx:
                outbox = backlog(tx.session, tx.now)
        except Unavailable:
            outbox = None
        yield GaugeMetricFamily("turnpost_database_up", "1 if it answers.", outbox is not None)
        if outbox:
            yield GaugeMetricFamily("turnpost_outbox_waiting", "Mail to be sent.", outbox.waiting)
            yield GaugeMetricFamily("turnpost_outbox_failed", "Mail given up on.", outbox.failed)
            yield GaugeMetricFamily(
                "turnpost_outbox_age_seconds",
                "How long the oldest mail has waited.",
                outbox.age.total_seconds(),
            )
