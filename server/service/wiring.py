"""Wires the listeners, the workers and the delivery of mail into one running server."""

import os
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from turnpost import games
from turnpost.server.club.transaction import Club
from turnpost.server.config.settings import Lmtp, Metrics, Settings, SetupError, Smtp, Web
from turnpost.server.intake.arrival import Receive, in_threads
from turnpost.server.intake.reception import receive
from turnpost.server.intake.smtp.listener import listen_smtp
from turnpost.server.intake.smtp.lmtp import listen_lmtp
from turnpost.server.outgoing.carriers import Carrier, Maildir
from turnpost.server.outgoing.delivery import Delivery
from turnpost.server.outgoing.relay import Relay
from turnpost.server.service.jobs import running_jobs
from turnpost.server.service.workers import Worker
from turnpost.server.store import Outgoing

if TYPE_CHECKING:  # These two need extras, so they are imported only if the settings ask for them.
    from turnpost.server.intake.imap.reader import ImapReader
    from turnpost.server.service.metrics import Meter


@dataclass(frozen=True)
class Running:
    """The ports that were bound, which differ from the settings where those say 0."""

    smtp_port: int | None
    web_port: int | None
    metrics_port: int | None
    #: A socket's path, or a host and port.
    lmtp_address: str | None
    delivery: Delivery


@asynccontextmanager
async def serving(
    club: Club, echo: Callable[[Outgoing], None] | None = None
) -> AsyncIterator[Running]:
    """Run everything. The listeners close first, so that the workers can finish their mail.

    `echo` is called with each mail that goes into the Maildir.
    """
    games.installed()  # Load the plugins now, so that a broken one shows in the log at the start.
    settings, meter = club.settings, _meter(club)

    def receiver(door: str) -> Receive:
        return meter.receiver(door, partial(receive, club)) if meter else partial(receive, club)

    def note_mailbox_read() -> None:
        if meter:
            meter.note_reading("imap")

    async with AsyncExitStack() as stack:
        carrier = await stack.enter_async_context(_carrier(settings, echo))
        if meter:
            carrier = meter.carrier(carrier)
        delivery = Delivery(settings, club.database, club.clock, carrier, _dkim_signer(settings))
        workers = await stack.enter_async_context(running_jobs(club, delivery))
        smtp_port = lmtp_address = mailbox = web_port = metrics_port = None
        if settings.smtp.enabled:
            with _binding("smtp", settings.smtp):
                smtp = listen_smtp(settings, in_threads(receiver("smtp")))
                smtp_port = await stack.enter_async_context(smtp)
        if settings.lmtp.is_on:
            with _binding("lmtp", settings.lmtp):
                lmtp = listen_lmtp(settings, in_threads(receiver("lmtp")))
                lmtp_address = await stack.enter_async_context(lmtp)
        if settings.imap.host:
            from turnpost.server.intake.imap.reader import ImapReader

            mailbox = ImapReader(club, receiver("imap"), note_mailbox_read)
            await stack.enter_async_context(mailbox.running())
        if settings.web.enabled:
            from turnpost.server.web.listener import listen_web

            with _binding("web", settings.web):
                web = listen_web(club, partial(_alarm, mailbox, workers))
                web_port = await stack.enter_async_context(web)
        if meter:
            with _binding("metrics", settings.metrics):
                metrics_port = stack.enter_context(meter.listening())
        yield Running(smtp_port, web_port, metrics_port, lmtp_address, delivery)


def _meter(club: Club) -> "Meter | None":
    if club.settings.metrics.port is None:
        return None
    from turnpost.server.service.metrics import Meter

    return Meter(club)


@asynccontextmanager
async def _carrier(
    settings: Settings, echo: Callable[[Outgoing], None] | None
) -> AsyncIterator[Carrier]:
    if settings.delivery.method == "maildir":
        yield Maildir(settings.maildir, echo)
        return
    relay = Relay(settings)
    try:
        yield relay
    finally:
        await relay.close()


def _dkim_signer(settings: Settings) -> Callable[[bytes], bytes] | None:
    if settings.dkim.key is None:
        return None
    from turnpost.server.outgoing.signing import DkimKey

    return DkimKey.load(settings.dkim.key, settings).sign


def _alarm(mailbox: "ImapReader | None", workers: Sequence[Worker]) -> str | None:
    """What /healthz should report about this process, if anything."""
    if mailbox and not mailbox.is_healthy:
        return "the mailbox is not being read"
    if not all(worker.is_healthy for worker in workers):
        return "a worker is failing"
    return None


@contextmanager
def _binding(section: str, where: Smtp | Lmtp | Web | Metrics) -> Iterator[None]:
    """Turn a failure to listen into a SetupError that names the setting."""
    try:
        yield
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error
        if isinstance(where, Lmtp) and where.socket:
            raise SetupError(
                f"Cannot listen on {where.socket}: {cause}. Check lmtp.socket and its folder."
            ) from None
        raise SetupError(
            f"Cannot listen on {where.host}:{where.port}: {cause}."
            f" Change {section}.host or {section}.port, or stop what uses that port."
        ) from None
