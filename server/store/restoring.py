"""Fills an empty database from a backup, and undoes what players may have seen since."""

import shutil
import tempfile
from contextlib import closing
from pathlib import Path

from sqlalchemy import Connection, delete, inspect, or_, select, update

from turnpost.games import dice
from turnpost.server.config.settings import Settings, SetupError
from turnpost.server.store import schema
from turnpost.server.store.backups import SECRET_TABLE, copy_rows
from turnpost.server.store.boards import Board, Seat, Status, WarningFate
from turnpost.server.store.columns import Model
from turnpost.server.store.database import Database, closed_on_failure
from turnpost.server.store.files import private_file, using_data_dir
from turnpost.server.store.opening import database_of
from turnpost.server.store.players import SignIn
from turnpost.server.store.secret import read_secret
from turnpost.server.store.sqlite import Sqlite


def restore(settings: Settings, file: Path) -> dict[str, int]:
    """Fill an empty database, wholly or not at all. Returns the number of rows in each table."""
    with (
        closing(database_of(settings)) as database,
        using_data_dir(settings.data_dir, create=True),
        tempfile.TemporaryDirectory(dir=settings.data_dir) as folder,
        closing(_working_copy(file, Path(folder))) as backup,
        closed_on_failure(database, f"Cannot restore {file} into {database.name}"),
        backup.migrating() as source,
    ):
        if not inspect(source).has_table(SECRET_TABLE.name):
            raise SetupError(f"{file} is not a backup that `turnpost backup` made.")
        schema.migrate(source, what="backup")
        secret = source.execute(select(SECRET_TABLE)).scalar_one()
        _forget_warnings(source)
        _replace_seeds(source)
        source.execute(delete(SignIn))  # Any of them may have been ended or spent since.
        source.execute(update(Board).filter_by(status=Status.ACTIVE).values(was_restored=True))
        with database.migrating() as target:
            _require_empty(database, target)
            schema.migrate(target)
            counts = copy_rows(Model.metadata, backup, source, database, target)
            _put_secret(settings.secret_file, secret)
    return counts


def _working_copy(file: Path, folder: Path) -> Sqlite:
    """Migrating an older backup must not change the admin's file."""
    try:
        return Sqlite(shutil.copyfile(file, folder / "backup"))
    except OSError as error:
        raise SetupError(f"Cannot read {file} into {folder.parent}: {error.strerror}.") from None


def _forget_warnings(connection: Connection) -> None:
    """Have each warning sent again, since its player may have made a move that is now lost."""
    is_warned = or_(Board.warning_fate == WarningFate.OUT, Board.warned_at_uptime.is_not(None))
    warned = update(Board).where(is_warned, Board.ended_at.is_(None))
    connection.execute(
        warned.values(
            warning=None, warning_fate=None, warned_at_uptime=None, due_at=Board.started_at
        )
    )
    connection.execute(update(Seat).where(Seat.grace_used.is_not(None)).values(grace_used=None))


def _replace_seeds(connection: Connection) -> None:
    """Players have seen the rolls that are lost, and the seed itself if the board has ended."""
    columns = select(Board.id, Board.seed, Board.earlier_seeds, Board.rolls)
    running = columns.where(Board.seed.is_not(None), Board.ended_at.is_(None))
    for number, seed, earlier, rolls in connection.execute(running).all():
        board = update(Board).filter_by(id=number)
        connection.execute(board.values(seed=dice.new_seed(rolls), earlier_seeds=(*earlier, seed)))


def _require_empty(database: Database, connection: Connection) -> None:
    if inspect(connection).get_table_names():
        raise SetupError(
            f"The database {database.name} is not empty, and was left as it is."
            " Restore into a new database, or move this one away. Keep the rest of data_dir,"
            " which knows who has been erased."
        )


def _put_secret(file: Path, secret: str) -> None:
    if not file.exists():
        with private_file(file) as draft:
            draft.write_text(f"{secret}\n")
    elif read_secret(file).hex() != secret:
        raise SetupError(f"{file} holds another secret than the backup's. Move it away first.")
