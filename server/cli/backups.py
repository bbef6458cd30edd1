"""turnpost backup and turnpost restore."""

from pathlib import Path
from typing import Annotated

import typer

from turnpost.server.cli.options import Config, Json, existing_club, print_done
from turnpost.server.settings import load_settings
from turnpost.server.store import Board, Player, backups

File = Annotated[Path, typer.Argument(metavar="FILE")]


def backup(file: File, as_json: Json = False, config: Config = None) -> None:
    """Copy the club and its secret into a new file, also while the server runs."""
    club = existing_club(config)
    rows = backups.back_up(club.database, club.signer.secret, file)
    _report(f"Backed up to {file}.", file, rows, as_json)


def restore(file: File, as_json: Json = False, config: Config = None) -> None:
    """Fill an empty SQLite or PostgreSQL database from a backup of either."""
    _report(f"Restored {file}.", file, backups.restore(load_settings(config), file), as_json)


def _report(sentence: str, file: Path, rows: dict[str, int], as_json: bool) -> None:
    boards, players = rows[Board.__tablename__], rows[Player.__tablename__]
    facts = {"file": str(file), "boards": boards, "players": players}
    print_done(f"{sentence} Boards: {boards}. Players: {players}.", facts, as_json=as_json)
