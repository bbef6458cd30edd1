"""Sets up a stored club as an earlier release would have left it."""

import shutil
import sqlite3
from contextlib import closing

from alembic import command
from sqlalchemy import MetaData

from tests.store.make_fixture import FIXTURES, SECRET
from turnpost.server.store.opening import database_of
from turnpost.server.store.schema import alembic_config
from turnpost.server.store.sqlite import Sqlite

RELEASED = ["0001", "0005"]


def load(fixture, file, change="", *, as_backup=False):
    with closing(sqlite3.connect(file)) as stored, stored:
        stored.executescript((FIXTURES / f"{fixture}.sql").read_text() + change)
        if as_backup:
            stored.execute("CREATE TABLE backup_secret (secret TEXT NOT NULL)")
            stored.execute("INSERT INTO backup_secret VALUES (?)", [SECRET])
    return file


def put_in_place(file, settings, revision):
    settings.data_dir.mkdir(exist_ok=True)
    settings.secret_file.write_text(SECRET)
    if settings.database:
        _copy_to_postgresql(file, settings, revision)
    else:
        shutil.copy(file, settings.data_dir / "turnpost.sqlite3")


def _copy_to_postgresql(file, settings, revision):
    """The same rows in the same schema, as that release would have left them there."""
    with (
        closing(Sqlite(file)) as origin,
        closing(database_of(settings)) as database,
        origin.reading() as source,
        database.migrating() as target,
    ):
        command.upgrade(alembic_config(target), revision)
        old, new = MetaData(), MetaData()
        old.reflect(source.connection())
        new.reflect(target)
        for table in new.sorted_tables:
            rows = [dict(row) for row in source.execute(old.tables[table.name].select()).mappings()]
            if rows and table.name != "alembic_version":
                target.execute(table.insert(), rows)
                if table.autoincrement_column is not None:
                    database.set_last_id(target, table, max(row["id"] for row in rows))
