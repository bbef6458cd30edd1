"""A game's ladder on the web."""

from playwright.sync_api import expect

from tests.club.climbing import join, rungs
from tests.web.browsing import PHONE, button, check_page, link, says

LADDER = "/games/blobs/ladder"


def test_each_button_sent_twice_does_its_deed_once(server, site, bob):
    def twice(**form):
        return {bob.post(LADDER, key=key, **form).headers["Location"] for _ in range(2)}

    key = bob.get("/me").values("[name=key]", "value")[0]
    join(server, "alice")
    assert twice(act="join") == {LADDER} and rungs(server) == "alice bob"
    assert not site.get(LADDER).tree.css("main form")
    assert twice(act="challenge", opponent="alice") == {"/boards/1"}
    assert "resign any board" in bob.post(LADDER, key=key, act="leave").words()
    assert server.board()["status"] == "active"
    assert twice(act="leave", confirmed="yes") == {LADDER} and rungs(server) == "alice"
    refused = bob.post(LADDER, key=key, act="challenge", opponent="alice")
    assert refused.status == 422 and "Join it first" in refused.words(".refusal")


def test_a_player_joins_challenges_and_leaves(server, bob, open_page):
    join(server, "alice")
    page = open_page("/games/blobs", by=bob, **PHONE)
    link(page, "Ladder").tap()
    button(page, "Join").tap()
    expect(page.locator("tr[aria-current]")).to_contain_text("bob")
    check_page(page, 360)
    button(page, "Challenge alice").tap()
    says(page, "Your move")
    link(page, "the Blobs ladder").tap()
    expect(link(page, "board 1")).to_be_visible()
    check_page(page, 1280)
    link(page, "My boards").tap()
    page.get_by_text("Rung 2 of 2").tap()
    button(page, "Leave").tap()
    button(page, "Yes, I am sure").tap()
    expect(button(page, "Join")).to_be_visible()
