"""What the admin's commands share: their common options, and their output.

`turnpost --help` imports this, so whatever is slow to import is imported where it is used.
"""

import json
import sys
from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

import typer

CONFIG_VARIABLE = "TURNPOST_CONFIG"
Config = Annotated[
    Path | None,
    typer.Option(
        "--config",
        envvar=CONFIG_VARIABLE,
        metavar="FILE",
        help="The settings; by default ./config.toml, if there is one.",
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON, for scripts.")]
Yes = Annotated[bool, typer.Option("--yes", help="Do not ask first.")]


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2, default=datetime.isoformat))


def print_table(rows: Sequence[Mapping[str, Any]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for key in rows[0]:
        table.add_column(key.replace("_", " ").capitalize(), overflow="fold")
    for row in rows:
        table.add_row(*(Text(text_of(value)) for value in row.values()))  # Text has no markup.
    Console(width=None if sys.stdout.isatty() else 1000).print(table)


def print_done(sentence: str, result: object, *, as_json: bool) -> None:
    if as_json:
        print_json(result)
    else:
        print(sentence)


def text_of(value: object) -> str:
    match value:
        case None | []:
            return "-"
        case bool():
            return "yes" if value else "no"
        case datetime():
            return f"{value:%Y-%m-%d %H:%M:%S}"
        case list():
            return ", ".join(map(text_of, value))
        case dict():
            return " ".join(f"{key}={text_of(item)}" for key, item in value.items())
    return str(value)


def bytes_of(file: Path) -> bytes:
    from turnpost.server.config.settings import SetupError

    try:
        return file.read_bytes()
    except OSError as error:
        raise SetupError(f"Cannot read {file}: {error.strerror}.") from None
