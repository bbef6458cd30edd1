import re

import pytest
from playwright.sync_api import expect

from tests.harness import FIGURE
from tests.web.browsing import PHONE, button, pick, says
from tests.web.pages import play_link


def tab_to(page, wanted, most):
    for _ in range(most + 1):
        if page.evaluate("wanted => document.activeElement.matches(wanted)", wanted):
            return
        page.keyboard.press("Tab")
    raise AssertionError(f"{most} Tabs do not reach {wanted}")


def tab_to_the_board(page):
    tab_to(page, ".skip", 1)
    page.keyboard.press("Enter")
    tab_to(page, "[data-pick]", 2)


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
    tab_to_the_board(page)
    while server.board()["status"] == "active":
        expect(page.locator("[data-pick]:focus")).to_have_count(1)
        page.keyboard.press("Enter")
        page.keyboard.press("ArrowDown")
        played.append(page.locator("[data-move]:focus").get_attribute("data-move"))
        page.keyboard.press("Space")
        expect(button(page, "Confirm")).to_be_focused()
        page.keyboard.press("ArrowLeft")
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
    button(page, "Play").tap()
    expect(page.locator("#prompt")).to_contain_text("First choose a move")
    pick(page, "a1", "tap")
    button(page, "Back").tap()
    expect(page.locator("#move")).to_be_empty()
    expect(button(page, "Face a on position 1")).to_be_visible()
    expect(page.locator(".ghost:visible")).to_have_count(0)
    expect(button(page, "Play")).to_be_disabled()
    pick(page, "c1", "tap")
    button(page, "Confirm").tap()
    says(page, "Waiting for bob")
    assert server.board()["moves"] == ["c1"]


def test_a_double_click_sends_the_move_once(server, open_page):
    page = open_page(play_link(server.send("blobs challenge alice alice").only))
    pick(page, "a1")
    button(page, "Confirm").dblclick()
    expect(page.locator(".news")).to_contain_text("You played a1")
    expect(page.locator("main .refusal:visible")).to_have_count(0)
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
    page.locator(".offer").wait_for()
    button(page, "Reject").press("Enter")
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


def test_the_arrows_reach_every_position_and_resign_is_a_few_tabs_away(server, link, open_page):
    server.play("a1 b1 f2 h4")
    page, reached = open_page(link), set()
    tab_to_the_board(page)
    positions = page.locator("[data-pick]").count()
    for _ in range(positions):
        page.keyboard.press("ArrowRight")
        reached.add(page.locator("[data-pick]:focus").get_attribute("data-pick"))
    assert len(reached) == positions
    tab_to(page, "#leave", 7)


@pytest.mark.parametrize("screen", [PHONE, {"width": 740, "height": 340}, {"height": 720}])
def test_what_arrives_is_in_view_and_moves_no_button(server, blobs, link, open_page, screen):
    server.play("a1")
    page = open_page(link, **screen)
    resign = page.locator("#leave")
    page.locator(".messages").evaluate("it => it.scrollIntoView({block: 'nearest'})")
    place = resign.bounding_box()
    for happen, shown in (
        (lambda: server.play("d3"), page.locator(".news", has_text="bob played d3")),
        (lambda: server.move("bob", "propose"), button(page, "Reject")),
        (lambda: server.reply(blobs.to("bob"), "Well?"), page.locator(".new-chat")),
        (lambda: server.move("alice", "reject"), page.locator(".news", has_text="You rejected")),
    ):
        happen()
        expect(shown).to_be_in_viewport(ratio=0.99)
        assert resign.bounding_box() == pytest.approx(place, abs=1)
    page.get_by_label("Your message").fill("Good ga")
    server.move("bob", "resign")
    says(page, "You won")
    page.keyboard.type("me")
    button(page, "Send").click()
    expect(page.locator(".chat")).to_have_text("bob Well? alice Good game")


def test_a_phone_on_its_side_shows_the_faces_and_nothing_covers_confirm(server, link, open_page):
    page = open_page(link, **PHONE | {"width": 740, "height": 340})
    button(page, "Position 1").tap()
    for name in ("Face d on position 1", "Play"):
        expect(button(page, name)).to_be_in_viewport(ratio=0.99)
    assert page.evaluate("scrollY") == 0
    button(page, "Face d on position 1").tap()
    expect(button(page, "Confirm")).to_be_focused()
    server.move("bob", "propose", body="Shall we?")
    expect(page.locator(".new-chat")).to_be_in_viewport()
    expect(button(page, "Confirm")).to_be_in_viewport(ratio=0.99)


def test_a_slow_save_shows_and_a_failed_one_says_that_it_was_not_sent(
    server, site, link, open_page, console
):
    page, held = open_page(link, **PHONE), []
    pick(page, "a1", "tap")
    page.route("**/play/**", lambda route: held.append(route))
    button(page, "Confirm").tap()
    expect(button(page, "Sending\u2026")).to_be_visible()
    with page.expect_request(site.url(link)):  # It tries to load the page again.
        held[0].abort()
    expect(page.get_by_role("alert")).to_contain_text("Your move may not have been sent")
    page.unroute_all()
    expect(page.get_by_role("alert")).to_contain_text("Your move was not sent", timeout=10_000)
    assert server.board()["moves"] == []
    # The second try waits behind one more look at the board, which finds the first one lost.
    page.evaluate("void inTurn(() => new Promise((go) => (window.go = go)).then(catchUp))")
    page.route(f"**{link}", lambda r: held.append(r) if r.request.post_data else r.fallback())
    button(page, "Confirm").press("Enter")
    with page.expect_request(lambda request: request.method == "POST"):
        page.evaluate("go()")
    expect(page.get_by_role("alert")).to_have_count(0)
    page.unroute_all()
    says(page, "Waiting for bob")
    expect(page.get_by_role("alert")).to_have_count(0)
    assert all("ERR_FAILED" in console.pop() for _ in list(console))


def test_a_lost_offer_is_reported_though_the_board_has_changed(server, link, open_page, console):
    def lose_it(route):
        server.play("d3")
        route.abort()

    server.play("a1")
    page = open_page(link)
    page.route(f"**{link}", lose_it, times=1)
    button(page, "Offer a draw").click()
    says(page, "Your move")
    expect(page.get_by_role("alert")).to_contain_text("That was not sent")
    assert all("ERR_FAILED" in console.pop() for _ in list(console))


def test_an_undo_leads_a_replay_of_its_moves_back_to_the_board(server, blobs, open_page):
    server.play("a1 b1 f2 h4")
    page = open_page("/boards/1?move=3")
    server.move("alice", "undo")
    server.move("bob", "accept")
    expect(page.locator(".news")).to_contain_text("Move 3 has been taken back")
    assert page.url.endswith("/boards/1")
