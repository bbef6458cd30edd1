"""The server rolls, and nothing shows or repeats a roll early."""

import re

import pytest

from tests.rolling import SEED
from tests.scenes import in_one_scene
from tests.web.pages import Site, play_link
from turnpost.games.dice import sha256


@pytest.fixture
def start(server, load_dice):
    def start(options="", opponent="bob", rolls="31 64 52"):
        load_dice(rolls)
        return server.send(f"backgammon challenge {options} alice {opponent}")

    return start


def test_the_first_mail_gives_the_seeds_hash_and_the_last_the_seed(server, start):
    first = start()
    assert "You rolled 3-1." in first.to("alice").words
    assert "alice rolled 3-1." in first.to("bob").words
    assert all(sha256(SEED) in mail.text and SEED not in mail.raw.decode() for mail in first)
    server.play("8/5,6/5 24/14")
    assert (server.board()["seed"], server.board()["seed_sha256"]) == (None, sha256(SEED))
    assert SEED.encode() not in server.send("backgammon export 1").only.raw

    assert SEED in server.move("alice", "resign").to("bob").text
    assert server.board()["seed"] == SEED


def test_each_board_has_a_seed_of_its_own(server):
    server.send("multiple", "backgammon challenge alice bob\nbackgammon challenge bob alice")
    assert server.board(1)["seed_sha256"] != server.board(2)["seed_sha256"]


@pytest.mark.parametrize("line", ["move", "submit"])
def test_a_player_cannot_send_a_roll(server, start, line):
    start()
    assert "server rolls" in server.refusal(f"backgammon {line} 1 alice secret roll:66").words


def test_a_preview_stops_at_the_next_roll(server, start):
    start()
    for line in ("preview 1 8/5,6/5", "preview 1 8/5 6/5", "submit 1 alice secret 8/5 6/5"):
        preview = server.send(f"backgammon {line}").only
        assert "Dice would be rolled next." in preview.words
        assert "roll:64" not in preview.text

    for more in ("roll:64", "roll:66", "24/14"):
        refusal = server.refusal(f"backgammon preview 1 8/5,6/5 {more}")
        assert "Dice are rolled first, and a preview stops there." in refusal.words


def test_the_webs_preview_is_the_same_whatever_the_next_roll(relay, server, start, load_dice):
    site, link = Site(server.running.web_port), play_link(start().to("alice"))
    path = f"{link}/preview?move=8/5,6/5&revision={site.get(link).revision}"
    before = site.get(path).text
    load_dice("31 11")
    assert "Preview of" in before
    assert site.get(path).text == before


@pytest.mark.parametrize("opponent", ["bob", "computer"])
def test_a_move_is_final_once_dice_have_been_rolled(server, start, opponent):
    start(opponent=opponent)
    server.play("8/5,6/5")
    assert (
        "once dice have been rolled" in server.refusal("backgammon move 1 alice secret undo").words
    )


def test_a_move_can_be_taken_back_while_the_opponent_thinks_of_doubling(server, start):
    start("-points=3")
    server.play("8/5,6/5")
    server.move("alice", "undo")
    server.move("bob", "accept")
    assert server.board()["moves"] == ["roll:31"]

    server.play("24/20 roll")

    assert server.board()["moves"][-1] == "roll:64"


@pytest.mark.parametrize("plan", ["if 8/5 6/5 then 24/14", "24/14"])
def test_no_move_can_be_queued_for_after_a_roll(server, start, plan):
    start()
    refusal = server.refusal(f"backgammon queue 1 bob secret {plan}", by="bob")
    assert "Dice are rolled" in refusal.words


def test_a_queued_move_does_not_outlive_a_roll(server, start):
    start("-points=5", rolls="31 64 52 64 52")
    server.play("8/5,6/5 double take 24/14")
    server.act("backgammon queue 1 bob secret take", by="bob")

    assert "since dice have been rolled" in server.play("roll 13/8,13/11").to("bob").words
    assert server.board()["turn"] == "bob"


def test_a_queued_roll_is_made_when_the_turn_comes(server, start):
    start("-points=3")
    server.act("backgammon queue 1 bob secret roll", by="bob")
    server.play("8/5,6/5")
    assert server.board()["moves"][-2:] == ["roll", "roll:64"]


def test_a_turn_with_one_move_is_made_by_the_server(server, start):
    start(rolls="21 43 66 52")
    server.play("13/11,6/5")

    mails = server.play("24/20,24/21")

    assert server.board()["moves"][-3:] == ["roll:66", "pass", "roll:52"]
    assert "6-6. * You had no choice, so the server played 66: pass." in mails.to("alice").words
    assert mails.subjects == [
        ("alice", "Backgammon board 1: bob to move"),
        ("bob", "Backgammon board 1: your move"),
    ]


def test_the_dice_go_on_after_a_restart_as_they_would_have(open_server, load_dice):
    with open_server() as server:
        server.sign_up("alice", "bob")
        load_dice("31")
        server.send("multiple", "backgammon challenge alice bob\nbackgammon challenge alice  bob")
        server.play("8/5,6/5")
    with open_server() as server:
        server.play("24/20", board=2)
        assert server.board(1)["moves"][2] == server.board(2)["moves"][2]


def test_a_game_with_dice_has_no_swap(server):
    assert "no dice" in server.refusal("backgammon challenge -swap alice bob").words


def test_a_tournaments_board_begins_with_its_roll(server):
    server.act("backgammon tournament create cup alice secret -single")
    server.act("backgammon tournament join cup bob secret", by="bob")
    mails = server.send("backgammon tournament start cup alice secret")

    assert len(server.board()["moves"]) == 1
    assert "tournament cup. * alice rolled" in mails.to("bob").words
    server.move("alice", "resign")
    assert server.board()["winner"] == "bob"
    assert "analysis" in server.send("backgammon analyse 1").only.subject


def test_choosing_to_roll_sends_the_opponent_no_mail(server, start):
    start("-points=3")
    server.play("8/5,6/5")
    assert server.move("bob", "roll").subjects == [("bob", "Backgammon board 1: your move")]
    assert "6-4" in server.play("24/14").to("alice").words


@in_one_scene("text", ["8/5\n6/5", "8 to 5,\n6 to 5.\nYour go"])
def test_a_turn_may_have_a_line_for_each_step(server, start, text):
    server.reply(start().to("alice"), text)
    assert server.board()["moves"][1] == "8/5,6/5"


def test_the_cube_and_the_next_game_are_told_in_the_games_words(server, start):
    start("-points=5", rolls="31")
    asked = server.play("8/5,6/5 double").to("alice")
    assert "* bob doubled." in asked.words and "such as take or drop." in asked.words

    told = server.reply(asked, "decline").to("bob").words

    assert re.search(
        r"alice dropped\. \* \w+ threw the higher die, .*?\. \* \w+ rolled \d-\d", told
    )


@in_one_scene(
    "text",
    ["I give up", "I resign. What a match so far"],
)
def test_words_that_may_give_up_one_game_do_not_end_a_match_unasked(server, start, text):
    start("-points=5", rolls="31")
    asked = server.reply(server.play("8/5,6/5 double").to("alice"), text).only
    assert "Do you want to resign the whole match?" in asked.words
    assert server.board()["status"] == "active"

    server.reply(asked, "yes")

    assert server.board()["winner"] == "bob"


@in_one_scene(
    ("points", "text"),
    [(5, "Resign match."), (5, "I concede the match"), (1, "I resign this game")],
)
def test_a_resignation_that_can_only_mean_the_whole_board_is_not_asked_about(
    server, start, points, text
):
    start(f"-points={points}")
    mails = server.play("8/5,6/5 " + ("double" if points > 1 else "24/18,13/9"))
    server.reply(mails.to("alice"), text)
    assert server.board()["winner"] == "bob"
