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
_VERSION = Table(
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


def revision_of(connection: Connection) -> str | None:
    if not inspect(connection).has_table(_VERSION.name):
        return None
    revision: str | None = connection.scalar(select(_VERSION))
    return revision


def bring_up_to_date(connection: Connection, *, migrate: bool, what: str = "database") -> None:
    """Migrate within the caller's transaction, so that a crash leaves the old schema whole."""
    current, known = revision_of(connection), known_revisions()
    if current == known[-1]:
        return
    if current and current not in known:
        raise SetupError(
            f"The {what} is from a newer Turnpost (schema {current}), and was left as it is."
            " Upgrade Turnpost."
        )
    if not migrate:
        raise SetupError("The database is not up to date. Start `turnpost serve` once to migrate.")
    if current is None:
        _create(connection, known[-1])
    else:
        from alembic import command

        command.upgrade(alembic_config(connection), "head")


def _create(connection: Connection, revision: str) -> None:
    """The models give the same tables as all of the revisions do, in a fraction of the time."""
    Model.metadata.create_all(connection, checkfirst=False)
    _VERSION.create(connection, checkfirst=True)
    connection.execute(_VERSION.insert().values(version_num=revision))
