import json
from urllib.parse import quote

import pytest

from tests.harness import FIGURE
from turnpost import games
from turnpost.games import drawing
from turnpost.server.web.pages import lobby, tournaments


def test_the_front_page_says_how_to_start_and_lists_boards(server, site, blobs):
    server.act("gobblet challenge bob anyone", by="bob")
    links = site.get("/").values("a", "href")
    for expected in (
        "mailto:games@example.org?subject=signup%20%3Cuserid%3E%20%3Cpassword%3E",
        "mailto:games@example.org?subject=gobblet%20join%202%20%3Cuserid%3E%20%3Cpassword%3E",
        "/boards/1",
        "/games/blobs",
    ):
        assert expected in links


def test_lists_of_boards_are_paged(server, site):
    server.send("multiple", "gobblet challenge alice bob\n" * 13)
    for path, name in (("/", "page"), ("/players/Alice", "running")):
        first = site.get(path)
        assert len(first.tree.css(".cards li")) == 12
        (older,) = first.values("[rel=next]", "href")
        query, _, anchor = older.partition("#")
        last = site.get(path + query)
        assert last.values(f"#{anchor} .cards a", "href") == ["/boards/1"]
        assert last.words(".pager") == "Newer 13 to 13"
        assert site.get(f"{path}?{name}=3").status == 404

    server.act("gobblet challenge alice bob")
    server.move("bob", "decline", 14)
    assert site.get("/players/alice").values(".history a", "href") == ["/boards/14"]


def test_each_variant_has_its_own_ratings(server, site):
    for board, options in enumerate(("-size=4", "-size=3"), start=1):
        server.act(f"gobblet challenge {options} alice bob")
        server.play("L1 L2", board)
        server.move("alice", "resign", board)

    tabs = site.get("/games/gobblet/ratings").values(".tabs a", "href")

    assert len(tabs) == 2
    assert all("1bob" in site.get(f"/games/gobblet/ratings{tab}").words() for tab in tabs)
    assert "No such board" in site.get("/games/gobblet/ratings?variant=%00").words()


def test_a_board_alone_as_text_picture_and_json(server, site, blobs):
    server.play("a1 d3")
    game = games.find("blobs")
    for query, moves in (("", ["a1", "d3"]), ("?move=1", ["a1"])):
        position = game.replay([], moves)
        assert (
            site.get(f"/boards/1.txt{query}").text
            == drawing.board_text(game, position, players=("alice", "bob")) + "\n"
        )
        svg = drawing.with_font(drawing.picture_svg(game, position))
        assert site.get(f"/boards/1.svg{query}").text == svg
        assert site.get(f"/boards/1.png{query}").body == drawing.picture_png(game, position)
        assert json.loads(site.get(f"/api/boards/1{query}").text)["moves"] == moves
    assert json.loads(site.get("/api/boards/1").text) == server.board()


@pytest.mark.slow
def test_a_finished_board_shows_in_ratings_and_has_its_analysis_once_asked_for(server, site, blobs):
    server.play(FIGURE)
    assert site.get("/games/blobs").values("table a", "href") == ["/players/bob", "/players/alice"]
    assert "1662" in site.get("/players/bob").words("table")
    assert not site.get("/boards/1").tree.css("table")
    server.send("blobs analyse 1")
    assert "g8aliceloses in 1" in site.get("/boards/1").words("table")


def test_a_tournament_has_its_entrants_and_then_its_cross_table(server, site):
    server.act("gobblet tournament create spring alice secret")
    server.act("gobblet tournament join spring bob secret", by="bob")
    assert "Entrants (2 of up to 16): alice, bob" in site.get("/tournaments/spring").words()
    server.act("gobblet tournament start spring alice secret")
    server.move("alice", "resign")
    page = site.get("/tournaments/spring")
    assert [cell.text() for cell in page.tree.css("tr")[1].css("td")][:5] == [
        "1",
        "bob",
        "",
        "1",
        "1",
    ]
    assert page.values(".cards a", "href") == ["/boards/2", "/boards/1"]
    assert "/tournaments/spring" in site.get("/games/gobblet").values("a", "href")


def test_the_rules_of_blobs_are_taught_in_pictures(site):
    page = site.get("/games/blobs")
    assert len(page.tree.css("figure svg")) == 10
    for lesson in ("Fitting", "Auto moves", "-win_white", "-win_own", "-win_enemy", "Browne"):
        assert lesson in page.words()


def test_what_does_not_exist_gets_a_404_that_helps(site, blobs):
    for path, advice in {
        "/boards/7": "The last one is board 1",
        "/boards/0.png": "The last one is board 1",
        "/boards/one": "by its number",
        f"/boards/{'9' * 5000}": "by its number",
        "/boards/%D9%A1": "by its number",
        "/boards/1?move=3": "only 0 moves",
        "/boards/1?move=-1": "comes a number",
        "/?page=999999999": "that many pages",
        "/games/halma": "blobs, gobblet, ",
        "/players/%00": "No player",
        "/tournaments/%ff": "no tournament",
        "/static/base.html": "No page",
        "/players?page=2": "that many pages",
        "/tournaments?game=halma": "blobs, gobblet, ",
        "/nowhere": "No page",
    }.items():
        answer = site.get(path)
        assert (answer.status, advice in answer.words()) == (404, True), path
    assert "no board 7" in json.loads(site.get("/api/boards/7").text)["error"]


@pytest.fixture
def without_pictures(monkeypatch):
    monkeypatch.setattr(drawing, "has_picture", lambda game: False)


def test_a_game_without_a_picture_is_played_on_its_ascii_board(
    without_pictures, server, site, link
):
    assert site.play(link, "a1").status == 303
    assert "+--xxx+" in site.get(link).words("#picture pre")
    assert "<img" not in server.new_mail().to("bob").html
    assert "/boards/1.txt" in site.get("/boards/1.png").words()
    assert site.get("/").status == 200


def test_a_trailing_slash_changes_nothing(site, blobs):
    for path in ("/boards/1", "/games/blobs", "/players", "/players/alice", "/login"):
        assert site.get(f"{path}/").words() == site.get(path).words()


def test_no_example_in_the_rules_is_a_live_command(server, site):
    assert "blobs move 12 alice" in site.get("/games/blobs").words()
    assert not site.get("/games/blobs").tree.css("main [href^=mailto]")
    for game in ("blobs", "gobblet"):
        assert "alice bob" not in server.send(f"{game} help").only.text


def test_an_open_challenge_shows_what_one_agrees_to(server, site):
    server.act(
        "blobs challenge -unrated -forfeittime=3 -totaltime=30 -win_own -num_dice=9 alice anyone"
    )
    terms = "9 dice, win by: your colour inside white, 3 days a move, 30 days in all, unrated"
    assert f"You move second. {terms}" in site.get("/").words(".challenges")
    assert terms in site.get("/boards/1").words(".news")


def test_recent_boards_go_by_their_last_move(server, site):
    server.send("multiple", "blobs challenge alice bob\n" * 3)
    server.skip(hours=1)
    server.play("a1", board=1)
    assert site.get("/").values(".cards a", "href") == ["/boards/1", "/boards/3", "/boards/2"]


def test_a_players_running_boards_come_before_their_history(server, site):
    server.send("multiple", "blobs challenge alice bob\n" * 2)
    server.play(FIGURE, board=2)
    page = site.get("/players/alice")
    assert page.values("main li a", "href") == ["/boards/1", "/boards/2"]
    assert page.words(".history") == "bob Blobs board 2, 1 Mar 2030 Lost 1338 (-162)"


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("", "a_b alice bob"),
        ("b", "bob a_b"),
        ("+ALI\u200b+", "alice"),
        ("_", "a_b"),
        ("%25", ""),
        ("%00'", ""),
    ],
)
def test_players_are_found_by_a_part_of_their_userid(server, site, typed, found):
    server.sign_up("a_b")
    page = site.get(f"/players?q={quote(typed, safe='+%')}")
    assert [name.text() for name in page.tree.css(".rows b")] == found.split()


def test_players_ratings_and_tournaments_are_paged(server, site, monkeypatch):
    for module in (lobby, tournaments):
        monkeypatch.setattr(module, "LONG_PAGE", 1)
    server.act("gobblet challenge -size=4 alice bob")
    server.play("L1 L2")
    server.move("alice", "resign")
    for name in ("spring", "summer"):
        server.act(f"blobs tournament create {name} alice secret")
    for path, first, second in (
        ("/players", "alice", "bob"),
        ("/games/gobblet/ratings", "1bob", "2alice"),
        ("/tournaments", "summer", "spring"),
    ):
        page = site.get(path)
        following = site.get(path + page.values("[rel=next]", "href")[0].partition("#")[0])
        assert first in page.words() and second not in page.words()
        assert second in following.words() and not following.tree.css("[rel=next]")
    assert "/tournaments/spring" in site.get("/").values("a", "href")
