from playwright.sync_api import expect

from tests.web.browsing import PHONE, button, says
from tests.web.pages import play_link

WALLS = "c1 d1 c2 d2 c3 d3 c4 d4 c5 d5 c6 d6 c7 d7 f4 a3 pass pass"


def test_on_a_large_board_the_first_tap_zooms_and_the_second_chooses(server, open_page):
    page = open_page(play_link(server.send("go challenge alice bob").to("alice")), **PHONE)
    point = button(page, "q16")
    small = point.bounding_box()
    middle = small["x"] + small["width"] / 2, small["y"] + small["height"] / 2
    assert small["width"] < 24

    page.touchscreen.tap(*middle)
    assert point.bounding_box()["width"] > 44
    expect(page.locator("#prompt")).to_contain_text("This is q16")
    whole = page.locator("#picture > svg").bounding_box()
    button(page, "Back").tap()
    assert point.bounding_box() == small
    for _ in range(2):
        page.touchscreen.tap(*middle)
    expect(page.locator("#prompt")).to_contain_text("Preview of q16")
    assert page.locator(".preview svg").bounding_box()["height"] == whole["height"]
    button(page, "Confirm").tap()

    says(page, "Waiting for bob")
    assert server.board()["moves"] == ["q16"]


def test_a_move_of_three_steps_is_three_taps(server, open_page):
    page = open_page(play_link(server.send("amazons challenge alice bob").to("alice")), **PHONE)
    button(page, "White amazon on d1").tap()
    button(page, "d7").tap()
    expect(page.locator("#prompt")).to_have_text("Choose where the arrow lands.")
    for name in ("d1", "Confirm"):
        button(page, name).tap()

    says(page, "Waiting for bob")
    assert server.board()["moves"] == ["d1-d7/d1"]


def test_a_tap_revives_a_group_that_the_computer_took_for_dead(server, open_page):
    link = play_link(server.send("go challenge -size=7 alice bob").to("alice"))
    server.play(WALLS)
    page = open_page(link, **PHONE)
    button(page, "Black stone on f4").tap()
    expect(page.locator("#picture svg")).to_contain_text("alice 22, bob 14.5")
    for name in ("Done", "Confirm"):
        button(page, name).tap()

    says(page, "Waiting for bob")
    assert server.board()["moves"][-1] == "dead:a3"
