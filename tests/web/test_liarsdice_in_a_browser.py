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

    shows(r"Red \(you\): 5 5. Blue: 2 dice.")
    expect(button(page, "Liar: challenge the bid")).to_have_count(0)
    tap("Bid on face 3", "Bid on face 5", "Bid two fives", "Confirm")
    bob_replies("three sixes")
    shows("Blue bid three sixes")
    tap("Liar: challenge the bid")
    expect(button(page, "Confirm")).to_be_enabled()
    assert "Blue had" not in page.content()
    tap("Confirm")
    shows("Blue had 2 6. That made one six, so Blue lost a die.")

    bob_replies("one two")
    shows("Blue bid one two")
    button(page, "Bid on face 2").focus()
    press("ArrowRight", "Enter", "ArrowRight", "Space")
    confirm_by_key()
    bob_replies("3x2")
    shows("Blue bid three twos")
    expect(page.locator("[data-pick]:focus")).to_have_count(1)
    press("ArrowLeft", "Enter")
    confirm_by_key()

    says(page, re.compile("won"))
    shows("so Blue is out")
    played = [move for move in server.board()["moves"] if not move.startswith("roll:")]
    assert played == "2x5 3x6 liar 1x2 2x3 3x2 liar".split()
    assert server.board()["winner"] == "alice"
