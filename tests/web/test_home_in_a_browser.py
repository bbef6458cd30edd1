import re

from playwright.sync_api import expect

from tests.harness import FIGURE
from tests.web.browsing import PHONE, button, check_page, link, pick, says
from tests.web.pages import sign_in_link


def start_a_board(page, game, opponent, userid=None):
    link(page, "My boards").tap()
    link(page, "New game").tap()
    page.get_by_text("Change game").tap()
    link(page, game).tap()
    page.get_by_label(opponent, exact=True).tap()
    if userid:
        page.get_by_label("That player's userid").fill(userid)
    if game == "Gobblet":
        page.get_by_text("Options and clocks").tap()
        page.get_by_label("Squares in a row").fill("4")
    button(page, "Start the game").tap()
    says(page, "Your move")


def make_any_move(page):
    page.locator("[data-pick]").first.tap()
    page.locator("[data-move]:visible").first.tap()
    button(page, "Confirm").tap()
    expect(page.locator(".news")).to_contain_text("You played")


def test_a_visitor_signs_up_and_plays_five_boards_on_a_phone(server, site, open_page):
    page = open_page("/", **PHONE)
    link(page, "Sign up").tap()
    for label, text in {
        "Userid": "Carol",
        "Mail address": "carol@example.com",
        "Password": "secret",
    }.items():
        page.get_by_label(label).fill(text)
    button(page, "Sign up").tap()
    expect(page.locator("h1")).to_have_text("Check your mail")
    page.goto(site.url(sign_in_link(server.new_mail().only)))
    button(page, "Confirm and sign in").tap()

    start_a_board(page, "Blobs", "A player", "bob")
    start_a_board(page, "Gobblet", "A player", "alice")
    start_a_board(page, "Blobs", "Easy computer")
    start_a_board(page, "Gobblet", "Strong computer")
    server.send("blobs challenge anyone alice")
    link(page, "Turnpost").tap()
    button(page, "Join board 5").tap()
    link(page, "My boards").tap()
    link(page, "Start moving").tap()
    for number in range(1, 6):
        expect(page.locator("h1")).to_contain_text(f"board {number}")
        make_any_move(page)
        assert server.board(number)["moves"]
        if number in (3, 4):  # The computer's answer redraws the link, and so could spoil a tap.
            expect(page.locator(".news")).to_contain_text(re.compile(r"computer\S* played"))
        if number < 5:
            link(page, "Next board").tap()

    moves = FIGURE.split()
    assert server.board(1)["moves"] == moves[:1]
    page.goto(site.url("/boards/1"))
    for theirs, mine in zip(moves[1::2], moves[2::2], strict=True):
        server.move("bob", theirs)
        expect(page.locator(".news")).to_contain_text(f"bob played {theirs}")
        pick(page, mine, "tap")
        button(page, "Confirm").tap()
        expect(page.locator(".news")).to_contain_text(f"You played {mine}")
    says(page, "bob won")
    button(page, "Rematch").tap()
    says(page, "Waiting for bob")
    assert server.board(6)["players"] == ["bob", "carol"]


def test_an_analysis_appears_without_a_reload_and_draws_the_better_move(server, alice, open_page):
    server.send("gobblet challenge -size=4 alice bob")
    server.play("L1 L5 L2 L6 L3 L16 M4")
    mine, public = open_page("/boards/1", by=alice), open_page("/boards/1", **PHONE)
    button(mine, "Analyse this game").click()
    for page in (mine, public):
        expect(page.locator("#analysis")).to_contain_text(re.compile(r"played L\d"))
        expect(page.locator("#compared svg")).to_have_count(2)
    better = public.locator("#analysis a").nth(1)
    move = better.inner_text()
    square = re.search("[0-9]+$", move)[0]
    public.locator("#compared a").last.tap()
    says(public, f"Better: {move}")
    expect(public.locator("#picture")).to_be_in_viewport(ratio=0.99)
    expect(public.locator("#picture svg")).to_have_attribute(
        "aria-label", re.compile(f"Square {square}: Orange")
    )


def test_focus_goes_to_next_board_unless_the_computer_will_answer(server, alice, open_page):
    server.send("multiple", "blobs challenge alice computer-easy\nblobs challenge alice bob")
    for number, focused in ((1, "[data-pick]:focus"), (2, "#next:focus")):
        page = open_page(f"/boards/{number}", by=alice)
        page.get_by_role("textbox").first.fill("a1")
        page.keyboard.press("Enter")
        expect(page.locator(".news")).to_contain_text("You played a1")
        expect(page.locator(focused)).to_have_count(1)


def test_seen_chat_loses_its_mark_and_a_draft_outlasts_a_sign_in_that_ends(
    server, blobs, alice, open_page, console
):
    server.reply(blobs.to("bob"), "Good luck")
    page = open_page("/me", by=alice)
    with page.expect_response("**/read"):
        page.get_by_text("New chat").click()
    assert "New chat" not in alice.get("/me").words()
    page.get_by_label("Your message").fill("Thank y")
    pick(page, "a1")
    alice.submit("/me")
    button(page, "Confirm").click()
    expect(page.get_by_role("alert")).to_contain_text("ended by signing out")
    link(page, "Sign in to move").click()
    page.get_by_label("Userid").fill("alice")
    page.get_by_label("Password").fill("secret")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Your message")).to_have_value("Thank y")
    assert server.board()["moves"] == []
    assert "403" in console.pop()


def test_axe_finds_no_fault_and_nothing_is_wider_than_a_phone(server, site, alice, open_page):
    longest = "w" * 32
    server.sign_up(longest)
    server.send("blobs challenge alice bob")
    server.play(FIGURE)
    server.send("blobs analyse 1")
    server.send("gobblet tournament create cup alice secret -together")
    for userid in ("bob", longest):
        server.send(f"gobblet tournament join cup {userid} secret", by=userid)
    server.send("gobblet tournament start cup alice secret")
    server.send(f"blobs challenge alice {longest}")
    server.play("a1 d3", board=8)
    server.move(longest, "propose", board=8, body="Shall we?")
    server.send(f"blobs challenge {longest} anyone", by=longest)
    server.move(
        "alice",
        "resign",
        board=next(n for n in range(2, 8) if server.board(n)["players"] == ["alice", longest]),
    )
    own, anyones = open_page("/me", by=alice, **PHONE), open_page("/", **PHONE)
    paths = "/me /boards/8 /boards/1 /challenge /settings /tournaments/cup /players/alice"
    paths += " /games/blobs / /games"
    visits = [(own, path) for path in paths.split()] + [(anyones, "/login"), (anyones, "/signup")]
    for count, (page, path) in enumerate(visits):
        page.emulate_media(color_scheme=("light", "dark")[count % 2])
        page.goto(site.url(path))
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        check_page(page)


def test_one_tap_takes_the_browsers_time_zone(alice, open_page):
    page = open_page("/settings", by=alice, timezone_id="America/Kentucky/Monticello", **PHONE)
    expect(page.locator("#browsers-zone")).to_contain_text("America/Kentucky/Monticello")
    assert page.evaluate("document.documentElement.scrollWidth") == 360

    button(page, "Use this device's zone").tap()

    expect(page.locator("main")).to_contain_text("now 1 Mar 2030, 07:00 EST")
    expect(page.locator("#browsers-zone")).to_be_hidden()
