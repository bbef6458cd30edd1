"""One table of 3x3 Gobblers, kept between runs and away from the user's own cache."""

import hashlib
from pathlib import Path

import pytest

from turnpost.games import gobblet
from turnpost.games.gobblet.cache import prepared_table, table_path


@pytest.fixture(scope="session", autouse=True)
def shared_cache(pytestconfig):
    """Named after the game's code, so that a changed solver is tested on its own table."""
    sources = sorted(Path(gobblet.__file__).parent.glob("*.py"))
    version = hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest()[:12]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(pytestconfig.cache.mkdir(f"gobblers-{version}")))
        yield


@pytest.fixture(autouse=True)
def no_table_when_quick(request, monkeypatch):
    def refuse(*_):
        pytest.fail("A quick test must not build the table. Use the fixture `gobblers_table`.")

    if not {"slow", "programs"} & {mark.name for mark in request.node.iter_markers()}:
        monkeypatch.setattr("turnpost.games.gobblet.cache.build", refuse)


@pytest.fixture(scope="session")
def gobblers_table(shared_cache):
    """The path of the built table. All workers share it, so a test may harm only a copy."""
    prepared_table()
    return table_path()
