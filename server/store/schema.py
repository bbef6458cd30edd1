"""Compares the database's schema with this version's, and migrates it."""

from importlib.resources import files
from typing import TYPE_CHECKING

from sqlalchemy import (
    Column,
    Connection,
    MetaData,
    PrimaryKeyConstraint,
    String,
    Table,
    inspect,
    select,
)

from turnpost.server.config.settings import SetupError
from turnpost.server.store.columns import Model

if TYPE_CHECKING:  # Alembic is slow to import, and needed only to migrate.
    from alembic.config import Config

#: Alembic keeps the schema's revision here.
TABLE = Table(
    "alembic_version",
    MetaData(),
    Column("version_num", String(32)),
    PrimaryKeyConstraint("version_num", name="alembic_version_pkc"),
)


def alembic_config(connection: Connection) -> "Config":
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "turnpost.migrations:")
    return config


def known_revisions() -> list[str]:
    """The schema's revisions, oldest first. Each one's file is named after it."""
    names = (file.name for file in files("turnpost.migrations.versions").iterdir())
    return sorted(name[:4] for name in names if name[:4].isdigit() and name.endswith(".py"))


def revision_of(connection: Connection, what: str = "database") -> str | None:
    """None if it holds no club yet. Raises SetupError for a revision that this version lacks."""
    if not inspect(connection).has_table(TABLE.name):
        return None
    revision: str | None = connection.scalar(select(TABLE))
    if revision and revision not in known_revisions():
        raise SetupError(
            f"The {what} is from a newer Turnpost (schema {revision}), and was left as it is."
            " Upgrade Turnpost."
        )
    return revision


def newest_revision() -> str:
    return known_revisions()[-1]


def migrate(connection: Connection, *, to: str | None = None, what: str = "database") -> None:
    """Migrate within the caller's transaction, so that a crash leaves the old schema whole."""
    current, wanted = revision_of(connection, what), to or newest_revision()
    if current is None and wanted == newest_revision():
        _create(connection, wanted)
    elif current != wanted:
        from alembic import command

        command.upgrade(alembic_config(connection), wanted)


def _create(connection: Connection, revision: str) -> None:
    """The models give the same tables as all of the revisions do, in a fraction of the time."""
    Model.metadata.create_all(connection, checkfirst=False)
    TABLE.create(connection, checkfirst=True)
    connection.execute(TABLE.insert().values(version_num=revision))
