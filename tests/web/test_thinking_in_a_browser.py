"""Dragging, and the board to think on."""

from playwright.sync_api import expect

from tests.web.browsing import PHONE, button, check_page, link
from tests.web.pages import play_link


def middle_of(page, square):
    """Of a square of a chess board that has White at the bottom, wherever its king stands."""
    king = page.locator('[data-pick][aria-label*=" king on"]')
    box, own = king.bounding_box(), king.get_attribute("data-pick")
    size = king.evaluate("king => 100 * king.getScreenCTM().a")
    right, up = (ord(square[at]) - ord(own[at]) for at in (0, 1))
    return box["x"] + box["width"] / 2 + size * right, box["y"] + box["height"] / 2 - size * up


def by_mouse(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=2)
    page.mouse.up()


def by_finger(page, start, end):
    tools = page.context.new_cdp_session(page)
    halfway = [(a + b) / 2 for a, b in zip(start, end, strict=True)]
    for kind, (x, y) in (("touchStart", start), ("touchMove", halfway), ("touchMove", end)):
        tools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    tools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def drag(how, page, source, target):
    how(page, middle_of(page, source), middle_of(page, target))


def test_a_line_is_dragged_out_on_a_phone_and_a_king_onto_its_rook_by_mouse(
    server, open_page, console
):
    path = play_link(server.send("chess challenge alice bob").to("alice"))
    server.play("e4 e5 Nf3 Nc6 Bc4")
    page = open_page(f"{path}/think", **PHONE)
    moment = page.locator("#moment")
    drag(by_finger, page, "f8", "c5")
    expect(moment).to_contain_text("After 3... Bc5")
    button(page, "White king on e1").tap()
    button(page, "White rook on h1, castling").tap()
    expect(moment).to_contain_text("After 4. O-O")
    assert page.evaluate("scrollY") == 0
    page.go_back()
    expect(moment).to_contain_text("After 3... Bc5")
    drag(by_finger, page, "c2", "c3")
    expect(moment).to_contain_text("After 4. c3")
    drag(by_finger, page, "a4", "a8")  # From an empty square, a swipe scrolls.
    page.wait_for_function("() => scrollY > 0")
    page.reload()
    page.evaluate("document.querySelector('#saving').revision.value = 'stale'")
    button(page, "Save this line").click()
    expect(page.get_by_role("alert")).to_be_in_viewport(ratio=0.99)
    assert "409" in console.pop()
    page.evaluate("scrollTo(0, 0); fetch = () => Promise.reject(); follow('back')")
    expect(page.locator("#offline")).to_be_in_viewport(ratio=0.99)
    button(page, "Save this line").click()
    expect(page.get_by_text("Saved:")).to_be_in_viewport(ratio=0.99)
    expect(page.locator("#queued")).to_contain_text("if 3... Bc5 then 4. c3")
    check_page(page)
    assert len(server.board()["moves"]) == 5

    server.play("Nf6")
    page = open_page(path)
    drag(by_mouse, page, "e1", "e3")  # Dropped where it cannot go, it stays picked.
    expect(button(page, "White king on e1")).to_have_attribute("aria-pressed", "true")
    drag(by_mouse, page, "e1", "h1")
    expect(page.locator("#prompt")).to_contain_text("Preview of 4. O-O")
    assert len(server.board()["moves"]) == 6
    link(page, "Think ahead").click()
    expect(page.locator("h1")).to_have_text("Only thinking")
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#moment")).to_contain_text("After 3. Bc4")
    check_page(page)
