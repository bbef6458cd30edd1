"""What was stored with each released schema opens whole in this version, on both databases."""

import re
import sqlite3
from contextlib import ExitStack, closing
from datetime import timedelta

import pytest
from alembic import command
from alembic.script import ScriptDirectory
from sqlalchemy import MetaData

from tests.harness import FIGURE, Clock, running_server
from tests.store.make_fixture import FIXTURES, SECRET
from tests.web.pages import Site, play_link
from turnpost import games
from turnpost.games.dice import verify
from turnpost.server.config.settings import Settings
from turnpost.server.store.backups import restore
from turnpost.server.store.opening import database_of
from turnpost.server.store.schema import alembic_config
from turnpost.server.store.sqlite import Sqlite

REVISIONS = sorted(
    script.revision for script in ScriptDirectory.from_config(alembic_config(None)).walk_revisions()
)
WITH_TABLES = [revision for revision in REVISIONS if revision >= "0005"]


def copy_to_postgresql(file, settings, revision):
    """The same rows in the same schema, as that release would have left them there."""
    with (
        closing(Sqlite(file)) as origin,
        closing(database_of(settings)) as database,
        origin.reading() as source,
        database.migrating() as target,
    ):
        command.upgrade(alembic_config(target), revision)
        old, new = MetaData(), MetaData()
        old.reflect(source.connection())
        new.reflect(target)
        for table in new.sorted_tables:
            rows = [dict(row) for row in source.execute(old.tables[table.name].select()).mappings()]
            if rows and table.name != "alembic_version":
                target.execute(table.insert(), rows)
                if table.autoincrement_column is not None:
                    database.set_last_id(target, table, max(row["id"] for row in rows))


@pytest.fixture(params=[(r, form) for r in REVISIONS for form in ("live", "backup")], ids="-".join)
def upgrade(request, each_database, tmp_path, relay):
    """Starts this version on a stored club, or on the restored backup of it."""
    revision, form = request.param
    settings = Settings(data_dir=tmp_path / "data")
    settings.data_dir.mkdir()

    def start(suffix, change=""):
        file = tmp_path / "stored"
        with closing(sqlite3.connect(file)) as stored, stored:
            stored.executescript((FIXTURES / f"{revision}{suffix}.sql").read_text() + change)
            if form == "backup":
                stored.execute("CREATE TABLE backup_secret (secret TEXT NOT NULL)")
                stored.execute("INSERT INTO backup_secret VALUES (?)", [SECRET])
        if form == "backup":
            restore(settings, file)
        else:
            settings.secret_file.write_text(SECRET)
            if each_database == "postgresql":
                copy_to_postgresql(file, settings, revision)
            else:
                file.rename(settings.data_dir / "turnpost.sqlite3")
        clock = Clock()
        if suffix == "-season":
            clock.now = clock.now.replace(day=18, hour=6)  # Where the season stopped.
        server = stack.enter_context(running_server(settings.data_dir, relay, clock=clock))
        server.skip(minutes=1)
        return server

    with ExitStack() as stack:
        yield start


def test_each_revision_has_its_fixtures():
    wanted = {revision + suffix for revision in REVISIONS for suffix in ("", "-season")}
    wanted |= {f"{revision}-table" for revision in WITH_TABLES}

    assert {file.stem for file in FIXTURES.iterdir()} == wanted


def test_a_stored_club_plays_on(upgrade):
    server = upgrade("")
    (unsent,) = (mail for mail in server.new_mail() if "restored" not in mail.text)
    assert "alice proposes a draw" in unsent.words

    assert server.reply(unsent, "L16").to("carol").subject == "Gobblet board 2: bob to move"
    assert server.board(2)["moves"] == ["L1", "L16", "L2"]
    assert (server.board(1)["moves"], server.board(1)["winner"]) == (FIGURE.split(), "bob")
    assert "alice: Grüße!" in server.send("gobblet showas bob secret 2", by="bob").only.text
    assert "| bob    | 1662 " in server.send("blobs ratings").only.text
    assert "g8   | loses in 1" in server.send("blobs analyse 1").only.text
    assert "Round 1 of 2" in server.send("blobs tournament show cup").only.text
    assert "on vacation" in server.send("blobs join 3 bob secret", by="bob").to("bob").text
    assert "only once" in server.refusal("blobs invite alice secret dave@example.net").words


def test_a_stored_season_keeps_its_story_its_links_and_its_points(upgrade):
    server = upgrade("-season")
    site, mails = Site(server.running.web_port), server.new_mail()
    link = play_link(next(mail for mail in mails if mail.to == "bob@example.com"))

    assert any(re.search("You played a1.*computer-easy played", mail.words) for mail in mails)
    assert site.get("/boards/3?move=1").words(".news").startswith("alice played a1. bob chose to")
    assert site.get(link).words(".chat") == "alice Take it alice As you like"
    assert site.play(link, "b1").headers["Location"] == link
    assert server.board(3)["moves"] == ["a1", "d3", "b1"]
    server.new_mail()
    assert "| 1 | alice  | x | 1 | 1 " in server.send("blobs tournament show cup").only.text


def test_a_stored_player_signs_in_and_finds_the_boards_by_their_last_move(upgrade):
    server = upgrade("-season")
    server.settle()
    bob = Site(server.running.web_port).signed_in("bob")

    assert bob.get("/me").values("#waiting a", "href") == ["/boards/3", "/boards/2"]
    assert bob.get("/").values(".cards a", "href") == [f"/boards/{n}" for n in (4, 3, 2, 1)]


@pytest.mark.parametrize(
    "upgrade", [(r, form) for r in WITH_TABLES for form in ("live", "backup")], indirect=True
)
def test_a_stored_table_keeps_its_secrets_its_seed_and_its_offer(upgrade):
    server = upgrade("-table")
    (unsent,) = (mail for mail in server.new_mail() if "restored" not in mail.text)
    assert server.board()["moves"][5:8] == ["roll:?????"] * 3

    server.move("carol", "accept")

    end = server.board()
    assert end["places"] == [1, 1, 1, 4]
    assert f"roll:????? {end['moves'][6]} roll:?????" in unsent.words
    assert len(verify(games.find("liarsdice"), end["options"], end["moves"], end["seed"])) == 7


def test_a_stored_deadline_is_still_reached(upgrade):
    server = upgrade("-season")

    server.wait(days=2)

    assert server.board(3)["reason"] == "bob ran out of time"


@pytest.mark.parametrize("upgrade", [("0001", "live")], indirect=True)
def test_an_address_that_the_release_paused_is_tried_again(upgrade):
    server = upgrade("", "UPDATE addresses SET bounces = 7 WHERE email LIKE 'carol@%';")
    server.wait(minutes=2, step=timedelta(minutes=1))

    assert server.send("blobs challenge alice carol").to("carol")


@pytest.mark.parametrize("upgrade", [("0001", "live")], indirect=True)
def test_an_old_block_covers_its_address_and_an_old_signoff_loses_its_games(upgrade):
    server = upgrade(
        "",
        "UPDATE players SET standing = 'blocked' WHERE userid = 'carol';"
        " UPDATE players SET standing = 'gone' WHERE userid = 'bob';",
    )
    server.new_mail()

    assert "blocked by the admin" in server.refusal("signup carol2 secret", by="carol").words
    assert "ranked last: bob" in server.send("blobs tournament show cup").only.words
