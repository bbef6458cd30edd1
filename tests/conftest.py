import gc
import os
import shutil
from contextlib import ExitStack, contextmanager
from unittest.mock import patch

import pytest
from argon2 import PasswordHasher
from sqlalchemy import create_engine, make_url

from tests.distinct_sql import DistinctSql
from tests.games.example import example_game_path  # noqa: F401
from tests.games.table import gobblers_table, no_table_when_quick, shared_cache  # noqa: F401
from tests.harness import direct_server, running_server
from tests.loopback import in_a_thread
from tests.mails import Relay
from tests.plugins import install_game  # noqa: F401
from tests.postgresql import running_cluster
from tests.rolling import load_dice  # noqa: F401
from turnpost.games import registry
from turnpost.games.engines import finding
from turnpost.server.club.transaction import passwords
from turnpost.server.config.settings import Settings
from turnpost.server.store import open_database

_PROGRAMS = {"chromium", "cluster", "dovecot", "firefox"}
_SLOW = {"relay", "gobblers_table", "example_game_path"}
#: The tests in other folders are about what becomes of mail and data, so they take no short cut.
_ABOUT_RULES = {"actions", "club", "commands", "web"}
_CHEAPEST_HASHER = PasswordHasher(memory_cost=8, time_cost=1, parallelism=1)


def pytest_addoption(parser):
    parser.addoption(
        "--postgresql",
        action="store_true",
        help="Run the tests that start a server, on PostgreSQL.",
    )
    parser.addoption(
        "--distinct-sql",
        action="store_true",
        help="Leave out the tests whose SQL, at their last run, was all run by the others.",
    )


def pytest_configure(config):
    config.pluginmanager.register(DistinctSql(config))
    gc.disable()  # Collecting the tests makes many objects, and hardly any garbage.


@pytest.hookimpl(tryfirst=True)  # Before `-m` chooses by the marks.
def pytest_collection_modifyitems(config, items):
    for item in items:
        if _needs_a_program(item):
            item.add_marker("programs")
        if _SLOW & set(item.fixturenames):
            item.add_marker("slow")
    if config.getoption("--postgresql"):
        config.hook.pytest_deselected(items=[item for item in items if not _starts_a_server(item)])
        items[:] = filter(_starts_a_server, items)


def pytest_collection_finish():
    # The collector need not walk all that was imported.
    gc.freeze()
    gc.set_threshold(20_000)
    gc.enable()


def _needs_a_program(item):
    values = item.callspec.params.values() if hasattr(item, "callspec") else ()
    is_on_postgresql = any("postgresql" in v for v in values if isinstance(v, str | tuple))
    return is_on_postgresql or _PROGRAMS & set(item.fixturenames)


def _is_whole_mail(item):
    return item.path.parent.name not in _ABOUT_RULES or bool(item.get_closest_marker("whole_mail"))


def _starts_a_server(item):
    return "open_server" in item.fixturenames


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
    with running_cluster() as cluster, _sharing_statements("postgresql", cluster.url("postgres")):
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
def mail_without_pictures(monkeypatch):
    """Painting them would take longer than the move that a test is about."""
    monkeypatch.setenv("TURNPOST_DELIVERY__PICTURES", "false")


@pytest.fixture(autouse=True)
def every_game_on_offer():
    """A club's choice of games holds for its whole process."""
    yield
    registry.offer(())


@pytest.fixture(autouse=True)
def no_engines_found(monkeypatch):
    """Only a test about engines waits for them."""
    monkeypatch.setattr(finding, "_folders", list)


@pytest.fixture(autouse=True)
def cheap_hashes(request, monkeypatch):
    if not request.node.get_closest_marker("real_hashes"):
        monkeypatch.setattr(passwords, "_argon2", _CHEAPEST_HASHER)


@contextmanager
def _sharing_statements(module, url):
    """SQLAlchemy compiles each statement anew for each engine, and each test has its own."""
    first = create_engine(url)
    first.connect().close()
    first.dispose()
    statements = {}

    def create_sharing(*arguments, **options):
        engine = create_engine(*arguments, **options)
        engine.dialect = first.dialect  # It is a part of each statement's key.
        engine.update_execution_options(compiled_cache=statements)
        return engine

    with patch(f"turnpost.server.store.{module}.create_engine", create_sharing):
        yield


@pytest.fixture(scope="session", autouse=True)
def compiled_once():
    with _sharing_statements("sqlite", "sqlite://"):
        yield


@pytest.fixture(scope="session")
def migrated_folder(tmp_path_factory):
    """An empty SQLite database. Copying it is many times quicker than migrating."""
    folder = tmp_path_factory.mktemp("migrated")
    open_database(Settings(data_dir=folder, database=None), create=True).close()
    return folder


@pytest.fixture(scope="session")
def prepared_server(tmp_path_factory, migrated_folder):
    """A stopped server at which alice and bob have signed up, for each test to copy."""
    folder = shutil.copytree(migrated_folder, tmp_path_factory.mktemp("prepared") / "data")
    with patch.object(passwords, "_argon2", _CHEAPEST_HASHER), direct_server(folder) as server:
        server.sign_up("alice", "bob")
    return server


@pytest.fixture(scope="session")
def migrated_template(cluster):
    """The name of an empty club on PostgreSQL, copied for the same reason."""
    with cluster.database() as url:
        open_database(Settings(database=url), create=True).close()
        yield make_url(url).database


@pytest.fixture
def migrated_postgresql(cluster, migrated_template):
    with cluster.database(f"TEMPLATE {migrated_template}") as url:
        yield url


@pytest.fixture
def open_server(tmp_path, migrated_folder, request, monkeypatch):
    """A context in which a server runs. It has sockets only in a test that uses `relay`."""
    folder = tmp_path / "data"
    if request.config.getoption("--postgresql"):
        monkeypatch.setenv("TURNPOST_DATABASE", request.getfixturevalue("migrated_postgresql"))

    def open_server(**settings):
        if not folder.exists():
            shutil.copytree(migrated_folder, folder)
        if "relay" in request.fixturenames:
            return running_server(folder, request.getfixturevalue("relay"), **settings)
        return direct_server(folder, is_whole_mail=_is_whole_mail(request.node), **settings)

    return open_server


@pytest.fixture
def start_server(open_server, request):
    """Starts a server with these settings, which runs until the test ends."""
    if "relay" in request.fixturenames:
        request.getfixturevalue("relay")  # Started first, so that it stops last.
    with ExitStack() as stack:
        yield lambda **settings: stack.enter_context(open_server(**settings))


@pytest.fixture
def server(start_server, prepared_server, tmp_path, request):
    """A server at which alice and bob have signed up."""
    needs_real_signups = (
        "relay" in request.fixturenames
        or "TURNPOST_DATABASE" in os.environ
        or request.node.get_closest_marker("real_hashes")
    )
    if needs_real_signups:
        server = start_server()
        server.sign_up("alice", "bob")
        return server
    shutil.copytree(prepared_server.club.settings.data_dir, tmp_path / "data")
    return start_server(copy_of=prepared_server)


@pytest.fixture
def blobs(server):
    """The mails that started board 1: Blobs, with alice to move against bob."""
    return server.set_scene("blobs challenge alice bob")
