"""What both databases promise."""

import asyncio
import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, closing

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import delete, event, inspect, select, text
from sqlalchemy.exc import OperationalError

from tests.loopback import free_port, wait_until
from tests.postgresql import PASSWORD
from turnpost.server.club.opening import open_club
from turnpost.server.club.transaction import utc_now
from turnpost.server.config.settings import Settings, SetupError
from turnpost.server.store import Model, NoClub, Seen, Unavailable, Uptime, sqlite
from turnpost.server.store.opening import database_of
from turnpost.server.store.schema import alembic_config
from turnpost.server.store.secret import SecretCheck


@pytest.fixture
def settings(each_database, tmp_path):
    return Settings(data_dir=tmp_path / "data")


@pytest.fixture
def connect(settings):
    """Opens the club, as one more server does."""
    with ExitStack() as stack:
        yield lambda create=True: stack.enter_context(
            closing(open_club(settings, create=create).database)
        )


def count_up(database):
    dates = dict.fromkeys(("counted_to", "steady_since", "sure_at"), utc_now())
    with database.writing() as session:
        row = session.get(Uptime, 1) or Uptime(id=1, seconds=0, **dates)
        row.seconds += 1
        session.add(row)


def test_the_migrations_build_just_what_the_models_describe(settings):
    """A new club is made from the models, and an upgraded one must not differ."""
    settings.data_dir.mkdir()
    with closing(database_of(settings)) as database, database.migrating() as connection:
        command.upgrade(alembic_config(connection), "head")
        context = MigrationContext.configure(connection)

        assert compare_metadata(context, Model.metadata) == []


def test_writers_take_turns(connect):
    databases = [connect() for _ in range(3)]

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(count_up, databases * 20))

    with databases[0].reading() as session:
        assert session.scalar(select(Uptime.seconds)) == 60


def test_reading_is_one_snapshot_and_holds_up_no_writer(connect):
    count_up(database := connect())

    with database.reading() as session:
        assert session.scalar(select(Uptime.seconds)) == 1
        count_up(database)
        assert session.scalar(select(Uptime.seconds)) == 1


def test_a_write_that_fails_keeps_nothing(connect):
    count_up(database := connect())

    with pytest.raises(ZeroDivisionError), database.writing() as session:
        session.execute(delete(Uptime))
        raise ZeroDivisionError

    with database.reading() as session:
        assert session.scalar(select(Uptime.seconds)) == 1


def stored(database):
    with database.reading() as session:
        return sorted(session.scalars(select(Seen.key)))


def test_a_commit_that_fails_is_an_outage_and_the_next_writer_gets_its_turn(connect):
    def fail(_connection):
        raise OperationalError("COMMIT", None, OSError("the disk is full"))

    database = connect()
    event.listen(database.engine, "commit", fail, once=True)

    with pytest.raises(Unavailable, match="the disk is full"), database.writing() as session:
        session.add(Seen(key="lost"))
    with database.writing() as session:
        session.add(Seen(key="later"))

    assert stored(database) == ["later"]


@pytest.mark.slow
def test_on_sqlite_no_one_else_writes_until_a_commit_and_its_checkpoint_have_returned(
    tmp_path, monkeypatch
):
    settings = Settings(data_dir=tmp_path, database=None)
    server, admin = (open_club(settings, create=True).database for _ in range(2))
    commit, writes = server.engine.dialect.do_commit, []

    def write(database, key):
        with database.writing() as session:
            session.add(Seen(key=key))

    def commit_with_a_slow_checkpoint(connection):
        commit(connection)  # SQLite's own lock is free from here on.
        if not writes:
            writes.append(pool.submit(write, admin, "admin"))
            assert not wait(writes, timeout=0.3).done

    with closing(server), closing(admin), ThreadPoolExecutor(1) as pool:
        monkeypatch.setattr(server.engine.dialect, "do_commit", commit_with_a_slow_checkpoint)
        write(server, "server")
        writes[0].result()

        assert stored(server) == ["admin", "server"]


@pytest.mark.slow
def test_a_scrub_gives_way_to_a_long_reader_and_gets_between_busy_writers(tmp_path, monkeypatch):
    settings = Settings(data_dir=tmp_path, database=None)
    server, admin = (open_club(settings, create=True).database for _ in range(2))

    def write_many():
        for number in range(50):
            with server.writing() as session:
                session.add(Seen(key=str(number)))
            time.sleep(0.002)

    with closing(server), closing(admin), ThreadPoolExecutor(1) as pool:
        with server.reading() as session, monkeypatch.context() as patch:
            patch.setattr(sqlite, "_TRIES_ALONE", 2)
            session.scalars(select(Seen.key)).all()
            assert not admin.scrub()
        writing = pool.submit(write_many)
        wait_until(admin.scrub)
        writing.result()

        assert len(stored(server)) == 50


def test_one_server_at_a_time_is_alone_at_a_job_and_a_cancelled_one_lets_go(connect):
    one, other = connect(), connect()

    async def claim():
        async with one.alone_async("delivery"):
            await asyncio.Event().wait()

    async def cancel_a_claim():
        task = asyncio.create_task(claim())
        await asyncio.sleep(0)
        task.cancel()
        await asyncio.wait([task])

    with one.alone("delivery") as a, other.alone("delivery") as b, other.alone("study") as c:
        assert (a, b, c) == (True, False, True)
    asyncio.run(cancel_a_claim())
    with other.alone("delivery") as alone:
        assert alone


def test_a_command_that_only_reads_creates_nothing(connect, settings):
    with pytest.raises(NoClub, match="Start `turnpost serve` once"):
        connect(create=False)

    assert not settings.data_dir.exists()
    if settings.database:
        with closing(database_of(settings)) as database:
            assert inspect(database.engine).get_table_names() == []


def test_a_database_from_a_newer_version_is_refused_untouched(connect):
    with (database := connect()).writing() as session:
        session.execute(text("UPDATE alembic_version SET version_num = '9999'"))
        session.execute(text("DROP TABLE secret_check"))
    tables = inspect(database.engine).get_table_names()

    for create in (True, False):
        with pytest.raises(SetupError, match="from a newer Turnpost"):
            connect(create)

    assert inspect(database.engine).get_table_names() == tables
    with database.reading() as session:
        assert session.scalar(text("SELECT version_num FROM alembic_version")) == "9999"


def test_a_lost_wrong_or_damaged_secret_is_noticed_and_can_be_given_up(connect, settings):
    database, file = connect(), settings.secret_file
    for content, said in [("ab" * 32, "is not the secret"), ("xyz", "damaged"), (None, "missing")]:
        file.write_text(content) if content else file.unlink()
        for create in (True, False):
            with pytest.raises(SetupError, match=said):
                connect(create)
    assert not file.exists()

    with database.writing() as session:
        session.execute(delete(SecretCheck))
    connect()

    assert file.exists()


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://turnpost:hunter2@127.0.0.1:{port}/club",
        "postgresql://turnpost@127.0.0.1:{port}/club?password=hunter2",
        "postgresql://turnpost:a@hunter2@127.0.0.1:{port}/club",
        "postgresql://turnpost:hunter2/club",
        "postgresql://turnpost:hunter2@127.0.0.1:{port}/club?unknown=1",
        "mysql://turnpost:hunter2@127.0.0.1:{port}/club",
        "host=127.0.0.1 password=hunter2",
    ],
)
def test_a_url_that_fails_gets_one_line_without_its_password(tmp_path, url):
    with pytest.raises(SetupError) as error:
        open_club(Settings(data_dir=tmp_path, database=url.format(port=free_port())), create=True)

    assert "hunter2" not in str(error.value) and "\n" not in str(error.value)


def test_a_wrong_password_or_encoding_is_named(cluster, tmp_path):
    with cluster.database("ENCODING LATIN1 TEMPLATE template0") as url:
        with pytest.raises(SetupError, match="encoding is LATIN1"):
            open_club(Settings(data_dir=tmp_path, database=url), create=True)
        wrong = url.replace(PASSWORD, f"{PASSWORD}x")
        with pytest.raises(SetupError, match="password authentication failed") as error:
            open_club(Settings(data_dir=tmp_path, database=wrong), create=True)

    assert PASSWORD not in str(error.value)


def test_a_missing_driver_gets_advice(monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)

    with pytest.raises(SetupError, match=r"needs turnpost\[postgres\]"):
        database_of(Settings(database="postgresql://127.0.0.1/club"))
