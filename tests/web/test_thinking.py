"""The board to think on, as a client without JavaScript meets it."""

from urllib.parse import urlencode

import pytest

from tests.web.pages import play_link
from turnpost.games import dice

THINK = "/boards/1/think"


def try_out(client, moves, path=THINK):
    """The address that the page's form leads to, with these moves in turn."""
    for move in moves.split():
        form = client.get(path).tree.css_first("#move-form")
        hidden = [(n.attributes["name"], n.attributes["value"]) for n in form.css("[type=hidden]")]
        answer = client.get(f"{form.attributes['action']}?{urlencode([*hidden, ('move', move)])}")
        assert answer.status == 303, answer.words(".refusal")
        path = answer.headers["Location"]
    return path


def follow(client, path, link):
    return client.get(path).values(link, "href")[0]


def line_at(client, path):
    return [link.text() for link in client.get(path).tree.css(".tried-moves a")]


def saved(client):
    return [" ".join(n.text().split()) for n in client.get(THINK).tree.css("#queued li a")]


@pytest.fixture
def chess(server):
    """alice's play link, after 1. e4."""
    link = play_link(server.act("chess challenge alice bob").to("alice"))
    server.play("e4")
    return link


@pytest.mark.slow
def test_a_line_is_saved_by_a_play_link_and_plays_itself_unseen(server, site, bob, chess):
    path = try_out(site, "e5 Nf3 Nc6", f"{chess}/think")
    assert "if 1... e5 then 2. Nf3. The line ends with no answer" in site.get(path).words("#saving")
    assert site.submit(path, "#saving").headers["Location"] == path
    assert "Saved:" in site.get(path).words("#line > .note")
    assert not server.new_mail().subjects
    assert "2. Nf3" not in bob.get(THINK).text + site.get(THINK).text
    server.move("bob", "e5")
    assert server.board()["moves"] == ["e4", "e5", "Nf3"]
    assert line_at(site, path) == ["2... Nc6"]


def test_on_ones_own_turn_only_the_button_that_says_so_plays(server, bob, chess):
    path = try_out(bob, "e5 Nf3 Nc6")
    page = bob.get(path)
    assert page.words("#play") == "Yes, play 1... e5 for real"
    assert bob.submit(path, "#saving").status == 422
    assert server.board()["moves"] == ["e4"]
    form = {name: page.values(f"#saving [name={name}]", "value")[0] for name in ("key", "once")}
    for _ in range(2):
        answer = bob.post(path, play="yes", revision=page.revision, **form)
        assert answer.headers["Location"] == "/boards/1"
    assert server.board()["moves"] == ["e4", "e5"]
    assert saved(bob) == ["if 2. Nf3 then 2... Nc6"]


@pytest.mark.slow
def test_a_saved_line_is_stepped_through_replaced_and_removed(server, alice, chess):
    server.act("chess queue 1 alice secret if e5 then Nf3 if Nc6 then Bb5")
    path = follow(alice, follow(alice, THINK, "#line-1"), "#forward")
    assert alice.get(path).words("#moment") == "After 2. Nf3: Black to move"
    assert len(line_at(alice, try_out(alice, "Nc6", path))) == 4
    path = try_out(alice, "f4", follow(alice, path, "#back"))
    assert "It replaces saved line 1." in alice.get(path).words("#saving")
    alice.submit(path, "#saving")
    assert saved(alice) == ["if 1... e5 then 2. f4"]
    alice.submit(path, "#queued", unqueue="1")
    assert saved(alice) == []


@pytest.mark.slow
def test_the_real_board_moves_on_or_back_under_a_line(server, site, chess):
    path = try_out(site, "e5 Nf3", f"{chess}/think")
    old = site.get(path).revision
    server.play("c5")
    answer = site.post(path, revision=old, play="yes")
    assert answer.status == 409 and "has gone another way" in answer.words("#line")
    assert site.post(path, revision=server.site().get(chess).revision, play="yes").status == 422
    server.move("alice", "undo")
    server.move("bob", "accept")
    server.play("d4")
    assert "taken back" in site.get(f"{path}&move=Nc6").words(".refusal")
    assert server.board()["moves"] == ["d4"]


@pytest.mark.slow
def test_after_a_swap_the_line_starts_with_the_other_players_move(server, alice):
    server.act("hex challenge -size=5 alice bob")
    server.play("c3")
    path = try_out(alice, "b2 d4")
    page = alice.get(path)
    server.move("bob", "swap")
    assert (
        alice.post(path, revision=page.revision, key=page.values("[name=key]", "value")[0]).status
        == 409
    )
    assert alice.get(path).words("#play") == "Yes, play b2 for real"


def test_a_finished_board_is_thought_about_from_any_of_its_moves(server, site, chess):
    server.play("f6 d4 g5 Qh5")
    assert site.get(f"{chess}/think?at=3").headers["Location"].startswith(THINK)
    assert "White wins" in site.get(THINK).words("#moment")
    path = try_out(site, "e6", f"{THINK}?at=3")
    assert line_at(site, path) == ["2... e6"] and not site.get(path).tree.css("#saving")


def test_the_board_keeps_its_side_whoever_moves_until_it_is_flipped(alice, chess):
    for path, side in ((THINK, "White"), (follow(alice, THINK, "#flip"), "Black")):
        page = alice.get(path)
        assert f"from {side}'s side" in page.values("#picture svg", "aria-label")[0]
        assert "e5" in page.values("[data-after=e7] [data-move]", "data-move")


@pytest.mark.slow
def test_rolls_are_chosen_and_never_saved(server, alice, monkeypatch):
    monkeypatch.setattr(dice, "new_seed", lambda imported_rolls=0: "109b" * 16)  # It starts 6-4.
    server.act("backgammon challenge alice bob")
    path = try_out(alice, "24/14")
    assert len(alice.get(path).values("option", "value")) == 21
    page = alice.get(path)
    assert page.words("#moment b") == "Black to roll" and "for Black" in page.words("#prompt")
    assert page.words("option").startswith("1-1")
    path = try_out(alice, "roll:31", path)
    page = alice.get(path)
    assert page.values("#picture svg", "data-prompt") == ["Black rolled 3-1. Choose a checker."]
    assert page.values('[data-pick="8"]', "aria-label") == ["Point 17: 3 Black"]
    assert "past a roll of dice" in page.words("#saving")
    assert alice.get(f"{path}&draft=8/5").values("[data-move='8/5 6/5']", "aria-label") == [
        "To point 20: 1 Black"
    ]
    alice.submit(try_out(alice, "8/5,6/5", path), "#saving", play="yes")
    assert len(server.board()["moves"]) == 3 and saved(alice) == []


@pytest.mark.slow
def test_a_line_that_autoroll_passes_over_is_said_to_be_dropped(server, alice, monkeypatch):
    monkeypatch.setattr(dice, "new_seed", lambda imported_rolls=0: "109b" * 16)
    server.act("backgammon challenge -points=5 alice bob")
    server.move("bob", "autoroll")
    alice.submit(try_out(alice, "24/14 double take"), "#saving", play="yes")
    assert "What you had queued is dropped" in alice.get("/boards/1").words(".news")


@pytest.mark.slow
def test_a_run_is_played_whole_and_one_of_the_opponents_is_expected(server, alice):
    server.act("kalah challenge alice bob")
    alice.submit(try_out(alice, "3 6 2 1 1"), "#saving", play="yes")
    assert server.board()["moves"] == ["3", "6"]
    assert saved(alice) == ["if 2, 1 then 1"]


@pytest.mark.slow
def test_a_plugin_for_three_with_no_picture(server, install_game, alice):
    install_game("tests.pot:OpenPot", "pot")
    server.sign_up("carol")
    server.act("pot challenge alice bob carol")
    server.play("low")
    path = try_out(alice, "high low high")
    assert alice.get(path).words("#picture pre")
    alice.submit(path, "#saving")
    server.play("high low")
    assert server.board()["moves"][3:] == ["low", "high", "low", "high"]


def test_bad_input_is_told_its_cause(server, alice, chess):
    answer = alice.get(f"{THINK}?move=Ke2")
    assert answer.status == 422 and answer.values("#move", "value") == ["Ke2"]
    assert alice.get(f"{THINK}?draft=zz").status == 422
    assert "not legal" in alice.get(f"{THINK}?m=e5&m=e5").words(".refusal")
    assert "can have 100 moves" in alice.get(f"{THINK}?{'m=e5&' * 101}").words()
    server.act("liarsdice challenge alice bob")
    assert "has secrets" in alice.get("/boards/2/think").words()


def test_a_line_is_not_passed_on_to_the_way_in(server, site):
    server.act("chess challenge alice bob")

    page = site.post(try_out(site, "e4 e5"), revision="1.1")

    assert page.values("main [name=next]", "value") == [THINK]
