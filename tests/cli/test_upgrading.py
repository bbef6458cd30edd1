"""An admin who has installed a new version can back the old club up, and so go back to it."""

import sqlite3
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest

from tests.harness import Clock, direct_server
from tests.program import turnpost_serve
from tests.store.make_fixture import SECRET
from tests.store.released import RELEASED, load, put_in_place
from turnpost.server.club.transaction import utc_now
from turnpost.server.config.settings import Settings
from turnpost.server.store.schema import newest_revision

pytestmark = pytest.mark.slow

DATABASE, COPY = Path("data/turnpost.sqlite3"), Path("data/before-upgrade-from-0005.backup")


def old_club(revision):
    """Returns the rows that a backup of it must hold."""
    put_in_place(load(revision, "stored"), Settings(), revision)
    return rows("stored") | {"backup_secret": {(("secret", SECRET),)}}


def rows(file):
    with closing(sqlite3.connect(file)) as database:
        database.row_factory = lambda cursor, row: tuple(
            sorted(zip((column[0] for column in cursor.description), row, strict=True))
        )
        tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        found = {name: set(database.execute(f"SELECT * FROM {name}")) for ((_, name),) in tables}
    del found["sqlite_sequence"]
    return found


@pytest.mark.parametrize("revision", RELEASED)
def test_a_club_that_waits_for_its_migration_is_backed_up_as_it_is(admin, each_database, revision):
    stored = old_club(revision)

    assert admin.json("backup club.backup")["players"] == len(stored["players"])

    assert rows("club.backup") == stored
    assert "not up to date" in admin.failure("games list")


def test_serve_copies_the_club_before_it_migrates_and_logs_both(admin, tmp_path):
    stored = old_club("0005")
    (left_by_a_kill := COPY.with_name(f".{COPY.name}.x1")).mkdir()

    with turnpost_serve(tmp_path) as serve:
        copied, migrated, *_ = serve.log.read_text().splitlines()

    assert f"Backed up the club to {COPY}" in copied.replace(f"{tmp_path}/", "")
    assert f"Migrated the database from schema 0005 to {newest_revision()}" in migrated
    assert rows(COPY) == stored and COPY.stat().st_mode & 0o077 == 0
    assert not left_by_a_kill.exists()


def test_nothing_is_migrated_if_the_copy_cannot_be_made(admin):
    old_club("0005")
    COPY.mkdir()

    assert "Cannot write" in admin.failure("serve")
    assert rows(DATABASE) == rows("stored")


def test_adding_a_player_migrates_nothing(admin):
    old_club("0005")

    assert "not up to date" in admin.failure("players add dave dave@example.com --password secret")


def test_the_copy_is_erased_after_30_days(admin, tmp_path):
    old_club("0005")
    clock = Clock()
    clock.now = utc_now()

    with direct_server(tmp_path / "data", clock=clock) as server:
        server.wait(days=29, step=timedelta(days=1))
        assert COPY.exists()
        server.wait(days=3, step=timedelta(days=1))
        assert not COPY.exists()
