"""Backups. One is an SQLite file with the club's tables and the secret, whatever it came from."""

from contextlib import closing
from pathlib import Path

from sqlalchemy import JSON, Column, Connection, MetaData, Table, Text, func, inspect, select

from turnpost.server.store import schema
from turnpost.server.store.database import Database, closed_on_failure
from turnpost.server.store.files import private_file
from turnpost.server.store.sqlite import Sqlite

SECRET_TABLE = Table("backup_secret", MetaData(), Column("secret", Text, nullable=False))
_ROWS_AT_ONCE = 1000


def back_up(
    database: Database, secret: bytes, file: Path, *, replace: bool = False
) -> dict[str, int]:
    """Copy one snapshot, which holds up no move. Returns the number of rows in each table.

    The backup keeps the database's schema, so that the version which wrote it can restore it.
    """
    with private_file(file, replace=replace) as draft, closing(Sqlite(draft)) as backup:
        with (
            closed_on_failure(backup, f"Cannot back up to {file}"),
            backup.migrating() as target,
            database.reading() as session,
        ):
            source = session.connection()
            schema.migrate(target, to=schema.revision_of(source))
            counts = copy_rows(_tables_to_copy(source, target), database, source, backup, target)
            SECRET_TABLE.create(target)
            target.execute(SECRET_TABLE.insert().values(secret=secret.hex()))
        with closed_on_failure(backup, f"Cannot back up to {file}"):
            backup.make_one_file()
    return counts


def _tables_to_copy(source: Connection, target: Connection) -> MetaData:
    """The club's tables as they are stored. The models know only the newest schema."""
    tables = MetaData()
    tables.reflect(source, only=list(set(inspect(target).get_table_names()) - {schema.TABLE.name}))
    for table in tables.sorted_tables:
        for column in table.columns:
            if isinstance(column.type, JSON):  # Otherwise NULL would be copied as the text "null".
                column.type = JSON(none_as_null=bool(column.nullable))
    return tables


def copy_rows(
    tables: MetaData,
    origin: Database,
    source: Connection,
    destination: Database,
    target: Connection,
) -> dict[str, int]:
    counts = {}
    for table in tables.sorted_tables:
        query = select(table).order_by(*table.primary_key)
        rows = source.execute(query.execution_options(yield_per=_ROWS_AT_ONCE)).mappings()
        counts[table.name] = 0
        for batch in rows.partitions():
            target.execute(table.insert(), [dict(row) for row in batch])
            counts[table.name] += len(batch)
        if (key := table.autoincrement_column) is not None:
            # Tokens name rows by id, so the id of an erased row must not be given out again.
            highest = source.scalar(select(func.max(key))) or 0
            destination.set_last_id(target, table, max(highest, origin.last_id(source, table)))
    return counts
