"""Opens the database that the settings name, and checks or migrates its schema."""

from turnpost.server.config.settings import Settings, SetupError
from turnpost.server.store import schema, upgrading
from turnpost.server.store.database import Database, closed_on_failure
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


def open_database(settings: Settings, *, create: bool, any_schema: bool = False) -> Database:
    """With `create`, make or migrate the database. Without, it must exist and be up to date."""
    database = database_of(settings)
    if not create and isinstance(database, Sqlite) and not database.file.exists():
        raise NoClub(f"There is no database in {settings.data_dir}")
    with closed_on_failure(database, f"Cannot open the database {database.name}"):
        with database.reading() as session:
            revision = schema.revision_of(session.connection())
        if revision is None:
            if not create:
                raise NoClub(f"There is no club in the database {database.name}")
            with database.migrating() as connection:
                schema.migrate(connection)
        elif revision != schema.newest_revision() and not any_schema:
            if not create:
                raise SetupError(
                    "The database is not up to date. Start `turnpost serve` once to migrate."
                )
            upgrading.upgrade(settings, database, revision)
    return database
