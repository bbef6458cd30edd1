"""turnpost serve: wires the doors, the club and the workers together."""

import asyncio
import os
import shlex
import signal
import sys
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from turnpost import games
from turnpost.games.registry import for_examples
from turnpost.server.cli.options import Config
from turnpost.server.cli.running.send import Reply
from turnpost.server.club import broadcasts, clocks
from turnpost.server.club.after_restore import Reteller
from turnpost.server.club.boards import seats
from turnpost.server.club.computer.lanes import Computer
from turnpost.server.club.inspection import Inspector
from turnpost.server.club.opening import open_club
from turnpost.server.club.scrubbing import Scrubber
from turnpost.server.club.transaction import Club, Transaction
from turnpost.server.config.loading import load_settings
from turnpost.server.config.settings import Lmtp, Metrics, Settings, SetupError, Smtp, Web
from turnpost.server.hosts import oauth
from turnpost.server.identity.tokens import without_tokens
from turnpost.server.intake.arrival import Receive, off_the_loop
from turnpost.server.outgoing.carriers import Carrier, Maildir
from turnpost.server.outgoing.delivery import Delivery
from turnpost.server.outgoing.relay import Relay
from turnpost.server.service.logs import start_logging
from turnpost.server.service.workers import Worker
from turnpost.server.store import Outgoing


@dataclass(frozen=True)
class Running:
    """The ports that were bound, which differ from the settings where those say 0."""

    smtp_port: int | None
    web_port: int | None
    metrics_port: int | None
    #: A socket's path, or a host and port.
    lmtp_place: str | None
    delivery: Delivery


def serve(config: Config = None) -> None:
    """Migrate the database, and run the server. SIGTERM finishes what was accepted, and exits."""
    settings = load_settings(config)
    settings.require_filled_in()
    if settings.templates_dir and not settings.templates_dir.is_dir():
        raise SetupError(f"templates_dir is {settings.templates_dir}, which is not a folder.")
    if settings.uses_oauth:
        oauth.require_library()
    club = open_club(settings, create=True)
    start_logging()
    asyncio.run(_serve_until_stopped(club))
    club.database.close()


async def _serve_until_stopped(club: Club) -> None:
    stop = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    async with serving(club, echo=_print_mail) as running:
        print(_greeting(club, running), flush=True)
        await stop.wait()


@asynccontextmanager
async def serving(
    club: Club, echo: Callable[[Outgoing], None] | None = None
) -> AsyncIterator[Running]:
    """Run everything. The doors close first, so that the workers can finish their mail.

    Each door is imported only when it opens, so that every other command starts quickly.
    """
    from turnpost.server.intake.reception import receive

    games.installed()  # So that a broken plugin shows in the log at the start.
    settings, meter = club.settings, None
    if settings.metrics.port is not None:
        from turnpost.server.service.metrics import Meter

        meter = Meter(club)

    def receiver(door: str) -> Receive:
        return meter.receiver(door, partial(receive, club)) if meter else partial(receive, club)

    relay = Relay(settings) if settings.delivery.method == "smtp" else None
    carrier: Carrier = relay or Maildir(settings.maildir, echo)
    carrier = meter.carrier(carrier) if meter else carrier
    delivery = Delivery(settings, club.database, club.clock, carrier, _dkim_signer(settings))
    async with AsyncExitStack() as doors:
        if relay:
            doors.push_async_callback(relay.close)
        workers = await doors.enter_async_context(_working(club, delivery))
        smtp_port = lmtp_place = mailbox = web_port = metrics_port = None
        if settings.smtp.enabled:
            from turnpost.server.intake.smtp.listener import listen_smtp

            with _binding("smtp", settings.smtp):
                smtp = listen_smtp(settings, off_the_loop(receiver("smtp")))
                smtp_port = await doors.enter_async_context(smtp)
        if settings.lmtp.is_on:
            from turnpost.server.intake.smtp.lmtp import listen_lmtp

            with _binding("lmtp", settings.lmtp):
                lmtp = listen_lmtp(settings, off_the_loop(receiver("lmtp")))
                lmtp_place = await doors.enter_async_context(lmtp)
        if settings.imap.host:
            from turnpost.server.intake.imap.reader import ImapReader

            mailbox = ImapReader(club, receiver("imap"))
            await doors.enter_async_context(mailbox.running())

        def alarm() -> str | None:
            if mailbox and not mailbox.is_healthy:
                return "the mailbox is not being read"
            return None if all(worker.is_healthy for worker in workers) else "a worker is failing"

        if settings.web.enabled:
            from turnpost.server.web.listener import listen_web

            with _binding("web", settings.web):
                web_port = await doors.enter_async_context(listen_web(club, alarm))
        if meter:
            with _binding("metrics", settings.metrics):
                metrics_port = doors.enter_context(meter.listening())
        yield Running(smtp_port, web_port, metrics_port, lmtp_place, delivery)


@asynccontextmanager
async def _working(club: Club, delivery: Delivery) -> AsyncIterator[tuple[Worker, ...]]:
    sender = Worker("delivery", delivery.drain, every=1, linger=5)
    timekeeper = Worker(
        "clocks", lambda: asyncio.to_thread(clocks.tick, club), every=clocks.TICK.total_seconds()
    )
    computer = Computer(club)

    reteller = Reteller(club)

    async def queue_bulk_mail() -> None:
        for queue_some in (reteller.tell_some, partial(broadcasts.queue_some, club)):
            while await asyncio.to_thread(queue_some):
                pass

    inspector = Worker("inspection", partial(asyncio.to_thread, Inspector(club).inspect), every=1)
    followers = (
        Worker("broadcast", queue_bulk_mail, every=1),
        Worker("computer", computer.answer_moves, every=1),
        Worker("analysis", computer.study, every=1),
    )
    scrubber = Worker("erasure", partial(asyncio.to_thread, Scrubber(club).scrub_if_due), every=1)
    workers = (sender, timekeeper, inspector, scrubber, *followers)

    def wake_workers(tx: Transaction) -> None:
        sender.wake()
        for follower in followers if tx.promised else ():
            follower.wake()

    club.listeners.append(wake_workers)
    async with AsyncExitStack() as stack:
        stack.callback(computer.stop)
        for worker in workers:
            await stack.enter_async_context(worker.running())
        yield workers


def _dkim_signer(settings: Settings) -> Callable[[bytes], bytes] | None:
    if settings.dkim.key is None:
        return None
    from turnpost.server.outgoing.signing import DkimKey

    return DkimKey.load(settings.dkim.key, settings).sign


@contextmanager
def _binding(section: str, where: Smtp | Lmtp | Web | Metrics) -> Iterator[None]:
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


def _print_mail(mail: Outgoing) -> None:
    # The console often ends up in a log.
    with suppress(OSError):  # A closed console must not hold up the outbox.
        print(Reply(mail.recipient, mail.subject, without_tokens(mail.text), None), flush=True)


def _greeting(club: Club, running: Running) -> str:
    settings, relay = club.settings, club.settings.delivery
    lines = [f"Turnpost takes mail for {settings.address} {_way_in(settings, running)}."]
    if running.lmtp_place:
        lines.append(f"LMTP is on {running.lmtp_place}")
    if running.metrics_port:
        lines.append(
            f"Metrics are on http://{settings.metrics.host}:{running.metrics_port}/metrics"
        )
    if running.web_port:
        lines.append(f"The web board is on http://{settings.web.host}:{running.web_port}/")
    if relay.method == "smtp":
        return "\n".join([*lines, f"Replies go out through {relay.host}:{relay.port}."])
    lines.append(f"Replies go into {settings.maildir}, and onto this console.")
    if running.smtp_port:
        lines.append("To play, paste these lines into a second terminal:\n")
        lines += [*_first_steps(club, running.smtp_port), ""]
    return "\n".join(lines)


def _way_in(settings: Settings, running: Running) -> str:
    if running.smtp_port:
        return f"on {settings.smtp.host}:{running.smtp_port}"
    if settings.imap.host:
        return f"from its mailbox at {settings.imap.host}"
    return "by LMTP" if running.lmtp_place else "nowhere: turn on [smtp], [lmtp] or [imap]"


def _first_steps(club: Club, port: int) -> list[str]:
    """Lines that work as they stand, in any folder and with no virtual environment active."""
    game, usual = for_examples(), Settings.model_construct()
    with club.looking() as tx:
        board = seats.last_board_number(tx) + 1
    move = game.replay((), ()).moves()[0]
    program = shlex.quote(str(Path(sys.argv[0]).absolute()))
    flags = f" --port {port}" if port != usual.smtp.port else ""
    if club.settings.address != usual.address:
        flags += f" --to {shlex.quote(club.settings.address)}"
    steps = (
        ("alice", "signup alice secret"),
        ("bob", "signup bob secret"),
        ("alice", f"{game.name} challenge alice bob"),
        ("alice", f"{game.name} move {board} alice secret {move}"),
    )
    return [f'  {program} send "{line}" --from {who}@localhost{flags}' for who, line in steps]
