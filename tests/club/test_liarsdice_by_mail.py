"""Whole games of Liar's Dice, as players write and read them."""

import random
import re

import pytest

from turnpost.games import dice

SEED = "ab" * 32


@pytest.fixture(autouse=True)
def fixed_dice(monkeypatch):
    monkeypatch.setattr(dice, "new_seed", lambda imported_rolls=0: SEED)


@pytest.mark.whole_mail
@pytest.mark.slow
def test_four_play_until_one_has_resigned_one_is_late_and_one_has_no_dice(server):
    server.sign_up("carol", "dave")
    latest = {}

    def keep(mails):
        latest.update({mail.to.partition("@")[0]: mail for mail in mails})

    def reply(userid, text, *played):
        before = len(server.board()["moves"])
        keep(server.reply(latest[userid], text))
        made = server.board()["moves"][before:]
        assert [move for move in made if not move.startswith("roll:")] == list(played)

    keep(server.send("liars-dice challenge -dice=2 alice bob carol dave"))
    assert "* Red (you): 5 5 * bob: ? ? * carol: ? ? * dave: ? ?" in latest["alice"].words
    assert "* alice: ? ? * Blue (you): 2 6 * carol: ? ? * dave: ? ?" in latest["bob"].words
    assert dice.sha256(SEED) in latest["alice"].words

    reply("alice", "I love Liar's Dice! Call me later, this is quite a challenge.")
    reply("alice", "two ones")
    assert "Refused: Ones are wild" in latest["alice"].words
    reply("alice", "Hi all,\n\nI bid a pair of fives.\n\nAlice", "2x5")
    reply("bob", "3 4\u2019s", "3x4")
    reply("carol", "Hmm, 3 x 6 then", "3x6")
    reply("dave", "challenge", "liar")
    for mail in latest.values():
        assert "That makes four sixes. * The bid held, so dave lost a die." in mail.words

    reply("dave", "2\u00d72", "2x2")
    reply("bob", "resign", "out:2")
    assert "bob dropped out. So this round has a new roll." in latest["alice"].words
    reply("dave", "one six", "1x6")
    keep(server.wait(days=23))
    assert "out:1" in server.board()["moves"]
    assert "* alice: out, 3rd * bob: out, 4th" in latest["dave"].words
    assert SEED not in latest["alice"].words

    reply("dave", "Three twos!", "3x2")
    reply("carol", "You're lying!", "liar")

    board = server.board()
    assert (board["winner"], board["places"]) == ("carol", [3, 4, 1, 2])
    for mail in latest.values():
        assert "The bid failed, so dave is out." in mail.words
        assert SEED in mail.words


@pytest.mark.slow
@pytest.mark.whole_mail
def test_a_newcomer_who_copies_the_examples_finishes_a_game_against_two_computers(server):
    random.seed(0)
    mails = server.send("liarsdice challenge -dice=2 computer alice computer-easy")
    while server.board()["status"] == "active":
        example = re.search(r"To (?:bid: .* as in|challenge:) (\S+)", mails[-1].text)[1]
        mails = server.reply(mails[-1], example)
        assert "Refused" not in mails[-1].text
    assert sorted(server.board()["places"]) == [1, 2, 3]
