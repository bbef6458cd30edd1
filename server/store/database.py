"""The engine and the transaction. Writers take turns, so a transaction sees no other's changes."""

import fcntl
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL, Engine, create_engine, event, exc
from sqlalchemy.orm import Session

from turnpost.server.settings import Settings, SetupError
from turnpost.server.store import schema

_BUSY_SECONDS = 30


class Unavailable(Exception):
    """The database is down, full or locked. The same work may succeed later."""


class Database:
    def __init__(self, engine: Engine, data_dir: Path) -> None:
        self.engine = engine
        self._data_dir = data_dir
        # SQLite's own wait for its write lock sleeps and polls, so threads queue here first.
        self._writer = threading.Lock()

    @contextmanager
    def reading(self) -> Iterator[Session]:
        """A consistent view, which holds up no writer."""
        with self._session("BEGIN") as session:
            yield session

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """Commits durably if the block ends well. Nothing slow belongs in here."""
        with self._writer, self._session("BEGIN IMMEDIATE") as session:
            yield session
            session.commit()

    @contextmanager
    def alone(self, job: str) -> Iterator[bool]:
        """Whether this process is the only one at `job`. The claim dies with the process."""
        with (self._data_dir / f"{job}.lock").open("w") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                yield False
            else:
                yield True

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def _session(self, begin: str) -> Iterator[Session]:
        try:
            with Session(self.engine, expire_on_commit=False) as session:
                session.connection().exec_driver_sql(begin)
                yield session
        except (exc.OperationalError, exc.InterfaceError) as error:
            raise Unavailable(str(error.orig)) from None
        except exc.TimeoutError:
            raise Unavailable("every connection is in use") from None


def open_database(settings: Settings, *, create: bool) -> Database:
    """With `create`, make or migrate the database. Without, it must exist and be up to date."""
    file = settings.data_dir / "turnpost.sqlite3"
    if not create and not file.exists():
        raise SetupError(
            f"There is no database in {settings.data_dir}."
            " Start `turnpost serve` once, or name your settings with --config."
        )
    database = Database(_sqlite(file), settings.data_dir)
    try:
        with database.writing() if create else database.reading() as session:
            schema.bring_up_to_date(session.connection(), migrate=create)
    except (Unavailable, exc.DatabaseError) as error:
        cause = getattr(error, "orig", error)
        raise SetupError(f"Cannot open the database {file}: {cause}.") from None
    return database


def _sqlite(file: Path) -> Engine:
    engine = create_engine(
        URL.create("sqlite", database=str(file)),
        hide_parameters=True,
        # The driver begins a transaction only at the first write, so two racing moves would both
        # read the old board. We turn that off, and begin each transaction ourselves.
        connect_args={"isolation_level": None, "timeout": _BUSY_SECONDS},
    )

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _record: object) -> None:
        for pragma in (
            "journal_mode=WAL",
            "synchronous=FULL",
            "foreign_keys=ON",
            "secure_delete=ON",
        ):
            connection.execute(f"PRAGMA {pragma}")

    return engine
