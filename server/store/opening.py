"""Opens the database that the settings name, and checks or migrates its schema."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import exc

from turnpost.server.config.settings import Settings, SetupError
from turnpost.server.store import schema
from turnpost.server.store.database import Database, Unavailable, cause_of
from turnpost.server.store.sqlite import Sqlite


class NoClub(SetupError):
    """Nothing is wrong with the database, but no server has run on it yet."""

    def __init__(self, lack: str) -> None:
        super().__init__(
            f"{lack}. Start `turnpost serve` once, or name your settings with --config."
        )


def database_of(settings: Settings) -> Database:
    """The database that the settings name. Nothing is opened or made yet."""
    if settings.database:
        from turnpost.server.store.postgresql import Postgresql

        return Postgresql(settings.database.get_secret_value())
    return Sqlite(settings.data_dir / "turnpost.sqlite3")


def open_database(settings: Settings, *, create: bool) -> Database:
    """With `create`, make or migrate the database. Without, it must exist and be up to date."""
    database = database_of(settings)
    if not create and isinstance(database, Sqlite) and not database.file.exists():
        raise NoClub(f"There is no database in {settings.data_dir}")
    with closed_on_failure(database, f"Cannot open the database {database.name}"):
        if create:
            with database.migrating() as connection:
                schema.bring_up_to_date(connection, migrate=True)
        else:
            with database.reading() as session:
                if schema.revision_of(session.connection()) is None:
                    raise NoClub(f"There is no club in the database {database.name}")
                schema.bring_up_to_date(session.connection(), migrate=False)
    return database


@contextmanager
def closed_on_failure(database: Database, what_failed: str) -> Iterator[None]:
    """Close the database if the block fails, and turn its errors into a SetupError."""
    try:
        yield
    except Exception as error:
        database.close()
        if isinstance(error, Unavailable | exc.DBAPIError):
            raise SetupError(f"{what_failed}: {cause_of(error)}.") from None
        raise
