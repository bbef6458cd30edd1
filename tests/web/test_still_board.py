"""On a phone, the board and its form stay where they are, whatever happens."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.browsing import PHONE, button, says

#: Where the picture is and how large it is drawn, and whether all of it can be seen.
PLACE = """() => {
  const picture = document.querySelector("#picture svg"); // A preview comes first.
  const { left, top, right, bottom } = picture.getBoundingClientRect();
  const isSeen = (y) => picture.contains(document.elementFromPoint((left + right) / 2, y));
  const scale = picture.getScreenCTM().a.toFixed(2);
  return [left, top, scale, scrollY, isSeen(top + 2) && isSeen(bottom - 2)];
}"""


@pytest.mark.parametrize(
    ("game", "before", "taps", "answer"),
    [
        ("go -swap", "d4", ['[data-move="pass"]'], "e5"),
        ("gobblet", "L1", ["[data-pick]", "[data-move]:visible"], "L9"),
        ("liarsdice", "1x2", ["[data-pick]", "[data-move]:visible"], "liar"),
    ],
)
def test_the_board_stays_whole_and_still(
    server, bob, open_page, console, game, before, taps, answer
):
    name, _, options = game.partition(" ")
    server.act(f"{name} challenge {options} alice bob")
    page = open_page("/boards/1", by=bob, **PHONE)
    place = page.evaluate(PLACE)
    assert place[-1]

    def shows(selector, words=""):
        expect(page.locator(selector, has_text=words)).to_be_in_viewport()
        assert page.evaluate(PLACE) == place, selector

    server.move("alice", before)
    shows("#confirm")
    form = page.locator("#move").bounding_box()["y"]
    page.locator("#move").fill("nonsense")
    button(page, "Play").tap()
    shows("#notices .refusal")
    for spot in taps:
        page.locator(spot).first.tap()
    shows("#prompt", "Not played yet")
    page.route("**/boards/1", lambda route: route.abort())
    button(page, "Confirm").tap()
    shows("#offline")
    assert page.locator("#move").bounding_box()["y"] == form
    page.unroute_all()
    button(page, "Confirm").press("Enter")
    shows(".headline", "Waiting for alice")
    server.move("alice", "propose", body="Shall we?")
    shows(".offer", "proposes a draw")
    server.move("alice", answer)
    told = re.compile(f"alice (played|called) {answer}")
    expect(page.locator(".news")).to_contain_text(told)
    assert page.evaluate(PLACE) == place
    assert all("422" in line or "ERR_FAILED" in line for line in console)
    console.clear()


def test_a_swap_asks_first(server, bob, open_page):
    server.act("go challenge -swap alice bob")
    server.play("d4")
    page = open_page("/boards/1", by=bob, **PHONE)
    page.get_by_text("Swap sides").tap()
    expect(button(page, "Yes, play Black")).to_be_in_viewport(ratio=0.95)
    assert server.board()["players"] == ["alice", "bob"]
    button(page, "Yes, play Black").tap()
    says(page, "Waiting for alice")
