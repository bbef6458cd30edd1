"""Games in which a move can earn another, and those that swap unless told not to."""

import json

import pytest

from tests.web.pages import play_link
from turnpost.server.club.boards import importing, records
from turnpost.server.store import Board

pytestmark = pytest.mark.slow


@pytest.fixture
def club(install_game, server):
    install_game("tests.hops:Hops", "hop")
    return server


def record(server, number):
    with server.club.reading() as tx:
        return records.record_of(tx, tx.session.get(Board, number))


def test_a_run_is_played_whole_or_not_at_all(club):
    start = club.act("hop challenge -noswap alice bob").to("alice")
    for run, reason in {
        "2 6 6": "Move 3 of your run cannot be played, so none is. A 6 cannot follow a 6.",
        "2, 1, 4": "Move 3 of your run cannot be played, so none is. Your turn ends with 2, 1.",
        "2 x": "Move 2 of your run cannot be played, so none is. A hop is 1 to 6.",
        "2 1#2": "the next move on this board is move 1",
    }.items():
        assert reason in club.why_not(f"hop move 1 alice secret {run}")
    assert "Your turn ends with 1." in club.reply(start, "1 4").only.words
    assert club.board()["moves"] == []

    to_bob = club.reply(start, "Hi Bob, 2, 6, 1. Good luck!").to("bob")
    assert "alice played 2. * alice played 6. * alice played 1." in to_bob.words
    to_alice = club.reply(to_bob, "2 4 " * 15 + "3").to("alice")
    assert club.site().play(play_link(to_alice), "4 5").status == 303
    club.act("hop submit 1 bob secret 2 3#37", by="bob")
    club.act("hop confirm 1 bob secret", by="bob")
    assert "".join(club.board()["moves"]) == "261" + "24" * 15 + "3" + "45" + "23"

    club.act("hop move 1 bob secret undo", by="bob")
    club.act("hop move 1 alice secret accept")
    assert club.board()["moves"][-3:] == ["3", "4", "5"]


def test_a_run_that_is_tapped_out_on_the_web_is_told_in_one_mail(server):
    link = play_link(server.act("kalah challenge alice bob").to("alice"))
    server.site().play(link, "3")
    assert not list(server.new_mail())
    server.site().play(link, "6")
    told = server.new_mail().to("bob").words
    assert "alice played 3" in told and "alice played 6" in told


def test_a_conditional_answers_a_whole_turn(club):
    start = club.act("hop challenge -noswap alice bob").to("alice")
    club.reply(start, "1\nif 3 then 5\nif 2 1 then 4 5")
    assert "not be your turn yet" in club.why_not("hop queue 1 alice secret if 2 then 5")
    club.act("hop move 1 bob secret 2 3", by="bob")
    assert club.board()["moves"] == ["1", "2", "3"]

    club.play("1 2")
    club.act("hop queue 1 alice secret if 1 then 4 5")
    club.play("1")
    assert club.board()["moves"][3:] == ["1", "2", "1", "4", "5"]


def test_swap_is_the_default_and_a_stored_board_keeps_its_meaning(club):
    club.act("hop challenge alice bob")
    club.act("hop move 1 alice secret 2 1")
    club.act("hop move 1 bob secret swap", by="bob")
    assert club.board()["players"] == ["bob", "alice"]
    assert "no move to take back" in club.why_not("hop move 1 bob secret undo", by="bob")
    assert "cannot both hold" in club.why_not("hop challenge -swap -noswap alice bob")

    club.act("hop challenge -NoSwap alice bob")
    club.act("hop resign 2 alice secret")
    club.act("hop rematch 2 alice secret")
    for exported in (record(club, 1), record(club, 2) | {"terms": []}):
        raw = json.dumps(exported).encode()
        club.club.run(lambda tx, raw=raw: importing.import_board(tx, raw).id)
    for name, option in (("cup", ""), ("vase", "-noswap")):
        club.act(f"hop tournament create {name} alice secret {option}")
        club.act(f"hop tournament join {name} bob secret", by="bob")
        club.act(f"hop tournament start {name} alice secret")
    alice = club.site().signed_in("alice")
    for box in ({}, {"-noswap": "on"}):
        alice.submit("/challenge?game=hop", "form.challenge", opponent="anyone", **box)

    swaps = [number for number in range(1, 10) if "-swap" in record(club, number)["terms"]]
    assert swaps == [1, 4, 6, 8]
    assert record(club, 4)["swapped"] and record(club, 9)


def test_the_computer_swaps_a_strong_opening_opens_evenly_and_tells_a_run_in_one_mail(club):
    for table in ("alice computer", "alice computer", "computer alice", "-noswap computer alice"):
        club.act(f"hop challenge {table}")

    assert "computer chose to swap" in club.play("5", board=1).only.words
    assert "computer played 2. * computer played 1." in club.play("1", board=2).only.words
    assert [club.board(number)["moves"] for number in (3, 4)] == [["3"], ["5"]]


def test_a_short_name_is_a_word_too_and_gives_no_password_away(club):
    mail = club.act("Hop Till You Drop challenge -noswap alice bob").to("alice")
    for text in ("hop alice go!", "hop move your queen bob", "hop show bob what you can", "hop"):
        mails = club.reply(mail, text)
        assert f"alice: {text}\n" in mails.to("bob").text
        assert "meant as a command" not in mails.to("alice").words
    for slip in ("move alice secret 1", "mvoe 1 alice secret 1", "resign secret alice"):
        assert not any("secret" in m.text for m in club.reply(mail, f"hop {slip}"))
    assert "no command" in club.send("top open").only.subject

    club.reply(mail, "hop move 1 alice secret 1")
    assert club.board()["moves"] == ["1"]


def test_a_move_that_shows_a_secret_is_final(install_game, server):
    install_game("tests.boats:Boats", "boats")
    server.act("boats challenge alice bob")
    server.play("c1 c2 c3 c4")
    server.act("boats move 1 bob secret undo", by="bob")
    server.act("boats move 1 alice secret accept")

    server.play("c5 c8")

    for who in ("alice", "bob"):
        assert "has shown a secret" in server.why_not(f"boats move 1 {who} secret undo", by=who)
