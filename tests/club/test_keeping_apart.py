"""Muting, declining, and notes to strangers."""

from datetime import timedelta

import pytest

from tests.mails import bounce
from tests.scenes import in_one_scene
from tests.web.pages import play_link
from turnpost.server.club import admin

pytestmark = pytest.mark.slow


def mute(server):
    assert server.send("mute alice secret bob").only.subject == "Turnpost: bob is muted"


def to_alice(mails):
    return [mail for mail in mails if mail.to == "alice@example.com"]


def test_a_muted_players_message_and_chat_look_sent_and_reach_no_one(server, blobs):
    lines = ("message bob secret alice", "blobs chat 1 bob secret")
    before = [server.send(line, "Hello", by="bob").to("bob").text for line in lines]
    mute(server)

    assert [server.send(line, "Loser", by="bob").only.text for line in lines] == before
    server.play("a1")
    turn = server.move("bob", "d3", body="Loser again").to("alice")

    page = server.site().get(play_link(turn)).text
    shown = server.send("blobs showas alice secret").only.text
    assert "Hello" in page and "Loser" not in turn.text + page + shown
    server.send("unmute alice secret bob")
    assert "Sorry" in server.send(lines[0], "Sorry", by="bob").to("alice").text


@pytest.mark.parametrize("by", ["bob", "stranger"])
@pytest.mark.parametrize("mail", ["each", "daily"])
def test_a_muted_players_challenge_looks_ordinary_and_lapses_unseen(server, by, mail):
    mute(server)
    server.act(f"set alice secret mail={mail}")

    mails = server.send("blobs challenge bob alice", by=by) + server.move("bob", "a1")
    assert "no active boards" in server.send("all games alice").only.words
    mails += server.wait(days=15, step=timedelta(days=1))

    assert mails[-1].subject == "Blobs board 1: cancelled" and to_alice(mails) == []
    assert not any("mute" in mail.text for mail in mails)


def test_a_mute_hides_an_earlier_challenge_until_it_is_undone(server):
    server.act("blobs challenge alice bob", by="bob")
    mute(server)
    assert server.wait(days=13, step=timedelta(days=1)) == []

    mails = server.send("unmute alice secret bob")

    assert "Blobs board 1: your move" in [mail.subject for mail in mails]
    assert server.wait(days=3) == []


def test_a_muting_player_can_still_challenge_and_play(server):
    mute(server)

    assert len(server.send("blobs challenge alice bob")) == 2
    server.act("blobs challenge alice bob", by="bob")
    server.move("alice", "a1", board=2)
    assert server.move("bob", "d3", board=2).to("alice")


def test_a_mute_covers_broadcasts_invitations_and_open_challenges(server):
    server.prove("alice")
    mute(server)
    server.club.run(lambda tx: setattr(admin.member(tx, "bob"), "may_broadcast", True))
    server.act("blobs challenge alice anyone")

    for line in ("broadcast bob secret", "blobs invite bob secret alice@example.com"):
        assert to_alice(server.send(line, "Loser", by="bob")) == []
    assert "not an open challenge" in server.refusal("blobs join 1 bob secret", by="bob").words


@in_one_scene(
    ("line", "cause"),
    [
        ("mute alice secret alice", "only another person"),
        ("mute alice secret computer", "only another person"),
        ("mute alice secret", "mute <userid> <password> <other>"),
        ("unmute alice secret bob", "not muted bob"),
        ("blobs unqueue 1 alice secret", "no move queued"),
        ("blobs decline 1 alice", "blobs decline <board> <userid> <password>"),
        ("all games", "all games <userid>"),
    ],
)
def test_refusals(server, blobs, line, cause):
    assert cause in server.refusal(line).words


@in_one_scene("text", ["decline", "Decline.", "Hi Alice,\nI decline, thanks", "I must decline"])
def test_decline_cancels_a_challenge_even_after_the_challengers_move(server, blobs, text):
    assert "reply decline" in blobs.to("bob").words and "decline" not in blobs.to("alice").words
    server.play("a1")

    mails = server.reply(blobs.to("bob"), text)

    assert "cancelled: bob declined it" in mails.to("alice").words


@in_one_scene("text", ["Decline?", "I never decline a challenge", "Prices decline."])
def test_talk_of_declining_cancels_nothing(server, blobs, text):
    server.reply(blobs.to("bob"), text)

    assert server.board()["status"] == "active"


def test_after_a_move_decline_only_answers_an_offer(server, blobs):
    turn = server.play("a1 d3 b1").to("bob")
    assert "resign instead" in server.reply(turn, "decline").only.words

    server.reply(server.move("alice", "propose").to("bob"), "decline")

    assert server.board()["status"] == "active" and server.boards()[0][2] is None


def test_unqueue_drops_the_queued_moves(server, blobs):
    server.act("blobs queue 1 bob secret if a1 then d3", by="bob")

    assert "are dropped" in server.send("blobs unqueue 1 bob secret", by="bob").only.words
    server.play("a1")
    assert server.board()["moves"] == ["a1"]


def test_all_games_is_one_table_of_every_game(server, blobs):
    server.act("gobblet challenge bob alice")

    text = server.send("all games alice").only.text

    assert "| 2     | gobblet | bob   | alice " in text and "| 1     | blobs " in text
    assert "gobblet" not in server.send("all games alice next").only.text


def test_subscribe_and_unsubscribe_are_pbmservs_words_for_watching(server, blobs):
    server.sign_up("carol")

    server.send("blobs subscribe 1 carol secret", by="carol")
    assert server.play("a1").to("carol")
    server.send("blobs unsubscribe 1 carol secret", by="carol")
    assert len(server.play("d3")) == 2


@in_one_scene(
    "link",
    [
        "https://a.example/x",
        "www.a.example",
        "A.EXAMPLE/x",
        "me@a.example",
        "192.0.2.1",
        "a\u3002example",
    ],
)
def test_an_invitations_note_goes_without_links_or_the_password(server, link):
    note = f"Hi Dave, it's Al (e.g. from 1.2.2027).\nSee {link} now, pw secret\n" + "bla " * 100

    mails = server.send("blobs invite alice secret dave@example.net", note)

    words = mails.to("dave@example.net").words.replace("alice: ", "")
    assert "Hi Dave, it's Al (e.g. from 1.2.2027). See (removed) now, pw (removed) bla" in words
    assert "[cut]" in words and "See (removed) now" in mails.to("alice").words.replace("you: ", "")


def test_one_who_writes_to_a_paused_player_is_told(server, blobs):
    for number in range(3):
        sent = server.send("message alice secret bob", f"Hi {number}").to("bob")
        server.send_raw(bounce(sent), by="")

    for line in (
        "message alice secret bob",
        "blobs chat 1 alice secret",
        "blobs move 1 alice secret a1",
    ):
        answer = server.send(line, f"Are you there, {line[:7]}?").only
        assert "Our mail to bob bounces" in answer.words and "has gone to" not in answer.words
