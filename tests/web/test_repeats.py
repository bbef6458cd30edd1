"""A tap too many does nothing."""

from playwright.sync_api import expect

from tests.web.browsing import PHONE, button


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


def hidden_fields(page, form):
    found = page.tree.css(f"{form} [type=hidden]")
    return {field.attributes["name"]: field.attributes["value"] for field in found}


def test_a_form_sent_again_leads_where_it_led_and_does_nothing(server, site, link, alice):
    for client, path, form, fields, goal in (
        (site, link, "#move-form", {"move": "a1"}, link),
        (alice, "/boards/1", ".choices", {"move": "resign"}, "/boards/1"),
        (alice, "/challenge", "form.challenge", {"opponent": "bob"}, "/boards/2"),
    ):
        sent = hidden_fields(client.get(path), form) | fields
        assert client.post(path, **sent).headers["Location"] == goal
        assert server.new_mail()
        assert client.post(path, **sent).headers["Location"] == goal
        assert not server.new_mail()


def test_a_late_copy_of_join_does_not_undo_a_leave(server, bob):
    server.send("blobs tournament create cup alice secret")
    join = hidden_fields(bob.get("/tournaments/cup"), "form:has([value=join])") | {"act": "join"}
    bob.post("/tournaments/cup", **join)
    bob.submit("/tournaments/cup", act="leave")
    assert bob.post("/tournaments/cup", **join).status == 303
    assert bob.get("/tournaments/cup").tree.css("[value=join]")
