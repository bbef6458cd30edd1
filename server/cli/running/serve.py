"""turnpost serve: runs the server until a signal stops it."""

import asyncio
import signal
from contextlib import closing, suppress

from turnpost.server.cli.options import Config
from turnpost.server.cli.running.greeting import greeting
from turnpost.server.cli.running.send import Reply
from turnpost.server.club.opening import open_club
from turnpost.server.club.transaction import Club
from turnpost.server.config.loading import load_settings
from turnpost.server.config.settings import SetupError
from turnpost.server.hosts import oauth
from turnpost.server.identity.tokens import without_tokens
from turnpost.server.service.logs import start_logging
from turnpost.server.service.wiring import serving
from turnpost.server.store import Outgoing


def serve(config: Config = None) -> None:
    """Migrate the database, and run the server. SIGTERM finishes what was accepted, and exits."""
    settings = load_settings(config)
    settings.require_filled_in()
    if settings.templates_dir and not settings.templates_dir.is_dir():
        raise SetupError(f"templates_dir is {settings.templates_dir}, which is not a folder.")
    if settings.uses_oauth:
        oauth.require_library()
    start_logging()
    club = open_club(settings, create=True)
    with closing(club.database):
        asyncio.run(_serve_until_stopped(club))


async def _serve_until_stopped(club: Club) -> None:
    stop = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    async with serving(club, echo=_print_mail) as running:
        print(greeting(club, running), flush=True)
        await stop.wait()


def _print_mail(mail: Outgoing) -> None:
    # Tokens are left out, since the console often ends up in a log.
    with suppress(OSError):  # A closed console must not hold up the outbox.
        print(Reply(mail.recipient, mail.subject, without_tokens(mail.text), None), flush=True)
