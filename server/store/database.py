"""The transaction. Writers take turns, so a transaction sees no other's changes."""

import asyncio
import threading
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Iterator
from contextlib import AbstractContextManager, ExitStack, asynccontextmanager, contextmanager
from typing import ClassVar

from sqlalchemy import Connection, Engine, Table, exc
from sqlalchemy.orm import Session

from turnpost.server.config.settings import SetupError

#: How long a writer waits for its turn.
WAIT_SECONDS = 30


class Unavailable(Exception):
    """The database is down, full or locked. The same work may succeed later."""


class Database(ABC):
    _BEGIN_READING: ClassVar[str]

    def __init__(self, engine: Engine, name: str) -> None:
        self.engine = engine
        #: The name to show in messages. It holds no password.
        self.name = name
        # A process's threads queue here first. SQLite's own wait polls, and each writer that
        # waited inside PostgreSQL would use up a connection.
        self._write_lock = threading.Lock()

    @contextmanager
    def reading(self) -> Iterator[Session]:
        """A consistent view, which holds up no writer."""
        with self._outages(), Session(self.engine, expire_on_commit=False) as session:
            session.connection().exec_driver_sql(self._BEGIN_READING)
            yield session

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """Commit durably if the block ends well. All other writers wait, so keep it short."""
        with (
            self._write_lock,
            self._outages(),
            Session(self.engine, expire_on_commit=False) as session,
            self._only_writer(session.connection()),
        ):
            yield session
            try:
                session.commit()
            except exc.DBAPIError:
                # Closing the session would put its connection back into the pool with the
                # transaction still open.
                session.rollback()
                raise

    @contextmanager
    def migrating(self) -> Iterator[Connection]:
        """As `writing`, for changes to the schema."""
        with self.writing() as session:
            yield session.connection()

    @abstractmethod
    def _only_writer(self, connection: Connection) -> AbstractContextManager[None]:
        """Begin a transaction once no other process writes. Commit it inside the block."""

    @abstractmethod
    def alone(self, job: str) -> AbstractContextManager[bool]:
        """Whether this process is the only one at `job`. The claim dies with the process."""

    @abstractmethod
    def require_claim(self, job: str) -> None:
        """Raises Unavailable if the claim that `alone` gave has been lost."""

    @asynccontextmanager
    async def alone_async(self, job: str) -> AsyncIterator[bool]:
        """`alone` for the event loop, which must not wait for the network."""
        claim = ExitStack()
        taking = asyncio.create_task(asyncio.to_thread(claim.enter_context, self.alone(job)))
        try:
            yield await asyncio.shield(taking)
        finally:
            await asyncio.wait([taking])  # If we were cancelled, the thread still gets the claim.
            await asyncio.to_thread(claim.close)

    @abstractmethod
    def last_id(self, connection: Connection, table: Table) -> int:
        """The last id that the table's counter gave out, or 0."""

    @abstractmethod
    def set_last_id(self, connection: Connection, table: Table, number: int) -> None:
        """Make the table's counter go on after `number`."""

    def scrub(self) -> bool:
        """Rewrite the files so that no deleted row is left in them, if this database can.

        Returns False if another connection was in the way.
        """
        return True

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def _outages(self) -> Iterator[None]:
        """Turn the errors that may pass by themselves into Unavailable."""
        try:
            yield
        except exc.DBAPIError as error:
            is_outage = isinstance(error, exc.OperationalError | exc.InterfaceError)
            if is_outage or error.connection_invalidated:
                raise Unavailable(cause_of(error)) from None
            raise
        except exc.TimeoutError:
            raise Unavailable("every connection is in use") from None


def cause_of(error: Exception) -> str:
    """The first line of the driver's words. Later ones may quote a row."""
    return " ".join(str(getattr(error, "orig", error)).partition("\n")[0].split())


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
