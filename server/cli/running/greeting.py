"""What `turnpost serve` prints as it starts: how to reach it, and what could be added."""

import shlex
import sys
from collections.abc import Iterator
from pathlib import Path

from turnpost.games.engines.finding import installed_engine
from turnpost.games.registry import for_examples, is_built_in, offered, registry
from turnpost.server.club.boards import seats
from turnpost.server.club.transaction import Club
from turnpost.server.config.settings import Settings
from turnpost.server.referee import Position
from turnpost.server.service.wiring import Running


def greeting(club: Club, running: Running) -> str:
    settings, relay = club.settings, club.settings.delivery
    lines = [f"Turnpost takes mail for {settings.address} {_way_in(settings, running)}."]
    lines += _games(settings)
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


def _games(settings: Settings) -> Iterator[str]:
    """How many games are on offer, and the commands that would add to them."""
    yield f"Games on offer: {len(offered())}."
    missing = registry().extras
    if wanted := [name for name in missing if name in settings.games or not settings.games]:
        extras = [missing[name] for name in wanted]
        command = shlex.join([sys.executable, "-m", "pip", "install", *extras])
        yield f"To add {', '.join(wanted)}, run this and restart: {command}"
    # Only of a built-in game do we know that Debian has its engine, under that name.
    weaker = [
        game
        for game in offered()
        if is_built_in(type(game).__module__)
        and game.engine_programs
        and not installed_engine(game)
        and game.name not in settings.computer.engines
    ]
    if weaker:
        programs = sorted({game.engine_programs[0] for game in weaker})
        yield (
            f"For a stronger computer at {', '.join(game.name for game in weaker)}, run this on"
            f" Debian or Ubuntu: sudo apt install --no-install-recommends {' '.join(programs)}"
        )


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
