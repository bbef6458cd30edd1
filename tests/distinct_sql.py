"""A pytest plugin that finds a few tests which together run all of the SQL.

Each run notes the statements of each test in pytest's cache. `--distinct-sql` chooses by those
notes, so that running the tests again on PostgreSQL is quick and needs no list kept by hand.
"""

import re
from collections import Counter
from functools import cache
from zlib import crc32

import pytest
from sqlalchemy import Engine, event

_CACHE_KEY = "turnpost/statements"
#: Making a test's database costs about as much as running this many statements.
_SETUP_COST = 300
_UPDATE = re.compile(r"(UPDATE \w+ SET) (.*?) (WHERE .*)", re.DOTALL)


class DistinctSql:
    def __init__(self, config):
        self._config = config
        #: By test id, how many statements it ran, and the checksums of their parts.
        self._noted = config.cache.get(_CACHE_KEY, {})
        self._in_this_test = Counter()
        event.listen(Engine, "before_cursor_execute", self._count, named=True)

    def _count(self, context, **_):
        if context and context.compiled:
            self._in_this_test[context.compiled.string] += 1

    def pytest_runtest_logstart(self):
        self._in_this_test = Counter()

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, call):
        report = yield
        if call.when == "call":  # The report carries the counts from a worker to the main process.
            counts = dict(self._in_this_test)  # A server's threads may still be counting.
            report.sql = {"count": sum(counts.values()), "parts": _parts_of_all(counts)}
        return report

    def pytest_runtest_logreport(self, report):
        if (sql := getattr(report, "sql", None)) and sql["count"]:
            self._noted[report.nodeid] = sql

    def pytest_sessionfinish(self):
        is_worker = hasattr(self._config, "workerinput")
        if not (is_worker or self._config.getoption("--postgresql")):
            self._config.cache.set(_CACHE_KEY, self._noted)

    @pytest.hookimpl(trylast=True)  # After all else that leaves tests out.
    def pytest_collection_modifyitems(self, config, items):
        """A test that has no note yet is kept."""
        if config.getoption("--distinct-sql"):
            known = {i.nodeid: self._noted[i.nodeid] for i in items if i.nodeid in self._noted}
            needless = known.keys() - _cheap_cover(known)
            config.hook.pytest_deselected(items=[i for i in items if i.nodeid in needless])
            items[:] = [item for item in items if item.nodeid not in needless]


def _parts_of_all(statements):
    return sorted({part for statement in statements for part in _parts(statement)})


@cache
def _parts(statement):
    """An UPDATE has one for each column, since the ORM writes another for each mix of them."""
    parts = [statement]
    if update := _UPDATE.fullmatch(statement):
        table, changes, where = update.groups()
        parts = [f"{table} {change} {where}" for change in re.split(r", (?=\w+=)", changes)]
    return [crc32(part.encode()) for part in parts]


def _cheap_cover(noted):
    """Takes the test that adds the most parts for its cost, until none is missing."""
    parts = {test: set(sql["parts"]) for test, sql in noted.items()}
    costs = {test: _SETUP_COST + sql["count"] for test, sql in noted.items()}
    chosen, missing = set(), set().union(*parts.values())
    while missing:
        best = max(noted, key=lambda test: len(missing & parts[test]) / costs[test])
        chosen.add(best)
        missing -= parts[best]
    return chosen
