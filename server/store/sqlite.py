"""The store in one SQLite file."""

import fcntl
import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, Table, create_engine, event, text

from turnpost.server.store.database import WAIT_SECONDS, Database, Unavailable

_TRIES_ALONE = 20


class Sqlite(Database):
    _BEGIN_READING = "BEGIN"

    def __init__(self, file: Path) -> None:
        engine = create_engine(
            URL.create("sqlite", database=str(file)),
            hide_parameters=True,
            # The driver begins a transaction only at the first write, so two racing moves would
            # both read the old board. We turn that off, and begin each transaction ourselves.
            connect_args={"isolation_level": None, "timeout": WAIT_SECONDS},
        )
        event.listen(engine, "connect", _configure)
        super().__init__(engine, str(file))
        self.file = file

    @contextmanager
    def migrating(self) -> Iterator[Connection]:
        # SQLite alters a table by dropping it for a copy, which foreign keys would forbid.
        with self._outages(), self.engine.connect() as connection:
            connection.detach()  # The pool must not hand this one out again.
            connection.exec_driver_sql("PRAGMA foreign_keys=OFF")
            with self._only_writer(connection):
                yield connection
                connection.commit()

    @contextmanager
    def _only_writer(self, connection: Connection) -> Iterator[None]:
        # A commit gives up SQLite's lock, and may then run a checkpoint. Before SQLite 3.51.3, a
        # write by another process just then can corrupt the file (sqlite.org/wal.html, the
        # WAL-reset bug). So we also hold a lock on the folder, until the commit has returned.
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        with self._folder_locked():
            yield

    @contextmanager
    def _folder_locked(self) -> Iterator[None]:
        try:
            folder = os.open(self.file.parent, os.O_RDONLY)
        except OSError as error:
            raise Unavailable(f"{self.file.parent}: {error.strerror}") from None
        try:
            fcntl.flock(folder, fcntl.LOCK_EX)
            yield
        finally:
            os.close(folder)

    def scrub(self) -> bool:
        # `secure_delete` misses the copies that moving rows between pages leaves, and the log.
        return self._run_alone("VACUUM") and self._run_alone("PRAGMA wal_checkpoint(TRUNCATE)")

    def _run_alone(self, statement: str) -> bool:
        """Run a statement that cannot be in a transaction. Returns False if it is always busy."""
        for _ in range(_TRIES_ALONE):
            with (
                self._write_lock,
                self._folder_locked(),
                self.engine.connect() as connection,
            ):
                connection.detach()
                run = connection.exec_driver_sql
                # Wait only briefly: another process may hold SQLite's lock while it waits for
                # the folder's, which we hold.
                run("PRAGMA busy_timeout=100")
                run("PRAGMA temp_store=FILE")
                try:
                    with self._outages():
                        result = run(statement)
                        if not (result.returns_rows and result.scalar()):  # A 1 means busy.
                            return True
                except Unavailable as error:
                    if "locked" not in str(error):
                        raise
            time.sleep(0.05)
        return False

    @contextmanager
    def alone(self, job: str) -> Iterator[bool]:
        with self.file.with_name(f"{job}.lock").open("w") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                yield False
            else:
                yield True

    def require_claim(self, job: str) -> None:
        """A file's lock is never lost."""

    def make_one_file(self) -> None:
        """Fold the log into the file. Closing does so too, but says nothing if the disk is full."""
        with self._outages(), self.engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA journal_mode=DELETE")

    def last_id(self, connection: Connection, table: Table) -> int:
        query = text("SELECT seq FROM sqlite_sequence WHERE name = :name")
        return connection.scalar(query, {"name": table.name}) or 0

    def set_last_id(self, connection: Connection, table: Table, number: int) -> None:
        definition = text("SELECT sql FROM sqlite_master WHERE name = :name")
        if "AUTOINCREMENT" in connection.execute(definition, {"name": table.name}).scalar_one():
            row = {"name": table.name, "number": number}
            connection.execute(text("DELETE FROM sqlite_sequence WHERE name = :name"), row)
            connection.execute(text("INSERT INTO sqlite_sequence VALUES (:name, :number)"), row)


def _configure(connection: sqlite3.Connection, _record: object) -> None:
    for pragma in (
        "journal_mode=WAL",
        "synchronous=FULL",
        "foreign_keys=ON",
        "secure_delete=ON",
        "temp_store=MEMORY",  # Otherwise a savepoint may spill into a temporary file.
    ):
        connection.execute(f"PRAGMA {pragma}")
