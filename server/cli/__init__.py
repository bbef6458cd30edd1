"""The `turnpost` command. Each subcommand's module is imported only when it is run."""

import io
import os
import sys
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from turnpost.server.cli.options import CONFIG_VARIABLE, Config

#: Each subcommand's module, its function or group there, and its line in `turnpost --help`.
_COMMANDS = {
    "init": ("setup.init", "init", "Write the settings for a club in a mailbox."),
    "login": ("setup.login", "login", "Log in to the mail host by OAuth."),
    "serve": ("running.serve", "serve", "Migrate the database, and run the server."),
    "send": ("running.send", "send", "Mail the running server, and print its replies."),
    "demo": ("running.demo", "demo", "Play each short game on a throw-away server."),
    "games": ("admin", "games_group", "Inspect and mend boards."),
    "players": ("admin", "players_group", "Inspect and manage players."),
    "tournaments": ("admin", "tournaments_group", "Inspect and mend tournaments."),
    "outbox": ("admin", "outbox_group", "Mail that waits or has failed."),
    "faults": ("admin", "faults", "Mail that hit a bug, and games that failed."),
    "backup": ("setup.backups", "backup", "Copy the club and its secret into a file or a folder."),
    "restore": ("setup.backups", "restore", "Fill an empty database from a backup."),
    "doctor": ("doctor.command", "doctor", "Check the settings, database, logins and DNS."),
    "dkim-key": ("setup.dkim_key", "dkim_key", "Make the key that signs mail."),
    "verify": ("offline.verify", "verify", "Check the dice of a finished board's record."),
    "solve": ("offline.computer", "solve", "Build the table of a game's perfect player."),
    "analyse": ("offline.computer", "analyse", "Value each legal move after the given ones."),
}


class _LazyGroup(TyperGroup):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        for name, (_, _, summary) in _COMMANDS.items():
            self.add_command(TyperCommand(name, help=summary))

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if args[0] in _COMMANDS:
            self.add_command(_load(args[0]), args[0])
        return super().resolve_command(ctx, args)


def _load(name: str) -> Any:
    module, member, _ = _COMMANDS[name]
    target = getattr(import_module(f"{__name__}.{module}"), member)
    holder = typer.Typer(rich_markup_mode=None)
    if isinstance(target, typer.Typer):
        holder.add_typer(target, name=name)
    else:
        # A game's options have one dash, and are not the command's own.
        holder.command(name, context_settings={"ignore_unknown_options": name == "analyse"})(target)
    return typer.main.get_group(holder).commands[name]


# Typer's own tracebacks can show local variables, and so passwords.
app = typer.Typer(
    cls=_LazyGroup,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print(f"turnpost {version('turnpost')}")
        raise typer.Exit


Version = Annotated[
    bool,
    typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version."),
]


@app.callback()
def turnpost(config: Config = None, _version: Version = False) -> None:
    """A play-by-email game server."""
    if config:  # Each command's own --config falls back on the variable.
        os.environ[CONFIG_VARIABLE] = str(config)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # Chat may be in a script that the locale lacks.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app()
    except Exception as error:
        from turnpost.server.cli.failures import line_for

        sys.exit(f"turnpost: {line_for(error)}")
