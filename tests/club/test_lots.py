"""What is drawn by lot: the start of Chess960, and the sides with -random."""

from itertools import count

import pytest

from turnpost import games
from turnpost.games import Switch
from turnpost.server.club.boards import lots
from turnpost.server.club.boards.options import split_options
from turnpost.server.store import Board


@pytest.fixture(autouse=True)
def known_lots(monkeypatch):
    """The numbers come out as 1, 2, 3, and the players in reverse."""
    numbers = count(1)
    monkeypatch.setattr(lots.chance, "randrange", lambda _count: next(numbers))
    monkeypatch.setattr(lots.chance, "sample", lambda sides, _count: sides[::-1])


def test_each_board_draws_its_start_and_a_rematch_keeps_it_with_the_sides_changed(server):
    mails = server.act("chess challenge -960 -random alice bob")
    for userid in ("alice", "bob"):
        assert "by lot: White went to bob and Black went to alice." in mails.to(userid).words
    server.act("chess resign 1 alice secret")
    server.act("chess rematch 1 alice secret")
    server.act("chess challenge -960 alice bob")

    assert [server.board(n)["options"] for n in (1, 2, 3)] == [["-960=1"], ["-960=1"], ["-960=2"]]
    assert server.board(2)["players"] == ["alice", "bob"]


def test_a_pair_in_a_tournament_plays_one_start_from_both_sides(server):
    assert "no -random" in server.why_not("chess tournament create cup alice secret -random")
    server.act("chess tournament create cup alice secret -960 -together")
    server.act("chess tournament join cup bob secret", by="bob")
    server.act("chess tournament start cup alice secret")
    assert [server.board(number)["options"] for number in (1, 2)] == [["-960=1"], ["-960=1"]]


def test_an_open_challenge_draws_its_sides_when_it_is_taken(server):
    posted = server.act("chess challenge -random alice anyone").only
    assert "The sides are then drawn by lot." in posted.words
    joined = server.act("chess join 1 bob secret", by="bob")
    server.reply(joined.to("bob"), "e4")
    server.reply(posted, "Good luck!")

    assert (server.board()["players"], server.board()["moves"]) == (["bob", "alice"], ["e4"])


@pytest.mark.slow
def test_an_invitation_draws_the_sides_too(server):
    invitation = server.send("chess invite alice secret carol@example.com -random").to("carol")
    assert "The sides are drawn by lot." in invitation.words
    server.reply(invitation, "carol secret")
    assert server.board()["players"] == ["alice", "carol"]


@pytest.mark.slow
def test_the_webs_form_draws_the_sides_and_the_start(server):
    alice = server.site().signed_in("alice")
    alice.submit("/challenge?game=chess", opponent="bob", first="random", **{"-960": "on"})
    assert (server.board()["players"], server.board()["options"]) == (["bob", "alice"], ["-960=1"])
    news = alice.get("/boards/1").words(".news")
    assert "White went to bob" in news and "Chess960 number 1" in server.site().signed_in(
        "bob"
    ).get("/boards/1").words(".news")


@pytest.mark.slow
def test_a_table_with_the_computer_draws_its_sides(server):
    mail = server.act("liarsdice challenge -random computer-easy alice bob").to("bob")
    assert server.board()["players"] == ["bob", "alice", "computer-easy"]
    assert "went to computer-easy." in mail.words


def test_a_game_keeps_an_option_of_its_own_named_random(monkeypatch):
    game = games.find("blobs")
    monkeypatch.setattr(game, "options", (Switch("random"),))
    monkeypatch.setattr("turnpost.server.club.boards.options.canonical_options", lambda _, own: own)
    own, club = split_options(game, ["-random"])
    assert own == ("-random",) and "-random" not in club


def test_autoroll_goes_with_its_player_when_the_sides_are_drawn(server):
    server.act("backgammon challenge -points=5 -random alice anyone")
    server.act("backgammon autoroll 1 alice secret")
    server.act("backgammon join 1 bob secret", by="bob")
    with server.club.reading() as tx:
        seats = [(seat.player.userid, seat.autoroll) for seat in tx.session.get(Board, 1).seats]
    assert seats == [("bob", False), ("alice", True)]
