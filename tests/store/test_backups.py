import shutil
import sqlite3
from contextlib import ExitStack, closing
from itertools import pairwise

import pytest
from sqlalchemy import select

from tests.crowd import Crowd
from tests.harness import direct_server, running_server
from tests.program import REPOSITORY
from tests.services import small_disk
from turnpost.server.club.opening import open_club
from turnpost.server.config.settings import Settings, SetupError
from turnpost.server.store import Address, Board, Model, Player, schema
from turnpost.server.store.backups import back_up
from turnpost.server.store.restoring import restore

pytestmark = pytest.mark.slow

# This alters a table that others refer to, which SQLite does by dropping it.
NEXT_REVISION = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "9000", "%s"

def upgrade():
    with op.batch_alter_table("players", recreate="always") as table:
        table.add_column(sa.Column("motto", sa.Text()))
    op.execute("UPDATE players SET format = 'text'")
"""


@pytest.fixture
def place(request, tmp_path):
    """The settings for a new club on that kind of database."""
    with ExitStack() as stack:

        def new(kind, name):
            where = {"data_dir": tmp_path / name}
            if kind == "postgresql":
                database = request.getfixturevalue("cluster").database()
                where["database"] = stack.enter_context(database)
            return where

        yield new


@pytest.fixture
def backup(tmp_path, migrated_folder):
    """Of a club on SQLite with one board."""
    with direct_server(shutil.copytree(migrated_folder, tmp_path / "data")) as server:
        server.sign_up("alice", "bob")
        server.send("blobs challenge alice bob")
        back_up(server.club.database, server.club.signer.secret, tmp_path / "club.backup")
    return tmp_path / "club.backup"


def rows(where):
    database = open_club(Settings(**where), create=False).database
    with closing(database), database.reading() as session:
        return {
            table.name: session.execute(
                select(*(c for c in table.c if c.name != "was_restored")).order_by(
                    *table.primary_key
                )
            ).all()
            for table in Model.metadata.sorted_tables
        }


@pytest.mark.parametrize(
    "kinds", [("sqlite", "postgresql"), ("postgresql", "sqlite")], ids="-".join
)
def test_a_backup_under_load_restores_to_the_same_boards_and_tokens(place, kinds, relay, tmp_path):
    old, new, file = place(kinds[0], "old"), place(kinds[1], "new"), tmp_path / "club.backup"
    with running_server(relay=relay, delivery={"pictures": False}, **old) as server:
        server.sign_up("alice", "bob")
        invitation = server.send("blobs challenge alice bob").to("alice")
        crowd = Crowd(server.club, tables=2, port=server.port)
        with crowd.playing():
            crowd.wait_for_moves(6)
            before = crowd.moves
            back_up(server.club.database, server.club.signer.secret, file)
            crowd.wait_for_moves(2)

    restore(Settings(**new), file)

    with running_server(relay=relay, delivery={"pictures": False}, **new) as server:
        with server.club.reading() as tx:
            boards = tx.session.scalars(select(Board).where(Board.id > 1)).unique().all()
        assert sum(len(board.moves) for board in boards) >= before
        for board in boards:
            assert list(board.moves) == crowd.boards[board.id][: len(board.moves)]
            assert len(board.seats) == 2
        server.reply(invitation, "a1")
        assert server.board()["moves"] == ["a1"]
        assert server.send("signup carol secret", by="carol").to("carol")


@pytest.mark.programs
def test_every_row_survives_a_round_trip_and_no_id_is_used_again(place, relay, tmp_path):
    stops = [place(kind, f"{n}") for n, kind in enumerate(["sqlite", "postgresql", "sqlite"])]
    with running_server(relay=relay, delivery={"pictures": False}, **stops[0]) as server:
        server.sign_up("alice", "bob", "carol")
        server.send("blobs challenge alice bob")
        relay.answers["bob@example.com"] = "451 Not now"
        server.move("alice", "a1", body="Grüße ♟")
        server.club.run(lambda tx: tx.session.delete(tx.session.get(Address, 3)))

    for old, new in pairwise(stops):
        club = open_club(Settings(**old), create=False)
        with closing(club.database):
            back_up(club.database, club.signer.secret, old["data_dir"] / "backup")
        restore(Settings(**new), old["data_dir"] / "backup")
        assert rows(new) == rows(old)

    with direct_server(**stops[2]) as server:
        server.send("signup dave secret", by="dave")
    assert [address.id for address in rows(stops[2])["addresses"]] == [1, 2, 4]


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_a_restore_goes_over_no_data_and_no_other_secret(backup, place, kind):
    settings = Settings(**(new := place(kind, "new")))
    settings.data_dir.mkdir()
    settings.secret_file.write_text("ab" * 32)
    with pytest.raises(SetupError, match="another secret"):
        restore(settings, backup)

    settings.secret_file.unlink()
    restore(settings, backup)  # So the failure left the database empty.
    before = rows(new)
    with pytest.raises(SetupError, match="is not empty"):
        restore(settings, backup)
    assert rows(new) == before


def test_what_is_no_backup_of_ours_is_refused(backup, tmp_path):
    (tmp_path / "text").write_text("no database " * 100)
    (tmp_path / "cut").write_bytes(backup.read_bytes()[:50_000])
    with closing(sqlite3.connect(backup)) as file, file:
        file.execute("UPDATE alembic_version SET version_num = '9999'")

    for name, said in [
        ("missing", "No such file"),
        ("text", "not a database"),
        ("cut", "malformed"),
        ("data/turnpost.sqlite3", "is not a backup"),
        ("club.backup", "backup is from a newer Turnpost"),
    ]:
        with pytest.raises(SetupError, match=said):
            restore(Settings(data_dir=tmp_path / "new"), tmp_path / name)
    assert list((tmp_path / "new").iterdir()) == []


def test_a_backup_that_does_not_fit_leaves_no_file(backup, tmp_path):
    club = open_club(Settings(data_dir=tmp_path / "data"), create=False)
    with closing(club.database), small_disk(disk := tmp_path / "disk", megabytes=1) as full:
        with full(), pytest.raises(SetupError, match="Cannot back up"):
            back_up(club.database, club.signer.secret, disk / "backup")

        assert list(disk.iterdir()) == []


def test_an_older_backup_is_migrated_and_left_as_it_was(backup, tmp_path, monkeypatch):
    scripts, usual = (
        shutil.copytree(REPOSITORY / "migrations", tmp_path / "m"),
        schema.alembic_config,
    )
    head = max(scripts.glob("versions/0*.py")).name[:4]
    (scripts / "versions/9000.py").write_text(NEXT_REVISION % head)

    def with_the_next_revision(connection):
        config = usual(connection)
        config.set_main_option("script_location", str(scripts))
        return config

    monkeypatch.setattr(schema, "alembic_config", with_the_next_revision)
    monkeypatch.setattr(schema, "known_revisions", lambda: [head, "9000"])
    before, new = backup.read_bytes(), {"data_dir": tmp_path / "new"}

    restore(Settings(**new), backup)

    restored = rows(new)
    assert {player.format for player in restored[Player.__tablename__]} == {"text"}
    assert len(restored["seats"]) == 2
    assert backup.read_bytes() == before
