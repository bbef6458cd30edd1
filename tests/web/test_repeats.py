"""A tap too many does nothing."""

from playwright.sync_api import expect
from sqlalchemy import select

from tests.web.browsing import PHONE, button, pick, says
from turnpost.server.store import Seen


def test_a_double_tap_on_join_does_not_leave_again(server, bob, open_page):
    server.send("blobs tournament create cup alice secret")
    page = open_page("/tournaments/cup", by=bob, is_hurried=False, **PHONE)
    button(page, "Join").tap(trial=True)
    tools = page.context.new_cdp_session(page)
    tools.send("Animation.enable")
    tools.send("Animation.setPlaybackRate", {"playbackRate": 0})  # The next page stays new.
    button(page, "Join").tap()
    page.wait_for_load_state()
    expect(button(page, "Leave")).to_have_css("pointer-events", "none")
    tools.send("Animation.setPlaybackRate", {"playbackRate": 1000})
    button(page, "Leave").tap()
    expect(button(page, "Join")).to_be_visible()


def test_a_form_sent_again_leads_where_it_led_and_does_nothing(server, site, link, alice):
    for client, path, form, fields, goal in (
        (site, link, "#move-form", {"move": "a1"}, link),
        (alice, "/boards/1", ".choices", {"move": "resign"}, "/boards/1"),
        (alice, "/challenge", "form.challenge", {"opponent": "bob"}, "/boards/2"),
    ):
        sent = client.get(path).hidden(form) | fields
        assert client.post(path, **sent).headers["Location"] == goal
        assert server.new_mail()
        assert client.post(path, **sent).headers["Location"] == goal
        assert not server.new_mail()
    with server.club.reading() as tx:
        stored = tx.session.scalars(select(Seen.answer).where(Seen.answer.is_not(None))).all()
    assert len(stored) == 3 and not any("/" in answer for answer in stored)


def test_a_late_copy_of_join_does_not_undo_a_leave(server, bob):
    server.send("blobs tournament create cup alice secret")
    join = bob.get("/tournaments/cup").hidden("form:has([value=join])") | {"act": "join"}
    bob.post("/tournaments/cup", **join)
    bob.submit("/tournaments/cup", act="leave")
    assert bob.post("/tournaments/cup", **join).status == 303
    assert bob.get("/tournaments/cup").tree.css("[value=join]")


def test_an_outage_and_a_reload_double_nothing_and_call_nothing_lost(
    server, link, open_page, console
):
    def outage(route):
        """The first form arrives, and from then on nothing is answered."""
        if route.request.method == "POST":
            if not sent:
                route.fetch(max_redirects=0)
            sent.append(route.request)
        route.abort()

    def send(name):
        with page.expect_event("requestfailed", lambda request: request.method == "POST"):
            button(page, name).press("Enter")

    page, sent = open_page(link, **PHONE), []
    pick(page, "a1", "tap")
    page.route("**/play/**", outage)
    send("Confirm")
    send("Confirm")
    page.unroute_all()
    says(page, "Waiting for bob")
    expect(page.get_by_role("alert")).to_have_count(0)

    sent.clear()
    page.route("**/play/**", outage)
    page.get_by_label("Your message").fill("It is alice@example.com")  # We edit that.
    send("Send")
    page.unroute_all()
    page.reload()
    expect(page.get_by_label("Your message")).to_have_value("")
    expect(page.locator(".chat li")).to_have_count(1)
    page.get_by_label("Your message").fill("It is alice@example.com")
    button(page, "Send").press("Enter")
    expect(page.locator(".chat li")).to_have_count(2)
    assert server.board()["moves"] == ["a1"]
    assert all("ERR_FAILED" in console.pop() for _ in list(console))
