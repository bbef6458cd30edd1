"""Hints on a board's page."""

import pytest
from playwright.sync_api import expect

from tests.web.browsing import PHONE, button, check_page
from tests.web.pages import play_link
from turnpost.server.club.computer.process import Problem

HINT = "form:has(#hint:not([disabled]))"


@pytest.fixture
def link(server):
    """alice's play link for an unrated board, on which she can win at once."""
    server.act("fourinarow challenge -unrated alice bob")
    return play_link(server.play("a b a b a b").to("alice"))


@pytest.mark.slow
def test_only_the_asker_sees_it_until_she_moves_and_her_opponent_is_told(
    server, site, link, alice, bob
):
    public = site.get("/boards/1")
    assert not public.tree.css(HINT) and not bob.get("/boards/1").tree.css(HINT)
    assert [site.post(f"{link}/hint").status for _click in range(2)] == [303, 303]
    assert "looking for a hint" in site.get(link).words(".hint")
    assert site.get("/boards/1").values("main", "data-wait") == public.values("main", "data-wait")

    told = server.new_mail().only
    assert told.to == "bob@example.com" and "alice, has asked the computer for a hint" in told.words
    assert alice.get("/boards/1").words(".hint") == "Hint: play 1. It wins at once."
    assert not any(each.get("/boards/1").tree.css(".hint") for each in (bob, site))
    server.play("c d")
    assert not site.get(link).tree.css(".hint") and site.get(link).tree.css(HINT)


def test_a_rated_board_has_no_button_and_refuses(site, blobs):
    link = play_link(blobs.to("alice"))
    assert not site.get(link).tree.css(HINT)
    assert "Hints are only for" in site.post(f"{link}/hint").words(".refusal")


@pytest.mark.slow
def test_the_page_says_so_if_the_computer_fails(server, alice, link, monkeypatch):
    monkeypatch.setattr(Problem, "best", lambda *_: 1 / 0)
    alice.submit("/boards/1", HINT)
    server.new_mail()
    server.wait(minutes=1)
    assert "could not work out a hint" in alice.get("/boards/1").words(".hint")


def test_it_appears_without_a_reload(link, open_page):
    page = open_page(link, **PHONE)
    page.evaluate("window.isFirstLoad = true")
    button(page, "Hint (your opponent is told)").tap()
    expect(page.locator(".hint")).to_have_text("Hint: play 1. It wins at once.")
    for part in ("#picture", ".hint"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    expect(page.locator("#announcer")).to_contain_text("Hint: play 1.")
    assert page.evaluate("window.isFirstLoad")
    check_page(page)
