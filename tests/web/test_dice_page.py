"""The page on which a player's browser checks the dice."""

import re

import pytest
from playwright.sync_api import expect

from tests.rolling import SEED
from tests.web.browsing import PHONE, check_page
from turnpost import games
from turnpost.games import dice
from turnpost.server.store import Board

PAGE = "/boards/1/dice"


def play_on(server, turns, number=1):
    for _ in range(turns):
        board = server.board(number)
        position = games.find(board["game"]).replay(board["options"], board["moves"])
        server.play(str(position.moves()[0]), number)


def change(server, **values):
    with server.club.database.writing() as session:
        for name, value in values.items():
            setattr(session.get_one(Board, 1), name, value)


@pytest.mark.slow
def test_it_has_no_seed_and_no_roll_until_the_end(server, site, alice, load_dice):
    first = server.act("liarsdice challenge alice bob").to("alice")
    assert PAGE in site.get("/boards/1").values("a", "href") and PAGE not in first.text
    for page in (site.get(PAGE), alice.get(PAGE)):
        assert dice.sha256(SEED) in page.text
        assert SEED not in page.text and "roll:" not in page.text

    assert f"https://example.org{PAGE}" in server.move("alice", "resign").to("bob").text
    page = site.get(PAGE)
    assert page.words(".seed code") == SEED
    hands = [" ".join(move.removeprefix("roll:")) for move in server.board()["moves"]]
    assert [roll.text() for roll in page.tree.css("#rolls a")] == hands
    assert page.words("#verdict").startswith("Nothing has been checked")


def test_a_game_without_dice_has_no_such_page(site, blobs):
    assert site.get(PAGE).status == 404 and "Blobs has no dice" in site.get(PAGE).words()


def test_the_browser_passes_true_dice_and_fails_changed_ones(server, site, open_page, load_dice):
    first = server.act("backgammon challenge -rolloff alice bob").to("alice")
    play_on(server, 2)
    later = "ab" * 32 + "+4"  # As a restore would have it.
    change(server, seed=later, earlier_seeds=(SEED,))
    play_on(server, 2)
    server.act("backgammon move 1 alice secret resign")
    page = open_page(PAGE, **PHONE)
    verdict, comparison = page.locator("#verdict"), page.locator("#comparison")

    def paste(text, answer):
        page.get_by_label("The fingerprint in your first mail").fill(text)
        expect(comparison).to_contain_text(answer)

    expect(verdict).to_have_text(re.compile("Every roll follows .* 6 rolls"))
    second = dice.sha256(later)
    paste(first.text, "another has rolled too")
    paste(f"{first.text}\n> {second[:30].upper()}\r\n> \u200b{second[30:]}.", "It matches")
    paste(second[1:], "no whole fingerprint")
    paste(SEED, "the seed itself")
    paste(f"{first.text} {'0' * 64}", "The check fails")
    check_page(page)

    *moves, last = server.board()["moves"]
    change(server, moves=(*moves, "roll:21" if last != "roll:21" else "roll:31"))
    page.set_viewport_size({"width": 1280, "height": 800})
    page.reload()
    expect(verdict).to_contain_text("fails: 1 of 6 rolls differs")
    expect(page.locator("tr.wrong")).to_contain_text(f"{last[-2]}-{last[-1]} ✗")
    check_page(page)

    change(server, moves=(*moves, last), earlier_seeds=("cd" * 32,))
    page.reload()
    expect(verdict).to_contain_text("The check fails")
    paste(first.text + second, "The check fails")

    change(server, earlier_seeds=())  # As an import would have it.
    page.reload()
    expect(verdict).to_contain_text("4 rolls came before the seed")

    server.act("liarsdice challenge alice bob")
    server.play("1x2", 2)
    server.act("liarsdice move 2 alice secret undo")
    server.act("liarsdice move 2 bob secret accept", by="bob")
    server.play("1x3 liar", 2)
    server.act("liarsdice move 2 alice secret resign")
    page.goto(site.url("/boards/2/dice"))
    expect(verdict).to_have_text(re.compile("Every roll follows .* 4 rolls"))

    page.add_init_script("delete Crypto.prototype.subtle")  # As on plain HTTP.
    page.reload()
    expect(verdict).to_contain_text("only on a page that comes by HTTPS")
