"""Watching, withdrawing and sharing, on a board's page."""

import pytest
from playwright.sync_api import expect

from tests.web.browsing import PHONE, button


@pytest.mark.slow
def test_a_watched_board_is_listed_and_mailed_until_it_is_unwatched(server, site, blobs, alice):
    server.sign_up("carol")
    carol = site.signed_in("carol")
    assert carol.submit("/boards/1", "#action form").headers["Location"] == "/boards/1"
    assert carol.get("/boards/1").words("#watch") == "Stop watching"
    assert carol.get("/me").values("#watched a", "href") == ["/boards/1"]
    assert "carol@example.com" in [mail.to for mail in server.play("a1")]
    carol.submit("/boards/1", "#action form")
    assert "carol@example.com" not in [mail.to for mail in server.play("d3")]
    assert not carol.get("/me").tree.css("#watched")
    assert not alice.get("/boards/1").tree.css("#watch")


def test_an_open_challenge_is_withdrawn_on_its_page(server, alice):
    server.act("blobs challenge alice anyone")
    assert alice.get("/challenge").values(".challenges .button", "href") == ["/boards/1#choices"]
    page = alice.get("/boards/1")
    assert page.words(".asking") == "Withdraw Yes, withdraw this challenge"
    alice.play("/boards/1", *page.values("#resign", "value"))
    assert server.board()["status"] == "cancelled"


def test_a_play_link_shares_the_public_page_of_the_move_shown(server, site, link):
    assert site.get(link).values("#share", "href") == ["/boards/1"]
    server.play("a1 d3")
    assert site.get(link).values("#share", "href") == ["/boards/1?move=2"]
    assert site.get(f"{link}?move=1").values("#share", "href") == ["/boards/1?move=1"]


def test_a_watcher_shares_a_move_by_the_clipboard_or_the_share_sheet(
    server, site, blobs, open_page
):
    server.sign_up("carol")
    server.play("a1")
    carol, public = site.signed_in("carol"), site.url("/boards/1?move=1")
    page = open_page(
        "/boards/1", by=carol, permissions=["clipboard-read", "clipboard-write"], **PHONE
    )
    button(page, "Watch this board").tap()
    expect(button(page, "Stop watching")).to_be_visible()
    page.get_by_text("Share this move").tap()
    expect(page.locator("#share")).to_have_text("Link copied")
    assert page.evaluate("navigator.clipboard.readText()") == public
    page.evaluate("() => { navigator.share = async ({ url }) => (window.shared = url); }")
    page.locator("#share").press("Enter")
    assert page.evaluate("window.shared") == public
