"""Dice, secrets and more players in a plugin that leaves all it can to the server."""

import pytest


@pytest.fixture
def table(install_game, server):
    server.sign_up("carol")
    return lambda name: install_game(f"tests.pot:{name}", "pot") and server


@pytest.mark.slow
def test_each_sees_only_their_own_roll_until_the_end(table):
    server = table("Pot")
    mails = server.send("pot challenge alice bob carol")
    assert server.board()["moves"] == ["roll:?"] * 3
    refusal = server.refusal("pot move 1 alice secret roll:6", by="elsewhere@example.net")
    assert "That is not a legal move. Only your own address is told why." in refusal.words
    assert "Not now, with your (" in server.refusal("pot move 1 alice secret roll:6").words

    server.play("low accept high " * 3)

    rolls = server.board()["moves"][:3]
    assert f"Move 2: rolled {rolls[1][-1]}" in mails.to("bob").words
    assert f"Steps: [0, {rolls[1][-1]}, 0]" in mails.to("bob").words
    assert (server.board()["places"], server.board()["winner"]) == ([3, 2, 1], "carol")


@pytest.mark.slow
def test_the_server_moves_for_one_who_has_left_and_places_them_last(table):
    server = table("OpenPot")
    server.act("pot challenge alice bob carol")
    server.play("high low low high low low")
    left = server.move("alice", "resign")
    assert "The server played low for alice (North), who has left." in left.to("bob").words

    last = server.play("low accept")

    assert server.board()["moves"][9:] == ["out:1", "low", "low", "accept"]
    assert (server.board()["places"], server.board()["winner"]) == ([3, 2, 1], "carol")
    assert "* North: alice, third" in last.to("alice").words


@pytest.mark.slow
def test_a_legal_move_wins_over_a_word_unless_an_offer_stands(table):
    server = table("OpenPot")
    server.reply(server.send("pot challenge alice bob").to("alice"), "accept")
    assert server.board()["moves"][2:] == ["accept"]
    assert "no offer to answer" in server.refusal("pot move 1 alice secret accept").words
    server.play("low low")

    server.reply(server.move("alice", "propose").to("bob"), "accept")

    assert (server.board()["moves"][4:], server.board()["status"]) == (["low"], "finished")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["Pot", "OpenPot"])
def test_the_computer_plays_and_analyses_with_no_help_from_the_game(table, name):
    server = table(name)
    server.act("pot challenge computer alice computer-easy")
    server.play("low low low")
    assert server.board()["status"] == "finished"

    analysis = server.send("pot analyse 1").only

    assert "| 5 | alice | low |" in analysis.words
    assert "roll:" not in analysis.text


@pytest.mark.slow
def test_moves_hints_and_analysis_come_from_a_view_that_hides_a_players_own_moves(
    install_game, server
):
    install_game("tests.boats:TidyBoats", "boats")
    server.act("boats challenge alice computer")
    server.play("c1 c2 c8")
    assert server.board()["moves"] == ["c?"] * 4 + ["c8:hit", "c8:miss"]

    hint = server.send("boats hint 1 alice secret").to("alice")

    assert "Hint: play c7" in hint.words
    assert "Steps: [('c1', 'c2')] " in hint.words
    server.play("c7")
    assert "| 7 | alice | c7 | about +0.70" in server.send("boats analyse 1").only.words
