import re

from playwright.sync_api import expect

from tests.web.browsing import PHONE, button, says
from tests.web.pages import play_link


def spot(page, label):
    """The piece, square or choice whose label starts so."""
    return page.locator("#picture").get_by_role("button", name=re.compile(f"^{label}"))


def by_taps(page, labels):
    for label in labels:
        spot(page, label).tap()
    button(page, "Confirm").tap()


def by_keys(page, labels):
    for label in labels:
        wanted = spot(page, label)
        wanted.wait_for()
        for _ in range(30):
            if page.evaluate("document.activeElement.ariaLabel ?? ''").startswith(label):
                break
            page.keyboard.press("ArrowRight")
        expect(wanted).to_be_focused()
        page.keyboard.press("Enter")
    expect(button(page, "Confirm")).to_be_focused()
    page.keyboard.press("Enter")


#: Each move, and what is chosen to make it.
GAME = [
    ("e4", "White pawn on e2", "e4"),
    ("d5", "Black pawn on d7", "d5"),
    ("e5", "White pawn on e4", "e5"),
    ("f5", "Black pawn on f7", "f5"),
    ("exf6", "White pawn on e5", "f6, taking a pawn en passant"),
    ("Nc6", "Black knight on b8", "c6"),
    ("fxg7", "White pawn on f6", "Black pawn on g7"),
    ("d4", "Black pawn on d5", "d4"),
    ("gxh8=Q", "White pawn on g7", "Black rook on h8, taking a rook, to be promoted", "Queen"),
    ("d3", "Black pawn on d4", "d3"),
    ("Nf3", "White knight on g1", "f3"),
    ("dxc2", "Black pawn on d3", "White pawn on c2"),
    ("Bc4", "White bishop on f1", "c4"),
    ("cxb1=N", "Black pawn on c2", "White knight on b1", "Knight"),
    ("O-O", "White king on e1", "g1, castling"),
    ("a6", "Black pawn on a7", "a6"),
    ("Ng5", "White knight on f3", "g5"),
    ("Bd7", "Black bishop on c8", "d7"),
    ("Bf7", "White bishop on c4", "f7"),
]


def test_a_whole_game_on_phones_with_white_by_taps_and_black_by_keys(server, open_page):
    pages = [open_page(play_link(server.send("chess challenge alice bob").to("alice")), **PHONE)]
    for count, (move, *labels) in enumerate(GAME):
        if count == 1:
            pages.append(open_page(play_link(server.new_mail().to("bob")), **PHONE))
            pages[1].locator('[data-pick][tabindex="0"]').focus()  # The page keeps it on the board.
        page = pages[count % 2]
        says(page, "Your move")
        (by_keys if count % 2 else by_taps)(page, labels)
        number = f"{count // 2 + 1}{'...' if count % 2 else '.'}"
        expect(page.locator(".news")).to_contain_text(f"You played {number} {move}")
    says(pages[1], "alice won")
    assert server.board()["moves"] == [move for move, *_ in GAME]
    for page, side in zip(pages, ("White", "Black"), strict=True):
        picture = page.locator("#picture svg").first
        expect(picture).to_have_attribute("aria-label", re.compile(f"from {side}'s side"))


def test_a_promotion_has_large_choices_and_can_be_left(server, open_page):
    link = play_link(server.send("chess challenge alice bob").to("alice"))
    server.play("a4 b5 axb5 Bb7 b6 Nf6 bxa7 e6")
    page = open_page(link, **PHONE)
    spot(page, "White pawn on a7").tap()
    spot(page, "Black knight on b8").tap()
    expect(spot(page, "(Queen|Rook|Bishop|Knight)$")).to_have_count(4)
    assert spot(page, "Rook").bounding_box()["width"] > 60
    button(page, "Back").tap()
    expect(spot(page, "(Queen|Rook|Bishop|Knight)$")).to_have_count(0)
    by_taps(page, ["White knight on g1", "f3"])
    says(page, "Waiting for bob")
    assert server.board()["moves"][8:] == ["Nf3"]
