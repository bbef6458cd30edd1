"""The games that a club shows and offers."""

import pytest

from turnpost import games
from turnpost.games import drawing, registry
from turnpost.server.config.settings import SetupError


@pytest.mark.slow
def test_the_catalogue_has_every_game_by_family_and_the_front_page_a_few(site):
    page, front = site.get("/games"), site.get("/")

    links = page.values(".games a", "href")
    assert sorted(links) == [f"/games/{game.name}" for game in games.installed()]
    assert [node.text() for node in page.tree.css("h2")][:2] == ["Tiles", "In a row"]
    assert set(page.values(".games img", "loading")) == {"lazy"} and "<svg" not in page.text
    few = front.values(".games a", "href")
    assert len(few) == 4 and few[:2] == ["/games/blobs", "/games/gobblet"]
    thumbnail = site.get(page.values(".games img", "src")[0])
    assert thumbnail.text.startswith("<svg") and "max-age" in thumbnail.headers["Cache-Control"]


@pytest.mark.slow
def test_each_built_in_game_has_a_family_and_a_light_thumbnail():
    for game in games.installed():
        assert game.family != games.Game.family and game.showcase, game.name
        assert len(drawing.showcase_svg(game)) < 60_000, game.name


def test_mail_names_the_leading_games_and_says_which_others_there_are(server):
    welcome = server.act("signup carol secret", by="carol").only.text
    assert [line.split()[1] for line in welcome.splitlines() if "challenge" in line] == [
        "blobs",
        "gobblet",
    ]
    assert "not a game here. The games are: blobs, gobblet, " in server.refusal("twixt help").words
    assert "The games are: blobs, gobblet, " in server.refusal("help twixt").words
    assert "no command" in server.send("please help").only.subject
    assert "rules of Liar's Dice" in server.send("help Liar's Dice").only.subject


def test_a_game_that_is_no_longer_offered_plays_out_but_does_not_start(server, blobs, alice):
    registry.offer(["gobblers", "backgammon"])

    assert alice.get("/games").values(".games a", "href") == ["/games/gobblet", "/games/backgammon"]
    assert "gobblet challenge" in server.act("help").only.text
    assert "blobs" not in server.act("list").only.text
    assert "does not offer" in alice.get("/games/blobs").words()
    server.play("a1 d3")
    server.act("blobs resign 1 alice secret")
    assert "bob won" in server.site().get("/boards/1").words("body")
    for line in (
        "challenge alice bob",
        "rematch 1 alice secret",
        "invite alice secret carol@example.org",
        "tournament create cup alice secret",
    ):
        assert "does not offer new games of Blobs" in server.why_not(f"blobs {line}")


def test_the_setting_names_installed_games(start_server):
    with pytest.raises(SetupError, match=r"twixt is not installed\. The games are: blobs"):
        start_server(games=["blobs", "twixt"])

    start_server(games="Gobblet")
    assert [game.name for game in registry.offered()] == ["gobblet"]
