"""Compares the database's schema with this version's, and migrates it."""

from importlib.resources import files
from typing import TYPE_CHECKING

from sqlalchemy import Connection, inspect, text

from turnpost.server.config.settings import SetupError

if TYPE_CHECKING:  # Alembic is slow to import, and needed only to migrate.
    from alembic.config import Config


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
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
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
    from alembic import command

    command.upgrade(alembic_config(connection), "head")
