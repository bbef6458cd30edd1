"""A restore gives out numbers again, and loses moves, but no one is the worse for it."""

import shutil
from contextlib import ExitStack

import pytest

from tests.harness import Clock, direct_server
from tests.web.pages import play_link
from turnpost.server.club.background.after_restore import RestoreNotifier
from turnpost.server.config.settings import Settings
from turnpost.server.store.backups import back_up
from turnpost.server.store.restoring import restore

pytestmark = pytest.mark.slow


class Restorable:
    def __init__(self, folder, stack):
        self._folder, self._stack = folder, stack
        self._clock = Clock()
        self.server = self._start("old")
        self.server.sign_up("alice", "bob")

    def back_up(self):
        club = self.server.club
        back_up(club.database, club.signer.secret, self._folder / "backup")

    def restore(self):
        self._stack.close()
        restore(Settings(data_dir=self._folder / "new"), self._folder / "backup")
        self.server = self._start("new")
        RestoreNotifier(self.server.club).notify_some()
        self.told = self.server.new_mail()
        return self.server

    def _start(self, name):
        return self._stack.enter_context(direct_server(self._folder / name, clock=self._clock))


@pytest.fixture
def club(tmp_path, migrated_folder):
    shutil.copytree(migrated_folder, tmp_path / "old")
    with ExitStack() as stack:
        yield Restorable(tmp_path, stack)


def test_a_reply_to_a_lost_game_neither_plays_nor_talks_at_its_successor(club):
    club.back_up()
    lost = club.server.send("blobs challenge alice bob").to("alice")
    server = club.restore()
    assert "restored from a backup" in server.reply(lost, "a1").only.words
    server.sign_up("carol")
    server.send("blobs challenge alice carol")

    for text in ("a1\nFor bob only", "For bob only", "blobs move 1 alice secret a1\nFor bob only"):
        assert "restored from a backup" in server.reply(lost, text).only.words
    answer = server.site().post(play_link(lost), chat="For bob only")

    assert (answer.status, "restored from a backup" in answer.words()) == (404, True)
    assert (server.board()["moves"], server.new_mail()) == ([], [])
    assert server.reply(lost, "list").only.subject == "Turnpost: the games"


def test_a_lost_players_links_are_not_those_of_who_gets_their_number(club):
    club.server.send("blobs challenge anyone alice")
    club.back_up()
    club.server.sign_up("carol")
    club.server.send("blobs join 1 carol secret", by="carol")
    carols = club.server.move("alice", "propose").to("carol")
    server = club.restore()
    server.sign_up("dave")
    server.send("blobs join 1 dave secret", by="dave")

    unsubscribe = carols.message["List-Unsubscribe"].partition(":")[2].partition("?")[0]
    server.send("unsubscribe", by="carol", to=unsubscribe)

    assert server.site().get(play_link(carols)).status == 404
    assert server.move("alice", "propose").to("dave")


def test_a_reply_to_a_lost_position_of_a_kept_game_plays_nothing(club):
    kept = club.server.send("blobs challenge alice bob").to("alice")
    club.back_up()
    lost = club.server.play("a1").to("bob")
    server = club.restore()
    server.reply(kept, "b1")

    assert "board has changed" in server.reply(lost, "a1").only.words
    assert server.board()["moves"] == ["b1"]


def test_a_token_from_before_a_new_password_is_not_called_lost(server, blobs):
    server.send("change password alice secret other")

    assert "such as the password" in server.reply(blobs.to("alice"), "a1").only.words


def test_an_open_challenge_that_someone_else_takes_is_another_game(club):
    posted = club.server.send("blobs challenge alice anyone").only
    club.back_up()
    lost = club.server.send("blobs join 1 bob secret", by="bob").to("alice")
    server = club.restore()
    server.sign_up("carol")
    server.send("blobs join 1 carol secret", by="carol")

    assert "restored from a backup" in server.reply(lost, "For bob only").only.words
    assert server.site().get(play_link(lost)).status == 404
    assert "alice: Welcome" in server.reply(posted, "Welcome").to("carol").text


def test_a_reply_to_a_lost_invitation_does_not_accept_a_later_one(club):
    club.back_up()
    lost = club.server.send("blobs invite bob secret carol@example.com", by="bob").to("carol")
    server = club.restore()
    later = server.send("gobblet invite alice secret carol@example.com").to("carol")

    assert "restored from a backup" in server.reply(lost, "carol secret").only.words
    server.reply(later, "carol secret")
    assert server.board()["players"] == ["carol", "alice"]


@pytest.mark.parametrize(("limit", "before"), [("-forfeittime=2", ""), ("-totaltime=2", "b1")])
def test_a_player_who_was_warned_before_the_backup_is_warned_again(club, limit, before):
    club.server.send(f"blobs challenge {limit} alice bob")
    club.server.play("a1 d3")
    assert "Warning" in club.server.wait(hours=48).only.words
    if before:
        club.server.play(before)
    club.back_up()
    server = club.restore()
    if before:
        server.play("a1")

    assert sum("Warning" in mail.words for mail in club.told + server.wait(hours=24)) == 1
    assert server.board()["winner"] is None
    server.wait(days=1)
    assert server.board()["winner"] == "bob"


def test_the_players_of_active_boards_get_them_as_they_now_stand(club):
    for _ in range(2):
        club.server.send("blobs challenge alice bob")
    club.server.move("alice", "resign", board=2)
    club.server.send("set alice secret mail=daily")
    club.server.play("a1")
    club.back_up()
    club.server.play("d3 b1")

    server = club.restore()

    assert club.told.subjects == [
        ("alice", "Blobs board 1: bob to move"),
        ("bob", "Blobs board 1: your move"),
    ]
    assert all("restored from a backup" in mail.words for mail in club.told)
    server.reply(club.told.to("bob"), "d3")
    assert server.board()["moves"] == ["a1", "d3"]


def test_a_postponed_mail_goes_before_the_news_of_the_restore(club):
    link = play_link(club.server.send("blobs challenge alice bob").to("alice"))
    club.server.site().play(link, "a1")
    club.server.move("bob", "d3")
    club.back_up()

    server = club.restore()

    first, second = (mail.words for mail in club.told if mail.to == "alice@example.com")
    assert "bob played d3" in first and "restored" in second
    assert server.wait(minutes=6) == []
