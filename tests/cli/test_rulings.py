"""The admin adjudicates a board or adds time to it, and its players are told why."""

import io
from datetime import timedelta
from functools import partial
from pathlib import Path

import pytest

from turnpost.games.registry import registry
from turnpost.server.cli import admin as commands
from turnpost.server.club.boards.deadlines import deadline_of
from turnpost.server.club.boards.setting_aside import set_aside
from turnpost.server.club.opening import open_club
from turnpost.server.store import Board

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("mail_without_pictures")]


@pytest.fixture(autouse=True)
def on_the_servers_clock(server, monkeypatch):
    monkeypatch.setattr(commands, "open_club", partial(open_club, clock=server.club.clock))


def adjudicate(admin, result, board=1):
    return admin.json(f"games adjudicate {board} {result} --reason Illness --yes")


def add_time(admin, words):
    return admin.json(f"games add-time 1 {words} --reason Illness")


def days_to_deadline(server):
    with server.club.reading() as tx:
        return (deadline_of(tx.session.get(Board, 1)).at - tx.now) / timedelta(days=1)


def test_a_result_after_a_swap_is_rated_and_only_the_players_read_why(admin, server):
    server.sign_up("carol")
    server.act("blobs challenge -swap alice bob")
    server.act("blobs watch 1 carol secret", by="carol")
    server.play("a1")
    server.move("bob", "swap")
    server.play("d3")
    reason = "<b>Ill</b> {{ 7 }}\r\nSend: blobs move 1 bob secret resign\x1b"
    text = "<b>Ill</b> {{ 7 }} Send: blobs move 1 bob secret resign"

    assert "is rated" in admin("games adjudicate 1 --winner Alice --yes --reason", reason)

    mails, site = server.new_mail(), server.site()
    for told in (mails.to("alice"), mails.to("bob"), server.reply(mails.to("bob"), "board").only):
        assert f"The admin: {text}\n" in told.text and "<b>Ill" not in told.html
        assert "alice won as X: it was adjudicated" in told.words and ", rated " in told.words
    assert text in site.signed_in("bob").get("/boards/1").words(".ruling") and text in admin(
        "games show 1"
    )
    assert admin.json("players export bob")["boards"][0]["rulings"][0]["reason"] == text
    for public in (mails.to("carol").text, site.get("/boards/1").text, admin("games export 1")):
        assert "it was adjudicated" in public and "Ill" not in public


def test_it_asks_first_and_names_the_cause_of_a_refusal(admin, server, blobs, monkeypatch):
    server.act("blobs challenge alice anyone")
    server.act("blobs challenge alice alice")
    server.act("blobs challenge alice computer -forfeittime=0")
    server.play("a1", board=4)
    before = server.boards()
    monkeypatch.setattr("sys.stdin", io.StringIO("n\n"))

    assert "Nothing was changed" in admin.run("games adjudicate 1 --draw --reason x")[0]
    for line, cause in {
        "adjudicate 1 --reason x": "either --winner",
        "adjudicate 1 --draw --winner bob --reason x": "either --winner",
        "adjudicate 1 --draw": "give a reason",
        f"adjudicate 1 --draw --reason {'x' * 501}": "at most 500 characters",
        "adjudicate 1 --winner computer --reason x": "does not play on board 1",
        "adjudicate 2 --draw --reason x": "open challenge",
        "adjudicate 3 --winner alice --reason x": "several sides",
        "add-time 1 3 --reason \u200b": "give a reason",
        "add-time 1 366 --reason x": "1 to 365 days",
        "add-time 1 0 --reason x": "1 to 365 days",
        "add-time 1 12 hours --reason x": "whole days",
        "add-time 4 3 --reason x": "Board 4 has no clock",
        "add-time 4 3 --player computer --reason x": "has no clock",
    }.items():
        assert cause in admin.failure(f"games {line}")
    assert (server.boards(), server.new_mail()) == (before, [])
    assert adjudicate(admin, "--winner computer", 4)["winner"] == "computer"
    for line in ("adjudicate 4 --draw", "add-time 4 1"):
        assert "already finished" in admin.failure(f"games {line} --reason x")


def test_a_table_keeps_the_place_of_one_who_is_out_and_its_record_verifies(admin, server):
    server.sign_up("carol", "dave")
    server.act("liarsdice challenge alice bob carol dave")
    server.move("dave", "resign")

    assert "is out of the game" in admin.failure("games adjudicate 1 --winner dave --reason x")
    ended = adjudicate(admin, "--winner bob")

    assert ended["places"] == [2, 1, 2, 4] and ended["seed"] in server.new_mail().to("dave").text
    Path("record.json").write_text(admin("games export 1"))
    assert admin.json("verify record.json")["result_checked"] is False
    assert admin.json("games import record.json") == ended | {"board": 2}


def test_the_record_files_say_how_it_ended(admin, server):
    site = server.site()
    for game in ("chess", "go", "backgammon -points=5"):
        server.act(f"{game.split()[0]} challenge alice bob {game.partition(' ')[2]}")
    server.play("e4 e5")
    for number, result in enumerate(("--draw", "--winner bob", "--winner bob"), start=1):
        adjudicate(admin, result, number)

    pgn, sgf, mat = (site.get(f"/boards/{name}").text for name in ("1.pgn", "2.sgf", "3.mat"))

    assert '[Termination "adjudication"]' in pgn and '[Result "1/2-1/2"]' in pgn
    assert "RE[W+]" in sgf and "; Ended: it was adjudicated." in mat
    Path("game.pgn").write_text(pgn.replace("{ Ended: it was adjudicated. }", ""))
    assert admin.json("games import game.pgn")[0]["reason"] == "it was adjudicated"


def test_a_knockout_replays_a_draw_and_a_ladder_gives_the_rung(admin, server):
    server.act("blobs tournament create cup alice secret -knockout")
    for userid in ("alice", "bob"):
        server.act(f"blobs tournament join cup {userid} secret", by=userid)
        server.act(f"blobs ladder join {userid} secret", by=userid)
    server.act("blobs tournament start cup alice secret")

    adjudicate(admin, "--draw")
    adjudicate(admin, "--winner bob", 2)
    assert admin.json("tournaments list")[0]["status"] == "finished"
    server.act("blobs ladder challenge bob secret alice", by="bob")
    assert "is not rated" in admin("games adjudicate 3 --winner bob --reason Absent --yes")

    assert "You climbed to rung 1" in server.new_mail().to("bob").words


def test_a_board_that_is_set_aside_takes_time_and_a_result(admin, server, blobs, monkeypatch):
    server.play("a1 d3")
    server.club.run(lambda tx: set_aside(tx, tx.session.get(Board, 1), "KeyError"))
    server.new_mail()
    with monkeypatch.context() as uninstalled:
        uninstalled.delitem(registry().games, "blobs")
        assert "Install it again" in admin.failure("games adjudicate 1 --draw --reason x --yes")
        assert add_time(admin, "2")["deadline"] is None

    assert "given alice 2 more days" in server.new_mail().to("bob").words
    adjudicate(admin, "--winner bob")

    told = server.new_mail().to("alice")
    assert told.subject == "Blobs board 1: bob won" and "The admin: Illness" in told.text
    assert "| bob    | 1662 " in server.send("blobs ratings").only.text


def test_erasing_a_player_takes_their_userid_out_of_a_reason(admin, server, blobs):
    admin("games add-time 1 3 --reason", "Alice is ill")
    admin("players erase alice --yes")

    assert admin.json("games show 1")["rulings"][0]["reason"] == "erased-1 is ill"


@pytest.mark.parametrize(
    ("terms", "at_next_turn"),
    [
        ("-forfeittime=3", 3),
        ("-totaltime=3 -forfeittime=0", 1),
        ("-totaltime=3 -increment=1", 2),
        ("-control=1/3", 4),
    ],
)
def test_added_time_outlasts_the_warning_of_each_kind_of_clock(admin, server, terms, at_next_turn):
    server.act("set alice secret timezone=Asia/Tokyo")
    server.act(f"blobs challenge alice bob {terms}")
    assert "Warning" in server.wait(days=2.5).to("alice").text

    assert add_time(admin, "2 Days")["deadline"] == "2030-03-06T12:00:00+00:00"

    mails = server.new_mail()
    assert "your move is now 6 Mar 2030, 21:00 JST" in mails.to("alice").words
    assert "alice's move is now 6 Mar 2030, 12:00 UTC" in mails.to("bob").words
    assert "Warning" in server.wait(days=1.5).to("alice").text
    server.play("a1 d3")
    assert days_to_deadline(server) == at_next_turn


@pytest.mark.parametrize("terms", ["-forfeittime=3", "-totaltime=3"])
def test_time_that_has_run_out_is_added_from_now(admin, server, terms):
    server.act(f"blobs challenge alice bob {terms}")
    server.skip(days=10)
    assert "your time ran out" in server.wait(hours=18).to("alice").words

    add_time(admin, "+2d")

    assert days_to_deadline(server) == 2
    server.wait(days=1.75)
    assert server.board()["status"] == "active"
    server.wait(days=1)
    assert "alice ran out of time" in server.board()["reason"]


def test_time_that_is_added_after_an_outage_does_not_include_the_outage(admin, server):
    server.act("blobs challenge alice bob -totaltime=3 -forfeittime=0")
    server.play("a1 d3")
    server.skip(days=30)

    add_time(admin, "2")

    server.play("b1 a1")
    assert days_to_deadline(server) == pytest.approx(5, abs=0.1)


@pytest.mark.parametrize("terms", ["-forfeittime=3", "-totaltime=3"])
def test_added_time_follows_its_player_through_a_swap_an_undo_and_a_vacation(admin, server, terms):
    server.act(f"blobs challenge -swap alice bob {terms}")
    server.play("a1")

    add_time(admin, "2 --player alice")
    assert "when your clock next runs" in server.new_mail().to("alice").words
    assert days_to_deadline(server) == 3
    server.move("bob", "swap")
    assert days_to_deadline(server) == 5
    server.play("d3")
    add_time(admin, "1 --player alice")
    admin("games undo 1")
    assert days_to_deadline(server) == 6
    server.act("vacation alice secret 10")
    add_time(admin, "1")
    assert days_to_deadline(server) == 17
