"""The store in PostgreSQL, which several servers may share."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import URL, Connection, Table, create_engine, event, exc, func, make_url, select

from turnpost.server.config.settings import SetupError, needing_extra
from turnpost.server.store.boards import Board
from turnpost.server.store.database import WAIT_SECONDS, Database

# Each side notices within a minute that the other's machine is gone, and its locks are freed.
_CLIENT_OPTIONS = {
    "application_name": "turnpost",
    "connect_timeout": "10",
    "keepalives_idle": "20",
    "keepalives_interval": "10",
    "keepalives_count": "3",
    "tcp_user_timeout": "50000",
}
_SESSION_OPTIONS = (
    f"SET lock_timeout = '{WAIT_SECONDS}s'; SET tcp_keepalives_idle = 20;"
    " SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3"
)


def _lock_key(job: str) -> int:
    return zlib.crc32(f"turnpost {job}".encode())


class Postgresql(Database):
    _BEGIN_READING = "BEGIN ISOLATION LEVEL REPEATABLE READ"

    def __init__(self, written_url: str) -> None:
        url = _read_url(written_url)
        with needing_extra("postgres", "PostgreSQL"):
            engine = create_engine(
                url.set(drivername="postgresql+psycopg", query=_CLIENT_OPTIONS | dict(url.query)),
                hide_parameters=True,
                pool_pre_ping=True,  # A restart of the database then costs no mail a 451.
                # We begin each transaction ourselves; psycopg's commit() still ends it.
                connect_args={"autocommit": True, "client_encoding": "utf8"},
            )
        event.listen(engine, "connect", _configure)
        place = URL.create("postgresql", url.username, None, url.host, url.port, url.database)
        super().__init__(engine, str(place))
        self._claims: dict[str, Connection] = {}

    @contextmanager
    def _only_writer(self, connection: Connection) -> Iterator[None]:
        # At a stricter level the snapshot would date from before the wait, and miss the last
        # writer. The timeout keeps a frozen server from holding up the others for ever.
        connection.exec_driver_sql(
            "BEGIN ISOLATION LEVEL READ COMMITTED;"
            " SET LOCAL idle_in_transaction_session_timeout = '60s';"
            f" SELECT pg_advisory_xact_lock({_lock_key('writing')})"
        )
        yield

    @contextmanager
    def alone(self, job: str) -> Iterator[bool]:
        key = _lock_key(job)
        with self._outages(), self.engine.connect() as connection:
            is_ours = bool(connection.scalar(select(func.pg_try_advisory_lock(key))))
            if is_ours:
                self._claims[job] = connection
            try:
                yield is_ours
            finally:
                if is_ours and not self._claims.pop(job).invalidated:
                    connection.execute(select(func.pg_advisory_unlock(key)))

    def require_claim(self, job: str) -> None:
        with self._outages():  # The lock ends with its connection, as when the database restarts.
            self._claims[job].exec_driver_sql("SELECT 1")

    def last_id(self, connection: Connection, table: Table) -> int:
        sequence = connection.scalar(select(func.pg_get_serial_sequence(table.name, "id")))
        query = (
            f"SELECT CASE WHEN is_called THEN last_value ELSE last_value - 1 END FROM {sequence}"
        )
        return int(connection.exec_driver_sql(query).scalar_one())

    def set_last_id(self, connection: Connection, table: Table, number: int) -> None:
        sequence = func.pg_get_serial_sequence(table.name, "id")
        connection.execute(select(func.setval(sequence, number + 1, False)))


def _read_url(written: str) -> URL:
    """No message quotes the text, since a slip may have put the password anywhere in it."""
    try:
        url = make_url(written)
    except (exc.ArgumentError, ValueError):
        url = None
    schemes = ("postgres", "postgresql", "postgresql+psycopg")
    if url is None or url.drivername not in schemes or written.count("@") > 1:
        raise SetupError(
            "database should be a URL such as postgresql://turnpost:PASSWORD@localhost/turnpost,"
            " with any @ in the password written as %40. Leave it out to use SQLite."
        )
    return url


def _configure(connection: Any, _record: object) -> None:
    if (encoding := connection.info.parameter_status("server_encoding")) != "UTF8":
        raise SetupError(
            f"The database's encoding is {encoding}, which cannot hold all that players write."
            " Make it anew with `createdb --encoding=UTF8 --template=template0`."
        )
    connection.execute(_SESSION_OPTIONS)


@event.listens_for(Board, "before_insert")
def _number_board(_mapper: object, connection: Connection, board: Board) -> None:
    """A sequence skips numbers at each rollback and crash, and players would wonder at the gaps."""
    if connection.dialect.name == "postgresql" and board.id is None:
        board.id = select(func.coalesce(func.max(Board.id), 0) + 1).scalar_subquery()
