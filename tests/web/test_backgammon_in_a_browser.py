"""Backgammon in Chromium, on a phone: a turn is tapped out one die at a time."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.browsing import PHONE, button, says
from tests.web.pages import play_link
from turnpost import games
from turnpost.games import dice

GAME = games.find("backgammon")


@pytest.fixture(autouse=True)
def fixed_dice(monkeypatch):
    """White opens with 6-4, and the game is short."""
    monkeypatch.setattr(dice, "new_seed", lambda imported_rolls=0: "109b" * 16)


def tidiest(server, *options):
    """The computer's play when it has no time, which is always the same."""
    return GAME.analyse(GAME.replay(options, server.board()["moves"]), 0)[0].move


def spots(page, step):
    """What to pick for this step, and where to put it."""
    source, target = step.split("/")
    name = "Bear off" if target == "off" else re.compile(f"To point {target}:")
    pick = page.locator(f'#picture > svg [data-pick="{25 if source == "bar" else source}"]')
    return pick, page.get_by_role("button", name=name)


def tap(page, spot):
    spot.tap()


def press(page, spot):
    for _ in range(15):
        if spot.evaluate("spot => spot === document.activeElement"):
            return page.keyboard.press("Enter")
        page.keyboard.press("ArrowRight")
    raise AssertionError("The arrow keys do not reach it")


def step_by(choose, page, step):
    for spot in spots(page, step):
        choose(page, spot)
    page.locator("#picture:not([aria-busy])").wait_for()


def test_a_whole_game_by_taps_and_keys_against_a_player_who_answers_by_mail(server, open_page):
    page = open_page(play_link(server.send("backgammon challenge alice bob").to("alice")), **PHONE)
    made = []
    while (board := server.board())["status"] == "active":
        move, count = tidiest(server), len(board["moves"])
        if board["turn"] == "bob":
            server.move("bob", move)
            continue
        expect(page.locator(".steps")).to_contain_text(f"{count} of {count}")
        choose = press if len(made) % 4 == 1 else tap
        if choose is press:
            page.locator('#picture [tabindex="0"]').focus()
        for step in move.split(","):
            step_by(choose, page, step)
        choose(page, button(page, "Confirm"))
        page.locator(f"#move-{count + 1}").wait_for(state="attached")
        assert server.board()["moves"][count] == move
        made.append(move)
    says(page, re.compile("won"))
    assert all(any(word in move for move in made) for word in ("bar", "off"))


def test_back_takes_a_turn_apart_step_by_step(server, open_page):
    page = open_page(play_link(server.send("backgammon challenge alice bob").to("alice")), **PHONE)
    step_by(tap, page, "13/7")
    expect(button(page, "Point 7: 1 White")).to_be_visible()
    step_by(tap, page, "13/9")
    expect(page.locator("#prompt")).to_contain_text("Preview of 64: 13/9 13/7")

    for prompt in (
        "Choose where it goes",
        "So far: 13/7",
        "Choose where it goes",
        "You rolled 6-4",
    ):
        button(page, "Back").tap()
        expect(page.locator("#prompt")).to_contain_text(prompt)

    expect(button(page, "Point 13: 5 White")).to_be_visible()
    assert server.board()["moves"] == ["roll:64"]


def test_the_buttons_of_the_cube(server, open_page):
    mails = server.send("backgammon challenge -points=5 alice bob")
    server.play("24/14 double")
    page = open_page(play_link(mails.to("alice")), **PHONE)
    for call in ("Take", "Roll"):
        assert button(page, call).bounding_box()["height"] >= 44
        button(page, call).tap()
        if call == "Take":  # A roll needs no Confirm.
            button(page, "Confirm").tap()
            says(page, "Waiting for bob")
            server.play(tidiest(server, "-points=5"))
    expect(page.locator("#prompt")).to_contain_text("You rolled")
    moves = server.board()["moves"]
    assert (moves[3], moves[6]) == ("take", "roll")


def test_one_tap_plays_both_dice_and_a_tapped_step_can_be_finished_by_typing(server, open_page):
    page = open_page(play_link(server.send("backgammon challenge alice bob").to("alice")), **PHONE)
    step_by(tap, page, "24/14")
    expect(page.locator("#prompt")).to_contain_text("Preview of 64: 24/20 20/14")
    button(page, "Back").tap()
    button(page, "Back").tap()

    step_by(tap, page, "13/7")
    expect(page.locator("#move")).to_have_value("13/7 ")
    page.locator("#move").press("End")
    page.keyboard.type("13/9\n")

    says(page, "Waiting for bob")
    assert server.board()["moves"][1] == "13/9,13/7"
