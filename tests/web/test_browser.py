import re

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.harness import FIGURE
from tests.web.pages import play_link

expect.set_options(timeout=30_000)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def says(page, headline):
    expect(page.locator(".headline")).to_have_text(headline)


def pick(page, move, how="click"):
    face, number = move[0], move[1:]
    getattr(button(page, f"Position {number}"), how)()
    getattr(button(page, f"Face {face} on position {number}"), how)()
    expect(page.locator("#prompt")).to_contain_text(f"Preview of {move}")


def tab_to_a_piece(page):
    for _ in range(10):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.dataset.pick"):
            return
    raise AssertionError("Tab does not reach the board")


def test_a_whole_game_of_blobs_by_clicks_against_a_player_who_answers_by_mail(
    server, link, open_page
):
    page, moves = open_page(link), FIGURE.split()
    page.evaluate("window.isFirstLoad = true")
    for mine, theirs in zip(moves[:-1:2], moves[1::2], strict=True):
        pick(page, mine)
        button(page, "Confirm").click()
        says(page, "Waiting for bob")
        server.reply(server.new_mail().to("bob"), theirs)
        says(page, "Your move")
        expect(page.locator(".news")).to_contain_text(f"bob played {theirs}")

    pick(page, moves[-1])
    expect(page.locator("#prompt")).to_contain_text("It would lose")
    expect(page.locator(".preview svg")).to_have_attribute("aria-label", re.compile("moves: 1"))
    assert server.board()["moves"] == moves[:-1]
    button(page, "Confirm").click()
    says(page, "bob won")
    assert server.board()["moves"] == moves
    assert page.evaluate("window.isFirstLoad")
    assert page.url.endswith("/boards/1")


def test_a_game_of_gobblet_by_keyboard_against_the_computer(server, open_page):
    page = open_page(play_link(server.send("gobblet challenge -size=4 alice computer").only))
    played = []
    while server.board()["status"] == "active":
        tab_to_a_piece(page)
        page.keyboard.press("Enter")
        page.keyboard.press("ArrowDown")
        played.append(page.locator("[data-move]:focus").get_attribute("data-move"))
        page.keyboard.press("Space")
        expect(button(page, "Confirm")).to_be_focused()
        page.keyboard.press("Enter")
        answered = page.locator(f"#move-{2 * len(played)}")
        expect(answered.or_(page.get_by_text("The game is over")).first).to_be_attached()
    says(page, re.compile("won|Drawn"))
    assert server.board()["moves"][::2] == played


def test_a_move_with_javascript_off(server, link, open_page):
    page = open_page(link, java_script_enabled=False)
    page.get_by_label("Type your move").fill("1 A")
    page.keyboard.press("Enter")
    says(page, "Waiting for bob")
    assert server.board()["moves"] == ["a1"]


def test_a_move_by_touch_on_a_phone_can_be_taken_back_until_it_is_confirmed(
    server, link, open_page
):
    page = open_page(link, width=360, has_touch=True, is_mobile=True)
    pick(page, "a1", "tap")
    button(page, "Back").tap()
    expect(page.locator("#move")).to_be_empty()
    expect(page.locator('[data-move="a1"] + .ghost')).to_be_visible()
    pick(page, "c1", "tap")
    button(page, "Confirm").tap()
    says(page, "Waiting for bob")
    assert server.board()["moves"] == ["c1"]


def test_a_double_click_sends_the_move_once(server, open_page):
    page = open_page(play_link(server.send("blobs challenge alice alice").only))
    pick(page, "a1")
    button(page, "Confirm").dblclick()
    expect(page.locator(".news")).to_contain_text("You played a1")
    expect(page.locator("main .refusal")).to_be_hidden()
    assert server.board()["moves"] == ["a1"]


def test_a_tab_that_missed_a_move_plays_nothing_and_says_why(
    server, site, link, open_page, console
):
    page = open_page("/")
    page.route("**/wait?*", lambda route: route.fulfill(body="same"))
    page.goto(site.url(link))
    pick(page, "b1")
    server.play("a1 d3")
    button(page, "Confirm").click()
    expect(page.get_by_role("alert")).to_contain_text("the board has changed")
    assert server.board()["moves"] == ["a1", "d3"]
    assert "409" in console.pop()


def test_chat_arrives_as_text_and_disturbs_neither_a_pick_nor_a_draft(
    server, blobs, link, open_page
):
    page = open_page(link)
    pick(page, "a1")
    page.get_by_label("Your message").fill("Good luck")
    server.reply(blobs.to("bob"), "<img src=x onerror=alert(1)>")
    expect(page.locator(".chat")).to_contain_text("<img src=x onerror=alert(1)>")
    expect(page.get_by_label("Your message")).to_be_focused()
    button(page, "Send").click()
    expect(page.locator(".chat")).to_contain_text("alice Good luck")
    expect(page.get_by_label("Your message")).to_have_value("")
    expect(page.locator(".preview")).to_be_visible()


def test_an_offer_appears_and_can_be_answered_and_resigning_asks_first(server, link, open_page):
    server.play("a1 d3")
    page = open_page(link)
    server.move("bob", "propose")
    button(page, "Reject").click()
    expect(page.locator(".offer")).to_be_hidden()
    page.get_by_text("Resign", exact=True).click()
    assert server.board()["status"] == "active"
    button(page, "Yes, resign this board").click()
    says(page, "bob won")


def test_anyone_can_watch_and_step_through_the_moves(server, blobs, open_page):
    server.play("a1 b1")
    page = open_page("/boards/1")
    server.play("f2")
    says(page, "bob to move")
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowLeft")
    says(page, "After move 1 of 3")
    page.get_by_role("link", name="Next move").click()
    says(page, "After move 2 of 3")
    assert page.url.endswith("/boards/1?move=2")
    page.keyboard.press("ArrowRight")
    says(page, "bob to move")


def test_axe_finds_nothing_serious_and_no_page_is_wider_than_a_phone(server, site, link, open_page):
    server.play("a1 d3")
    server.move("bob", "propose", body="Shall we?")
    gobblet = play_link(server.send("gobblet challenge alice bob").to("alice"))
    page = open_page(link, width=360)
    for path, scheme in (
        (link, "dark"),
        (gobblet, "light"),
        ("/", "light"),
        ("/games/blobs", "dark"),
    ):
        page.emulate_media(color_scheme=scheme)
        page.goto(site.url(path))
        if "/play/" in path:
            page.locator("[data-pick]").first.click()
        found = Axe().run(page).response["violations"]
        assert [fault for fault in found if fault["impact"] in ("serious", "critical")] == []
        assert page.evaluate("document.documentElement.scrollWidth") == 360, path
