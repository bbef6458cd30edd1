"""turnpost backup and turnpost restore."""

import re
import shutil
import sys
import tempfile
from contextlib import closing, redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from turnpost.server.cli.options import Config, Json, print_done
from turnpost.server.club.opening import open_club
from turnpost.server.club.privacy import departures, scrubbing
from turnpost.server.club.transaction import utc_now
from turnpost.server.config.loading import load_settings
from turnpost.server.config.settings import Settings, SetupError
from turnpost.server.store import Board, Player, backups, open_database, restoring, signer_for
from turnpost.server.store.files import using_data_dir

_DATED = re.compile(r"turnpost-\d{8}-\d{6}-\d{6}\.backup")


def backup(
    target: Annotated[str, typer.Argument(metavar="FILE|FOLDER|-")],
    keep: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Erase all but the folder's N newest backups."),
    ] = None,
    as_json: Json = False,
    config: Config = None,
) -> None:
    """Copy the club and its secret, also while the server runs.

    The copy goes into a new file, into a dated file in a folder, or with - to standard output.
    """
    settings, path = load_settings(config), Path(target)
    if target == "-":
        _to_standard_output(settings, keep, as_json)
    elif keep or path.is_dir() or target.endswith("/"):
        _into_folder(settings, path, keep, as_json)
    else:
        _report(f"Backed up to {path}.", path, _back_up(settings, path), as_json)


def _back_up(settings: Settings, file: Path) -> dict[str, int]:
    # A club that waits for its migration is just when a backup is wanted.
    with (
        using_data_dir(settings.data_dir, create=False),
        closing(open_database(settings, create=False, any_schema=True)) as database,
    ):
        signer = signer_for(database, settings.secret_file, create=False)
        return backups.back_up(database, signer.secret, file)


def _into_folder(settings: Settings, folder: Path, keep: int | None, as_json: bool) -> None:
    file = folder / f"turnpost-{utc_now():%Y%m%d-%H%M%S-%f}.backup"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        rows = _back_up(settings, file)
        # The new one stays, even if a wrong clock has dated others later.
        others = sorted(f for f in folder.iterdir() if _DATED.fullmatch(f.name) and f != file)
        old = others[::-1][keep - 1 :] if keep else []
        for each in old:
            each.unlink()
    except OSError as error:
        raise SetupError(f"Cannot keep backups in the folder {folder}: {error.strerror}.") from None
    erased = f" Older ones erased: {len(old)}." if old else ""
    _report(f"Backed up to {file}.{erased}", file, rows, as_json, erased=list(map(str, old)))


def _to_standard_output(settings: Settings, keep: int | None, as_json: bool) -> None:
    if keep:
        raise SetupError("--keep needs a folder, as in: turnpost backup backups --keep 7")
    if sys.stdout.isatty():
        raise SetupError("A backup is not text. Pipe it on, as in: turnpost backup - | gzip > FILE")
    try:
        with tempfile.TemporaryDirectory(dir=settings.data_dir) as folder:
            rows = _back_up(settings, file := Path(folder) / "backup")
            with file.open("rb") as content:
                shutil.copyfileobj(content, sys.stdout.buffer)
            sys.stdout.flush()
    except OSError as error:
        raise SetupError(f"Cannot back up to standard output: {error.strerror}.") from None
    with redirect_stdout(sys.stderr):
        _report("Backed up to standard output.", Path("-"), rows, as_json)


def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE")],
    as_json: Json = False,
    config: Config = None,
) -> None:
    """Fill an empty SQLite or PostgreSQL database from a backup of either."""
    settings = load_settings(config)
    rows = restoring.restore(settings, file)
    club = open_club(settings, create=False)
    with closing(club.database):
        left = departures.repeat(club)
        scrubbing.scrub(club)
    again = f" Players who have left since, and are erased again: {left.players}."
    sentence = f"Restored {file}.{again if left.players else ''}"
    facts = {"erased_again": left.players, "knows_who_left": left.is_complete}
    _report(sentence, file, rows, as_json, **facts)
    if not left.is_complete:
        print(
            f"Warning: {settings.data_dir} does not record all who have left since this backup."
            " Anyone else who signed off or was erased since is back, and would get mail."
            " Nothing has been sent yet. Before you start the server, run"
            " `turnpost players erase USERID` for each of them.",
            file=sys.stderr,
        )


def _report(sentence: str, file: Path, rows: dict[str, int], as_json: bool, **more: object) -> None:
    boards, players = rows[Board.__tablename__], rows[Player.__tablename__]
    facts = {"file": str(file), "boards": boards, "players": players, **more}
    print_done(f"{sentence} Boards: {boards}. Players: {players}.", facts, as_json=as_json)
