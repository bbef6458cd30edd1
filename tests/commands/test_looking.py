import json
import re

import pytest

from tests.harness import FIGURE
from tests.program import REPOSITORY
from turnpost.server.actions.player import ACTIONS
from turnpost.server.commands.reference import reference_page


def first_column(mail):
    return re.findall(r"^\| (\d+) ", mail.text, re.M)


def test_show_gives_the_board_now_or_after_a_move(server, blobs):
    server.play("a1 d3")

    assert server.send("blobs show 1", by="carol").only.subject == "Blobs board 1: alice to move"
    past = server.send("blobs show #1#1").only
    assert past.subject == "Blobs board 1: after move 1"
    assert "Dice left: 47 of 48" in past.text
    assert re.findall("== (.*) ==", server.send("blobs show 1#0 1").only.text) == [
        "Blobs board 1: after move 0",
        "Blobs board 1: your move",
    ]


def test_games_and_show_filter_by_player_and_state(server):
    server.sign_up("carol")
    for pair in ("alice bob", "bob alice", "bob carol", "alice carol"):
        server.act(f"blobs challenge {pair}")
    server.act("gobblet challenge alice bob")
    server.move("alice", "resign", board=4)

    for words, boards in {
        "": "321",
        "alice": "21",
        "alice next": "1",
        "alice inactive": "4",
        "alice all": "421",
        "alice carol": "321",
        "inactive": "4",
    }.items():
        assert first_column(server.send(f"blobs games {words}").only) == list(boards), words
    assert re.findall(r"board (\d):", server.send("blobs show alice").only.text) == ["2", "1"]
    assert re.findall(r"board (\d):", server.send("all show alice next").only.text) == ["5", "1"]
    assert "second userid is not a player" in server.refusal("blobs games alice nobody").words
    assert "not a player" in server.refusal("all show nobody").words


def test_showas_sends_one_mail_a_board_with_its_chat_to_the_players_own_address(server, blobs):
    server.act("blobs challenge bob alice")
    server.move("alice", "a1", body="hello")

    mails = server.send("blobs showas bob secret", by="cafe")

    assert [mail.subject for mail in mails if mail.to == "bob@example.com"] == [
        "Blobs board 2: your move",
        "Blobs board 1: your move",
    ]
    assert "hello" not in mails.to("cafe").text
    first = server.send("blobs showas bob secret 1", by="bob").only
    assert "alice: hello" in first.text
    server.reply(first, "d3")
    assert server.board()["moves"] == ["a1", "d3"]
    server.sign_up("carol")
    assert "do not play" in server.refusal("blobs showas carol secret 1", by="carol").words


def test_list_gives_the_games_or_the_players(server):
    listed = server.send("list").only.text
    assert re.findall(r"^\* (.+?):", listed, re.M)[:4] == ["Blobs", "Gobblet", "Tiles", "In a row"]
    assert "* Chess and its kin: chess" in listed
    assert "* alice, bob" in server.send("list gobblers").only.text
    assert "no such game" in server.refusal("list halma").words
    server.act("gobblet challenge bob computer-easy", by="bob")
    players = server.send("list gobblers chess").only.words
    assert "These play Gobblet: * bob No one plays Chess here yet. Send" in players


def test_export_attaches_the_record(server, blobs):
    server.play(FIGURE)

    (attachment,) = server.send("blobs export 1").only.message.iter_attachments()

    assert attachment.get_filename() == "blobs-1.json"
    assert json.loads(attachment.get_content()).items() >= server.board().items()


@pytest.mark.slow
def test_every_command_has_help_that_shows_its_usage(server):
    overview = server.send("help commands").only.text
    for command in ACTIONS:
        assert f"Send: {command.usage}\n" in overview
        topic = command.name.replace("GAME", "blobs") if "help" not in command.name else "help"
        assert f"Send: {command.usage}\n" in server.send(f"help {topic}").only.text
    assert "no topic" in server.refusal("help halma").words


def test_help_on_a_game_gives_its_rules_and_credit(server):
    assert "Cameron Browne" in server.send("blobs help").only.words
    assert "unofficial" in server.send("help gobblers").only.words


def test_the_reference_in_the_docs_is_that_of_the_commands():
    """After changing a command: python -m turnpost.server.commands.reference >docs/commands.md"""
    assert (REPOSITORY / "docs/commands.md").read_text() == reference_page()
