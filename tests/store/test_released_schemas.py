"""What was stored with each released schema opens whole in this version."""

import sqlite3
from contextlib import closing

import pytest
from alembic.script import ScriptDirectory

from tests.harness import FIGURE, running_server
from tests.store.make_fixture import FIXTURES, SECRET
from turnpost.server.store.schema import alembic_config


def test_each_revision_has_its_fixture():
    revisions = ScriptDirectory.from_config(alembic_config(None)).walk_revisions()

    assert {file.stem for file in FIXTURES.iterdir()} == {script.revision for script in revisions}


@pytest.mark.parametrize("fixture", sorted(FIXTURES.glob("*.sql")), ids=lambda file: file.stem)
def test_a_stored_club_plays_on(fixture, tmp_path, relay):
    (tmp_path / "secret").write_text(SECRET)
    with closing(sqlite3.connect(tmp_path / "turnpost.sqlite3")) as database:
        database.executescript(fixture.read_text())

    with running_server(tmp_path, relay) as server:
        server.skip(minutes=1)
        unsent = server.new_mail().only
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
