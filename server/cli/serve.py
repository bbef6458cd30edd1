"""turnpost serve: wires the doors, the club and the workers together."""

import asyncio
import logging
import os
import shlex
import signal
import sys
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from dataclasses import dataclass
from pathlib import Path

from turnpost import games
from turnpost.server.cli.options import Config
from turnpost.server.cli.send import Reply
from turnpost.server.cli.workers import Worker
from turnpost.server.club import clocks, seats
from turnpost.server.club.computer import Computer
from turnpost.server.club.visit import Club, Visit, open_club
from turnpost.server.intake.reception import acceptor
from turnpost.server.intake.smtp import listen_smtp
from turnpost.server.outgoing.carriers import Carrier, Maildir, Relay
from turnpost.server.outgoing.delivery import Delivery
from turnpost.server.settings import Settings, SetupError, Smtp, Web, load_settings
from turnpost.server.store import Outgoing
from turnpost.server.tokens import without_tokens
from turnpost.server.web.listener import listen_web


@dataclass(frozen=True)
class Running:
    """The ports that were bound, which differ from the settings where those say 0."""

    smtp_port: int
    web_port: int | None


def serve(config: Config = None) -> None:
    """Migrate the database, and run the server. SIGTERM finishes what was accepted, and exits."""
    club = open_club(load_settings(config), create=True)
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("turnpost").setLevel(logging.INFO)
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
    """Run everything. The doors close first, so that the workers can finish their mail."""
    settings = club.settings
    is_relayed = settings.delivery.method == "smtp"
    carrier: Carrier = Relay(settings) if is_relayed else Maildir(settings.maildir, echo)
    delivery = Delivery(settings, club.database, club.clock, carrier)
    postman = Worker("delivery", delivery.drain, every=1, linger=5)
    timekeeper = Worker(
        "clocks", lambda: asyncio.to_thread(clocks.tick, club), every=clocks.TICK.total_seconds()
    )

    computer = Computer(club)
    thinkers = (
        Worker("computer", computer.answer_moves, every=1),
        Worker("analysis", computer.study, every=1),
    )
    workers = (postman, timekeeper, *thinkers)

    def wake_workers(visit: Visit) -> None:
        if visit.mails:
            postman.wake()
        for thinker in thinkers if visit.promised else ():
            thinker.wake()

    club.listeners.append(wake_workers)
    async with AsyncExitStack() as stack:
        stack.callback(computer.stop)
        for worker in workers:
            await stack.enter_async_context(worker.running())
        with _binding("smtp", settings.smtp):
            smtp_port = await stack.enter_async_context(listen_smtp(settings, acceptor(club)))
        web_port = None
        if settings.web.enabled:
            with _binding("web", settings.web):
                pages = listen_web(club, lambda: all(worker.is_well for worker in workers))
                web_port = await stack.enter_async_context(pages)
        yield Running(smtp_port, web_port)


@contextmanager
def _binding(section: str, where: Smtp | Web) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error
        raise SetupError(
            f"Cannot listen on {where.host}:{where.port}: {cause}."
            f" Change {section}.host or {section}.port, or stop what uses that port."
        ) from None


def _print_mail(mail: Outgoing) -> None:
    # The console often ends up in a log.
    print(Reply(mail.recipient, mail.subject, without_tokens(mail.text), None), flush=True)


def _greeting(club: Club, running: Running) -> str:
    settings, relay = club.settings, club.settings.delivery
    lines = [
        f"Turnpost takes mail for {settings.address} on {settings.smtp.host}:{running.smtp_port}."
    ]
    if running.web_port:
        lines.append(f"The web board is on http://{settings.web.host}:{running.web_port}/")
    if relay.method == "smtp":
        return "\n".join([*lines, f"Replies go out through {relay.host}:{relay.port}."])
    lines += [
        f"Replies go into {settings.maildir}, and onto this console.",
        "To play, paste these lines into a second terminal:\n",
        *_first_steps(club, running.smtp_port),
        "",
    ]
    return "\n".join(lines)


def _first_steps(club: Club, port: int) -> list[str]:
    """Lines that work as they stand, in any folder and with no virtual environment active."""
    game, usual = games.installed()[0], Settings.model_construct()
    with club.looking() as visit:
        board = seats.last_board_number(visit) + 1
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
