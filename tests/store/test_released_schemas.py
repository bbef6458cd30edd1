"""What was stored with each schema opens whole in this version, live and from a backup."""

import json
import re
import sqlite3
from contextlib import ExitStack, closing
from datetime import timedelta
from itertools import pairwise

import pytest
from sqlalchemy import select

from tests.harness import FIGURE, Clock, direct_server
from tests.store.make_fixture import FIXTURES
from tests.store.released import RELEASED, load, put_in_place
from tests.web.pages import play_link
from turnpost import games
from turnpost.games.dice import verify
from turnpost.server.club.background.after_restore import RestoreNotifier
from turnpost.server.club.boards.records import Record
from turnpost.server.club.boards.verifying import check_result
from turnpost.server.config.settings import Settings
from turnpost.server.store import Address, Board
from turnpost.server.store.restoring import restore
from turnpost.server.store.schema import known_revisions

pytestmark = pytest.mark.slow

REVISIONS = known_revisions()
#: The schemas between these were never released, so one stored club of each is enough.
RELEASED_OR_NEWEST = [*RELEASED, REVISIONS[-1]]


def stored_by(*, live=(), backup=(), on_postgresql=True):
    """Runs a test on these schemas with SQLite, and on the released ones with PostgreSQL too.

    A backup is migrated before it reaches PostgreSQL, so there the newest release's is enough.
    """
    cases = [("sqlite", each, "live") for each in live]
    cases += [("sqlite", each, "backup") for each in backup]
    if on_postgresql:
        cases += [("postgresql", each, "live") for each in live if each in RELEASED]
        cases += [("postgresql", each, "backup") for each in backup if each == RELEASED[-1]]
    names = ("each_database", "revision", "form")
    return pytest.mark.parametrize(names, cases, indirect=["each_database"])


@pytest.fixture
def upgrade(each_database, revision, form, tmp_path):
    """Starts this version on a stored club, or on the restored backup of it."""
    settings = Settings(data_dir=tmp_path / "data")
    settings.data_dir.mkdir()

    def start(suffix, change="", **more_settings):
        file = load(f"{revision}{suffix}", tmp_path / "stored", change, as_backup=form == "backup")
        if form == "backup":
            restore(settings, file)
        else:
            put_in_place(file, settings, revision)
        clock = Clock()
        if suffix == "-season":
            clock.now = clock.now.replace(day=18, hour=6)  # Where the season stopped.
        server = stack.enter_context(direct_server(settings.data_dir, clock=clock, **more_settings))
        RestoreNotifier(server.club).notify_some()
        server.skip(minutes=1)
        return server

    with ExitStack() as stack:
        yield start


def test_each_revision_has_its_fixtures():
    wanted = {*REVISIONS, *(f"{r}-{s}" for r in RELEASED_OR_NEWEST for s in ("season", "kept-out"))}
    wanted |= {f"{revision}-table" for revision in RELEASED_OR_NEWEST[1:]}

    assert {file.stem for file in FIXTURES.iterdir()} == wanted


@stored_by(live=REVISIONS, backup=RELEASED_OR_NEWEST)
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


@stored_by(live=RELEASED, on_postgresql=False)
def test_an_unsent_mail_still_gets_its_picture(upgrade):
    (unsent,) = upgrade("", delivery={"pictures": True}).new_mail()

    assert "image/png" in [part.get_content_type() for part in unsent.message.walk()]


@stored_by(live=RELEASED_OR_NEWEST, backup=["0005"])
def test_a_stored_season_keeps_its_story_its_links_and_its_points(upgrade):
    server = upgrade("-season")
    mails = server.new_mail()
    link = play_link(next(mail for mail in mails if mail.to == "bob@example.com"))
    assert any(re.search("You played a1.*computer-easy played", mail.words) for mail in mails)

    site, bob = server.site(), server.site().signed_in("bob")
    assert bob.get("/me").values("#waiting a", "href") == ["/boards/3", "/boards/2"]
    assert bob.get("/").values(".cards a", "href") == [f"/boards/{n}" for n in (4, 3, 2, 1)]
    story = site.get("/boards/3?move=1").words(".news")
    assert story.startswith("alice played a1. bob chose to")
    assert site.get(link).words(".chat") == "alice Take it alice As you like"
    assert site.play(link, "b1").headers["Location"] == link

    assert server.board(3)["moves"] == ["a1", "d3", "b1"]
    server.new_mail()
    assert "| 1 | alice  | x | 1 | 1 " in server.send("blobs tournament show cup").only.text


@stored_by(live=RELEASED, on_postgresql=False)
def test_a_stored_deadline_is_still_reached(upgrade):
    server = upgrade("-season")

    server.wait(days=2)

    assert server.board(3)["reason"] == "bob ran out of time"


@stored_by(live=["0005"], on_postgresql=False)
def test_a_stored_total_time_and_a_digests_hour_are_kept(upgrade):
    server = upgrade(
        "",
        "UPDATE seats SET seconds_used = 4 * 86400 WHERE board_id = 2;"
        " UPDATE players SET mail = 'daily', digest_due = '2030-03-02 09:30:00.000000'"
        " WHERE userid = 'bob';",
    )
    server.new_mail()

    assert "alice has 26 days left." in server.wait(days=1).about("digest").words
    assert "digest_hour=9" in server.act("set bob secret copies=on", by="bob").only.words


@stored_by(live=["0005", REVISIONS[-1]], backup=["0005"])
def test_a_stored_table_keeps_its_secrets_its_seed_and_its_offer(upgrade):
    server = upgrade("-table")
    (unsent,) = (mail for mail in server.new_mail() if "restored" not in mail.text)
    assert server.board()["moves"][5:8] == ["roll:?????"] * 3

    server.move("carol", "accept")

    end = server.board()
    assert end["places"] == [1, 1, 1, 4]
    hands = [move.removeprefix("roll:") for move in end["moves"][5:8]]
    assert {hand for hand in hands if hand in unsent.words.replace(" ", "")} == {hands[1]}
    game, record = games.find("liarsdice"), Record(**end)
    assert len(verify(game, record.options, record.moves, *record.seeds)) == 7
    assert check_result(game, record) is None


@stored_by(live=RELEASED_OR_NEWEST, backup=RELEASED)
def test_who_was_kept_out_stays_out_and_no_one_else_does(upgrade, revision):
    server = upgrade("-kept-out")
    server.new_mail()

    for name, is_mailed in (("dave", False), ("erin", False), ("fred", True)):
        mails = server.send(f"blobs invite bob secret {name}@example.com", by="bob")
        assert "Refused" not in mails.to("bob").text
        assert any(mail.to == f"{name}@example.com" for mail in mails) == is_mailed
    if revision >= "0005":  # The first release had unsubscribes, but no removals or mutes.
        again = server.refusal("blobs tournament join cup bob secret", by="bob")
        assert "You were removed from cup" in again.words
        assert "Refused" not in server.send("blobs tournament join cup carol secret").only.text
        with server.club.reading() as tx:
            assert [s.is_hidden_by_mute for s in tx.session.get(Board, 1).seats] == [False, True]


def stored_analysis(revision):
    """Of board 1, as it stands in the fixture."""
    with closing(sqlite3.connect(":memory:")) as stored:
        stored.executescript((FIXTURES / f"{revision}.sql").read_text())
        return json.loads(stored.execute("SELECT analysis FROM boards WHERE id = 1").fetchone()[0])


def analysis_at(server):
    with server.club.reading() as tx:
        return tx.session.get(Board, 1).analysis


@stored_by(live=["0001"])
def test_an_analysis_of_moves_judged_one_by_one_comes_to_agree_with_itself(upgrade):
    assert stored_analysis("0001")[3]["played"]["estimate"] == pytest.approx(-0.925)

    steps = analysis_at(upgrade(""))

    assert [step["played"]["move"] for step in steps] == FIGURE.split()
    assert steps[3]["played"]["estimate"] == pytest.approx(-0.935)
    for step, following in pairwise(steps):
        assert step["played"]["estimate"] == -following["best"]["estimate"]


@stored_by(live=["0005"], on_postgresql=False)
@pytest.mark.parametrize("is_by_choice", [False, True])
def test_an_analysis_in_a_form_of_today_stays_as_it_is(upgrade, is_by_choice):
    steps = stored_analysis("0005")
    if is_by_choice:  # These steps disagree with each other, as those of a game with dice may.
        steps = [step | {"number": n} for n, step in enumerate(stored_analysis("0001"), start=1)]

    server = upgrade("", f"UPDATE boards SET analysis = '{json.dumps(steps)}' WHERE id = 1;")

    assert analysis_at(server) == steps


@stored_by(live=["0001"])
def test_an_address_that_the_release_paused_is_tried_again(upgrade):
    server = upgrade("", "UPDATE addresses SET bounces = 7 WHERE email LIKE 'carol@%';")
    server.wait(minutes=2, step=timedelta(minutes=1))

    assert server.send("blobs challenge alice carol").to("carol")


@stored_by(live=["0001"])
def test_an_old_block_covers_its_address_and_an_old_signoff_loses_its_games(upgrade):
    server = upgrade(
        "",
        "UPDATE players SET standing = 'blocked' WHERE userid = 'carol';"
        " UPDATE players SET standing = 'gone' WHERE userid = 'bob';",
    )
    server.new_mail()

    assert "blocked by the admin" in server.refusal("signup carol2 secret", by="carol").words
    assert "ranked last: bob" in server.send("blobs tournament show cup").only.words


@stored_by(live=RELEASED, on_postgresql=False)
def test_each_address_that_was_in_use_counts_as_proved_and_no_other(upgrade):
    server = upgrade("", "UPDATE addresses SET confirmed = 0 WHERE email = 'carol@example.com';")

    with server.club.reading() as tx:
        proved = dict(tx.session.execute(select(Address.email, Address.proved)).all())
    assert (proved["alice@example.com"], proved["carol@example.com"]) == (True, False)


@stored_by(live=["0005"])
def test_a_finished_tournament_keeps_its_table_and_its_winner(upgrade):
    """In that release, alice's leaving put her last, though her point still counted."""
    server = upgrade(
        "-season",
        "UPDATE tournaments SET status = 'finished';"
        " UPDATE entrants SET withdrawal = 1 WHERE player_id = 1;",
    )
    server.new_mail()

    words = server.send("blobs tournament show cup").only.words

    assert "The winner is bob." in words and "ranked last: alice" in words
    assert "| 2 | alice | 1 | x | 1 " in words
