import re
import shutil

import pytest

from tests.harness import FIGURE
from tests.loopback import wait_until
from tests.mails import ADDRESS, compose, submit
from tests.program import turnpost_json, turnpost_serve
from turnpost import games
from turnpost.games.gobblet import cache


def test_one_mail_brings_the_players_move_and_the_answer(server, relay):
    first = server.send("blobs challenge alice computer-easy").only

    mail = server.reply(first, "a1").only

    assert mail.subject == "Blobs board 1: your move"
    assert f"You played a1. * computer-easy played {server.board()['moves'][1]}." in mail.words
    assert "takes no draw" in server.refusal("blobs move 1 alice secret propose").words
    assert "own moves" in server.refusal("blobs resign 1 computer-easy secret").words
    assert server.move("alice", "undo").only.subject == "Blobs board 1: your move"
    assert server.board()["moves"] == []


def test_the_computer_may_start_and_its_boards_are_not_rated(server):
    assert server.send("blobs challenge computer alice").only.subject == "Blobs board 1: your move"

    while (board := server.board())["status"] == "active":
        position = games.find("blobs").replay(board["options"], board["moves"])
        server.move("alice", position.moves()[0])

    assert board["status"] == "finished"
    assert "No rated board" in server.send("blobs ratings").only.words


def test_a_hint_is_only_for_friendly_boards_and_the_opponent_is_told(server, blobs):
    assert "only for boards" in server.refusal("blobs hint 1 alice secret").words
    server.send("gobblet challenge -size=4 -unrated alice bob")
    server.play("L1 L5 L2 L6 L3 L7", board=2)

    mails = server.send("gobblet hint 2 alice secret")

    assert "Hint: play M4. It wins at once." in mails.to("alice").words
    assert "asked the computer for a hint" in mails.to("bob").words
    assert "not your turn" in server.refusal("gobblet hint 2 bob secret", by="bob").words


@pytest.mark.slow
def test_an_analysis_is_worked_out_once_and_says_what_is_proved(server, blobs):
    assert "Only a finished board" in server.refusal("blobs analyse 1").words
    server.play(FIGURE)

    first = server.send("blobs analyze 1", by="carol").only

    assert re.search(r"\| 7 +\| alice +\| g8 +\| loses in 1 ", first.text)
    assert "is an estimate" in first.words
    assert server.send("blobs analyse 1", by="carol").only.text == first.text


@pytest.mark.usefixtures("gobblers_table")
def test_an_analysis_of_gobblers_is_exact_and_names_the_move_that_lost(server):
    server.send("gobblet challenge alice bob")
    server.play("M2 L5")
    server.move("alice", "resign")

    mail = server.send("gobblet analyse 1").only

    assert re.search(
        r"lost it: move 1, alice's M2 \(loses in 12\). Better was \w+ \(wins in 13\)", mail.words
    )
    assert "Every verdict is exact" in mail.words


def test_while_the_table_is_built_the_player_is_told_and_other_games_go_on(
    server,
    relay,
    tmp_path,
    monkeypatch,
    gobblers_table,
):
    # The suite solves the game only once. So we hold the builder's lock, as another process that
    # is building would, and then put the table in place.
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    with cache._locked(cache.table_path().parent):
        submit(server.port, compose("gobblet challenge computer alice"))
        wait_until(lambda: "getting ready" in server.relay.mails[-1].subject)
        submit(server.port, compose("blobs challenge computer alice"))
        wait_until(lambda: server.relay.mails[-1].subject == "Blobs board 2: your move")
        shutil.copy(gobblers_table, cache.table_path())

    assert server.new_mail()[-1].subject == "Gobblet board 1: your move"


@pytest.mark.slow
def test_thinking_resumes_after_a_kill(tmp_path):
    env = {"TURNPOST_ADDRESS": ADDRESS}
    env["TURNPOST_WEB__ENABLED"] = env["TURNPOST_DELIVERY__PICTURES"] = "false"
    with turnpost_serve(tmp_path, env | {"TURNPOST_COMPUTER__SECONDS": "60"}) as serve:
        submit(serve.port, compose("signup alice secret"))
        assert submit(serve.port, compose("blobs challenge computer alice"))[0] == 250
        serve.process.kill()

    with turnpost_serve(tmp_path, env | {"TURNPOST_COMPUTER__SECONDS": "0.05"}) as serve:
        wait_until(lambda: "Blobs board 1: your move" in serve.log.read_text(), seconds=60)

    assert len(turnpost_json("games", "show", 1, cwd=tmp_path)["moves"]) == 1
