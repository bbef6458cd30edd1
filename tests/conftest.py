import os
from contextlib import ExitStack

import pytest

from tests.games.example import example_game_path  # noqa: F401
from tests.games.table import gobblers_table, shared_cache  # noqa: F401
from tests.harness import Relay, in_a_thread, running_server
from tests.postgresql import running_cluster


def pytest_addoption(parser):
    parser.addoption(
        "--postgresql",
        action="store_true",
        help="Run only the tests that start a server, and run them on PostgreSQL.",
    )


def pytest_collection_modifyitems(config, items):
    if config.getoption("--postgresql"):
        config.hook.pytest_deselected(items=[i for i in items if not _starts_a_server(i)])
        items[:] = filter(_starts_a_server, items)


def _starts_a_server(item):
    return "start_server" in item.fixturenames


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _failed_if_skipped_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _failed_if_skipped_in_ci((yield))


def _failed_if_skipped_in_ci(report):
    """CI installs all that the tests need, but for the samples, which are not ours to publish."""
    if os.environ.get("CI") == "true" and report.skipped and not hasattr(report, "wasxfail"):
        reason = report.longrepr[2]
        if "mail-samples" not in reason:
            report.outcome, report.longrepr = "failed", f"In CI, a skip is a failure. {reason}"
    return report


@pytest.fixture(scope="session")
def cluster():
    with running_cluster() as cluster:
        yield cluster


@pytest.fixture
def postgresql(cluster):
    """The URL of an empty database."""
    with cluster.database() as url:
        yield url


@pytest.fixture(params=["sqlite", "postgresql"])
def each_database(request, monkeypatch):
    """Runs the test on each database. The variable reaches servers and commands alike."""
    if request.param == "postgresql":
        monkeypatch.setenv("TURNPOST_DATABASE", request.getfixturevalue("postgresql"))
    return request.param


@pytest.fixture
def relay():
    with in_a_thread(Relay().listening()) as relay:
        yield relay


@pytest.fixture
def start_server(tmp_path, relay, request, monkeypatch):
    """Starts a server with these settings."""
    if request.config.getoption("--postgresql"):
        monkeypatch.setenv("TURNPOST_DATABASE", request.getfixturevalue("postgresql"))
    with ExitStack() as stack:
        yield lambda **settings: stack.enter_context(
            running_server(tmp_path / "data", relay, **settings)
        )


@pytest.fixture
def server(start_server):
    """A server at which alice and bob have signed up."""
    server = start_server()
    server.sign_up("alice", "bob")
    return server


@pytest.fixture
def blobs(server):
    """The mails that started board 1: Blobs, with alice to move against bob."""
    return server.send("blobs challenge alice bob")
