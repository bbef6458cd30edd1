"""turnpost serve: runs the server until a signal stops it, and says how to reach it."""

import asyncio
import shlex
import signal
import sys
from contextlib import closing, suppress
from pathlib import Path

from turnpost.games.registry import for_examples
from turnpost.server.cli.options import Config
from turnpost.server.cli.running.send import Reply
from turnpost.server.club.boards import seats
from turnpost.server.club.opening import open_club
from turnpost.server.club.transaction import Club
from turnpost.server.config.loading import load_settings
from turnpost.server.config.settings import Settings, SetupError
from turnpost.server.hosts import oauth
from turnpost.server.identity.tokens import without_tokens
from turnpost.server.referee import Position
from turnpost.server.service.logs import start_logging
from turnpost.server.service.wiring import Running, serving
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
        print(_greeting(club, running), flush=True)
        await stop.wait()


def _print_mail(mail: Outgoing) -> None:
    # Tokens are left out, since the console often ends up in a log.
    with suppress(OSError):  # A closed console must not hold up the outbox.
        print(Reply(mail.recipient, mail.subject, without_tokens(mail.text), None), flush=True)


def _greeting(club: Club, running: Running) -> str:
    settings, relay = club.settings, club.settings.delivery
    lines = [f"Turnpost takes mail for {settings.address} {_way_in(settings, running)}."]
    if running.lmtp_address:
        lines.append(f"LMTP is on {running.lmtp_address}")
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
    return "by LMTP" if running.lmtp_address else "nowhere: turn on [smtp], [lmtp] or [imap]"


def _first_steps(club: Club, port: int) -> list[str]:
    """Lines that work as they stand, in any folder and with no virtual environment active."""
    game, defaults = for_examples(), Settings.model_construct()
    with club.reading() as tx:
        board = seats.last_board_number(tx) + 1
    move = Position(game, (), ()).example_move
    program = shlex.quote(str(Path(sys.argv[0]).absolute()))
    flags = f" --port {port}" if port != defaults.smtp.port else ""
    if club.settings.address != defaults.address:
        flags += f" --to {shlex.quote(club.settings.address)}"
    steps = (
        ("alice", "signup alice secret"),
        ("bob", "signup bob secret"),
        ("alice", f"{game.name} challenge alice bob"),
        ("alice", f"{game.name} move {board} alice secret {move}"),
    )
    return [f'  {program} send "{line}" --from {who}@localhost{flags}' for who, line in steps]
