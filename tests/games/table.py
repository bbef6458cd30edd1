"""One table of 3x3 Gobblers for the whole run, away from the user's own cache."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pytest

from turnpost.games.gobblet.cache import prepared_table, table_path


@contextmanager
def _cache_of_the_run(folders: pytest.TempPathFactory) -> Iterator[None]:
    own = folders.getbasetemp()
    shared = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(shared / "cache"))
        yield


@pytest.fixture(scope="session", autouse=True)
def shared_cache(tmp_path_factory: pytest.TempPathFactory) -> Iterator[None]:
    """Keeps even a test that does not ask for the table out of the user's cache."""
    with _cache_of_the_run(tmp_path_factory):
        yield


@pytest.fixture(scope="session")
def gobblers_table(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Path]:
    """The path of the built table. All workers share it, so a test may harm only a copy."""
    with _cache_of_the_run(tmp_path_factory):
        prepared_table()
        yield table_path()
