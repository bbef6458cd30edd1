"""The admin's commands, beside a running server."""

import json

import pytest

from tests.harness import FIGURE


@pytest.mark.parametrize("line", ["games list", "games show 1", "players list", "outbox list"])
def test_a_command_that_reads_creates_nothing(admin, tmp_path, line):
    assert "no database" in admin.failure(line)
    assert list(tmp_path.iterdir()) == []


def test_show_gives_the_documented_json_and_the_players_board(admin, server, blobs):
    server.play("a1 d3")

    assert admin.json("games show 1") == {
        "board": 1,
        "game": "blobs",
        "options": ["-num_dice=48", "-max_grid=8", "-win_either"],
        "players": ["alice", "bob"],
        "moves": ["a1", "d3"],
        "status": "active",
        "turn": "alice",
        "winner": None,
        "reason": None,
    }
    assert "3  oo...xxx...oo  4" in admin("games show #1")
    assert admin.json("games show 1 --move 1")["turn"] == "bob"
    assert admin.json("games moves 1")[1] == {
        "number": 2,
        "player": "bob",
        "move": "d3",
        "time": "2030-03-01T12:00:00+00:00",
    }
    assert "no board 2" in admin.failure("games show 2")
    assert "no board" in admin.failure(f"games show {'9' * 30}")
    assert "only 2 moves" in admin.failure("games show 1 --move 3")


def test_list_filters(admin, server, blobs):
    server.send("gobblet challenge alice alice")
    server.send("gobblet challenge alice bob")
    server.move("bob", "resign", board=3)

    for flags, boards in {
        "": [1, 2],
        "--all": [1, 2, 3],
        "--all --game Gobblet --player bob": [3],
    }.items():
        assert [board["board"] for board in admin.json(f"games list {flags}")] == boards
    assert "alice to move" in admin("games list")
    assert "no such game" in admin.failure("games list --game halma")


@pytest.mark.slow
def test_undo_and_cancel_tell_the_players(admin, server, blobs):
    assert "no move to take back" in admin.failure("games undo 1")
    server.play("a1 d3")

    assert admin.json("games undo 1")["moves"] == ["a1"]
    assert server.new_mail().to("bob").subject == "Blobs board 1: your move"
    admin("games cancel 1")
    assert [mail.subject for mail in server.new_mail()] == ["Blobs board 1: cancelled"] * 2
    assert "already cancelled" in admin.failure("games cancel 1")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("encoding", "ending"), [("utf-8", ""), ("utf-8-sig", "resign"), ("utf-16", FIGURE[6:])]
)
def test_an_exported_board_imports_whole(admin, server, blobs, tmp_path, encoding, ending):
    server.play("a1 b1")
    for move in ending.split():
        server.move(server.board()["turn"], move)
    ratings = admin.json("players show bob")["ratings"]
    (tmp_path / "record").write_text(admin("games export 1"), encoding, newline="\r\n")

    assert admin.json("games import record") == server.board(1) | {"board": 2}
    assert admin.json("games moves 2") == admin.json("games moves 1")
    assert admin.json("players show bob")["ratings"] == ratings
    assert len(server.new_mail()) == 2


def test_a_bad_record_is_refused_with_its_cause(admin, server, blobs, tmp_path):
    for change, cause in (
        ({"moves": ["a1", "b3"]}, "Move 2 of the record"),
        ({"players": ["alice", "dave"]}, "'dave' is not a player"),
        ({"game": "halma"}, "no such game"),
        ({"options": ["-size=3"]}, "no option -size"),
        ({"moves": "a1"}, "moves"),
        ({"format": 2}, "format"),
        ({"status": "finished", "winner": "dave"}, "winner"),
    ):
        (tmp_path / "record").write_text(json.dumps(server.board() | change))
        assert cause in admin.failure("games import record")
        assert server.board(2) is None


@pytest.mark.slow
def test_players_are_added_blocked_and_given_passwords(admin, server, blobs):
    admin("players add Carol carol@example.com --password secret")
    assert server.new_mail().only.subject == "Turnpost: welcome, carol"
    assert [player["userid"] for player in admin.json("players list")] == ["alice", "bob", "carol"]
    assert "is taken" in admin.failure("players add carol c@example.com --password secret")

    admin("players block alice")
    assert "blocked" in server.refusal("blobs move 1 alice secret a1").words
    server.reply(blobs.to("alice"), "a1")
    assert server.board()["moves"] == []
    admin("players unblock alice")
    admin("players password alice --password other")
    assert "has changed" in server.new_mail().only.subject
    assert len(server.send("blobs move 1 alice other a1")) == 2

    admin("players allow-broadcast alice")
    assert admin.json("players show alice")["may_broadcast"] is True
    assert "boards: 1\n" in admin("players show alice")
    assert "no player" in admin.failure("players block dave")


def test_the_outbox_shows_why_and_retries_or_drops(admin, server, relay):
    relay.answers["alice@example.com"] = "550 5.2.1 [bold]Mailbox disabled"
    server.send("list")
    server.send("help")
    relay.answers.clear()

    first, second = admin.json("outbox list")
    assert (first["status"], first["subject"]) == ("refused", "Turnpost: the games")
    assert "550 5.2.1 [bold]Mailbox disabled" in admin("outbox list")
    admin(f"outbox drop {second['id']}")
    admin("outbox retry --all")
    assert server.new_mail().only.subject == "Turnpost: the games"
    assert "no mail" in admin.failure(f"outbox retry {first['id']}")


def test_analyse_values_each_legal_move(admin):
    verdicts = admin.json(f"analyse blobs -win_either {FIGURE[:-3]} --seconds 0.2")

    assert len(verdicts) == 24
    assert {"move": "g8", "result": "loss", "plies": 1, "estimate": -1} in verdicts
    assert "does not fit" in admin.failure("analyse blobs a1 b3")
    assert "game is over" in admin.failure(f"analyse blobs {FIGURE}")
    assert "nothing to build" in admin("solve blobs")
