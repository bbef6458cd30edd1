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
