import re

import pytest

from tests.harness import FIGURE
from tests.scenes import in_one_scene
from turnpost import games
from turnpost.server.club import admin
from turnpost.server.club.competition import ratings
from turnpost.server.club.competition.glicko import Strength, after
from turnpost.server.web.pages import lobby


def rows(mail):
    return [
        [cell.strip() for cell in row.split("|")]
        for row in re.findall(r"^\| (\d.*) \|$", mail.text, re.M)
    ]


def test_glickmans_worked_example():
    results = [(Strength(1400, 30), 1), (Strength(1550, 100), 0), (Strength(1700, 300), 0)]

    new = after(Strength(1500, 200, 0.06), results)

    assert new.rating == pytest.approx(1464.06, abs=0.015)  # He rounds as he goes.
    assert new.deviation == pytest.approx(151.52, abs=0.01)
    assert new.volatility == pytest.approx(0.05999, abs=0.00001)


@pytest.mark.slow
def test_a_finished_board_shows_in_ratings_standings_and_history(server, blobs):
    assert "* X: bob, rated 1662 (+162)" in server.play(FIGURE).to("bob").text

    assert rows(server.send("blobs ratings").only) == [
        ["1", "bob", "1662", "290", "1"],
        ["2", "alice", "1338", "290", "1"],
    ]
    assert rows(server.send("blobs standings").only) == [
        ["1", "bob", "1", "0", "0"],
        ["2", "alice", "0", "1", "0"],
    ]
    assert rows(server.send("blobs history alice").only) == [
        ["1", "2030-03-01", "alice -162", "bob +162", "bob won"]
    ]
    assert rows(server.send("gobblet ratings").only) == []
    assert "not a player" in server.refusal("blobs history nobody").words


def test_each_gobblet_size_has_its_own_ratings(server):
    for board, (size, loser) in enumerate([(3, "alice"), (4, "bob")], start=1):
        server.act(f"gobblet challenge -size={size} alice bob")
        server.play("L1 L2", board)
        server.move(loser, "resign", board)

    mail = server.send("gobblet ratings").only

    assert [row[1:3] for row in rows(mail) if row[0] == "1"] == [["bob", "1662"], ["alice", "1662"]]
    assert "== Gobblet 4x4 ==" in mail.text


@in_one_scene(
    ("words", "moves"),
    [
        ("-unrated alice bob", "a1 d3"),
        ("alice alice", "a1 d3"),
        ("alice twin", "a1 d3"),
        ("alice bob", "a1"),
    ],
)
def test_these_boards_are_not_rated(server, words, moves):
    server.send("signup twin secret")
    server.act(f"blobs challenge {words}")
    for move in moves.split():
        server.send(f"blobs move 1 {server.board()['turn']} secret {move}")

    server.move("alice", "resign")

    assert server.board()["status"] in ("finished", "cancelled")
    assert rows(server.send("blobs ratings").only) == []


def test_signing_off_does_not_make_a_board_at_one_address_rated(server):
    server.send("multiple", "signup twin secret\nblobs challenge alice twin")
    server.send("multiple", "blobs move 1 alice secret a1\nblobs move 1 twin secret d3")

    server.send("signoff twin secret")

    assert server.board()["winner"] == "alice"
    assert rows(server.send("blobs ratings").only) == []


@pytest.fixture
def two_winners(server):
    server.sign_up("carol", "dave")
    for board, (winner, loser) in enumerate([("alice", "bob"), ("carol", "dave")], start=1):
        server.act(f"blobs challenge {winner} {loser}", by=winner)
        server.play("a1 d3", board)
        server.act(f"blobs resign {board} {loser} secret", by=loser)


def ranks(server, table):
    return [" ".join(row[:2]) for row in rows(server.act(f"blobs {table}").only)]


def test_players_whose_figures_are_shown_as_equal_share_a_rank(server, two_winners):
    def add_a_trifle(tx):
        ratings.ratings_of(tx, admin.member(tx, "alice"))[0].rating += 0.01

    server.club.run(add_a_trifle)

    for table in ("ratings", "standings"):
        assert ranks(server, table) == ["1 alice", "1 carol", "3 bob", "3 dave"]
    page = server.site().get("/games/blobs/ratings")
    assert [cell.text() for cell in page.tree.css("td.rank")] == ["1", "1", "3", "3"]
    with server.club.reading() as tx:
        later_page = ratings.league(games.find("blobs"), "", "rating").read(tx, 2, skip=1)
        assert [line.rank for line in later_page] == [1, 3]


def test_a_player_finds_their_own_rank_on_any_page(server, two_winners, monkeypatch):
    monkeypatch.setattr(lobby, "LONG_PAGE", 1)
    bob = server.site().signed_in("bob")

    for number, shown in enumerate([["1", "3"], ["1", "3"], ["3"], ["3", "3"]], start=1):
        page = bob.get(f"/games/blobs/ratings?page={number}")
        assert [cell.text() for cell in page.tree.css("td.rank")] == shown
        assert page.words("tr.own").startswith("3bob You")
    assert bob.get("/players/dave").words("td.rank a") == "3"
    assert (
        "Your rank is 3, with a rating of 1338." in server.act("blobs ratings", by="bob").only.text
    )


def test_a_closed_or_blocked_account_is_in_no_list(server, two_winners):
    server.act("signoff alice secret")
    server.club.run(lambda tx: admin.set_blocked(tx, admin.member(tx, "dave"), True))

    for table in ("ratings", "standings"):
        assert ranks(server, table) == ["1 carol", "2 bob"]
    assert "1662" in server.site().get("/players/alice").words()
