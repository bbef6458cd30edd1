"""Writers that queue share a commit, but not each other's failures."""

import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing

import pytest
from sqlalchemy import event, select, text

from tests.loopback import wait_until
from turnpost.server.club.opening import open_club
from turnpost.server.config.settings import Settings
from turnpost.server.store import Seen, Unavailable, sqlite


@pytest.fixture
def database(tmp_path, each_database):
    database = open_club(Settings(data_dir=tmp_path), create=True).database
    yield database
    database.close()


def stored(database):
    with database.reading() as session:
        return sorted(session.scalars(select(Seen.key)))


def two_writers(database, then):
    """Two writes, of which the second queues behind the first and ends with `then`."""

    def second():
        with database.writing() as session:
            session.add(Seen(key="second"))
            session.flush()
            assert stored(database) == []
            then(session)

    with ThreadPoolExecutor(1) as pool, database.writing() as session:
        session.add(Seen(key="first"))
        future = pool.submit(second)
        wait_until(lambda: database._queued)
    return future


def test_both_are_stored_by_one_commit(database):
    commits = []
    event.listen(database.engine, "commit", commits.append)

    two_writers(database, then=lambda session: None).result()

    assert (stored(database), len(commits)) == (["first", "second"], 1)


def test_one_that_raises_takes_back_only_its_own_work(database):
    future = two_writers(database, then=lambda session: 1 / 0)

    assert isinstance(future.exception(), ZeroDivisionError)
    assert stored(database) == ["first"]


def test_if_the_database_fails_one_no_one_is_told_of_success(database):
    with pytest.raises(Unavailable):
        two_writers(database, then=lambda session: session.execute(text("SELECT * FROM nowhere")))

    assert stored(database) == []
    with database.writing() as session:
        session.add(Seen(key="later"))
    assert stored(database) == ["later"]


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


def test_a_scrub_gives_way_to_a_long_reader_and_gets_between_busy_writers(tmp_path, monkeypatch):
    settings = Settings(data_dir=tmp_path, database=None)
    server, admin = (open_club(settings, create=True).database for _ in range(2))

    def write_many():
        for number in range(200):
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

        assert len(stored(server)) == 200
