"""Many cases of one test in one scene. Setting a scene costs more than most cases do."""

import inspect
from functools import wraps

from sqlalchemy import select

from turnpost.server.store import Model

_TABLES = Model.metadata.sorted_tables


def in_one_scene(names, cases):
    """As `pytest.mark.parametrize`, but the fixtures run once, and `server` is put back each time.

    So a case must leave nothing behind but rows, mail and time.
    """
    is_single = isinstance(names, str)
    cases = [{names: case} if is_single else dict(zip(names, case, strict=True)) for case in cases]

    def decorate(test):
        @wraps(test)
        def run_each(**fixtures):
            scene = _Scene(fixtures["server"])
            for case in cases:
                try:
                    test(**fixtures, **case)
                except BaseException as failure:  # pytest's own failures are no Exceptions.
                    failure.add_note(f"In the case {case}")
                    raise
                scene.put_back()

        parameters = inspect.signature(test).parameters.values()
        run_each.__signature__ = inspect.Signature(p for p in parameters if p.name not in cases[0])
        return run_each

    return decorate


class _Scene:
    """All that a server holds at one moment."""

    def __init__(self, server):
        self._server, club = server, server.club
        self._now, self._sent, self._verified = club.clock.now, server.sent[:], dict(club._verified)
        with club.database.reading() as session:
            self._stored = {table: self._read(session.connection(), table) for table in _TABLES}

    def put_back(self):
        club = self._server.club
        club.clock.now = self._now
        self._server.remember(self._sent, self._verified)
        with club.database.writing() as session:
            connection = session.connection()
            for table in reversed(_TABLES):
                connection.execute(table.delete())
            for table, (rows, last_id) in self._stored.items():
                if rows:
                    connection.execute(table.insert(), rows)
                if last_id is not None:
                    club.database.set_last_id(connection, table, last_id)

    def _read(self, connection, table):
        rows = [dict(row) for row in connection.execute(select(table)).mappings()]
        if table.autoincrement_column is None:
            return rows, None
        return rows, self._server.club.database.last_id(connection, table)
