"""Liar's Dice in Chromium."""

import re

from playwright.sync_api import expect

from tests.web.browsing import PHONE, button, says
from tests.web.pages import play_link
from turnpost.games import dice


def test_a_whole_game_on_a_phone_by_taps_and_by_keys(server, open_page, monkeypatch):
    monkeypatch.setattr(dice, "new_seed", lambda imported_rolls=0: "ab" * 32)
    mails = server.send("liarsdice challenge -dice=2 alice bob")
    page = open_page(play_link(mails.to("alice")), **PHONE)

    def shows(words):
        expect(page.locator("#picture > svg")).to_have_attribute("aria-label", re.compile(words))

    def tap(*names):
        for name in names:
            box = button(page, name).bounding_box()
            assert min(box["width"], box["height"]) >= 40
            button(page, name).tap()

    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    def confirm_by_key():
        expect(button(page, "Confirm")).to_be_focused()
        press("Enter")

    def bob_replies(text):
        says(page, "Waiting for bob")
        server.reply(server.new_mail().to("bob"), text)

    shows(r"alice \(you\): 5 5. bob: 2 dice.")
    expect(button(page, "Liar: challenge the bid")).to_have_count(0)
    tap("Bid on face 3", "Bid on face 5", "Bid two fives", "Confirm")
    bob_replies("three sixes")
    shows("bob bid three sixes")
    tap("Liar: challenge the bid")
    expect(button(page, "Confirm")).to_be_enabled()
    assert "bob had" not in page.content()
    tap("Confirm")
    shows("bob had 2 6. That made one six, so bob lost a die.")
    assert "so bob lost a die" in server.site().get("/players/bob").text

    bob_replies("one two")
    shows("bob bid one two")
    button(page, "Bid on face 2").focus()
    press("ArrowRight", "Enter", "ArrowRight", "Space")
    confirm_by_key()
    bob_replies("3x2")
    shows("bob bid three twos")
    expect(page.locator("[data-pick]:focus")).to_have_count(1)
    press("ArrowLeft", "Enter")
    confirm_by_key()

    says(page, re.compile("won"))
    shows("so bob is out")
    played = [move for move in server.board()["moves"] if not move.startswith("roll:")]
    assert played == "2x5 3x6 liar 1x2 2x3 3x2 liar".split()
    assert server.board()["winner"] == "alice"
