"""Lists, the club's name and diagrams, at the widths of phones, tablets and desktops."""

from playwright.sync_api import expect

from tests.web.browsing import PHONE, check_page, link

_SPILLS = "all => all.filter(each => each.scrollWidth > each.clientWidth).length"
_LONGEST_NAME = "The Correspondence Games Society of the Northern Hemisphere."


def test_a_pager_lands_on_its_list_and_nothing_is_cut_off(server, site, alice, open_page):
    server.send("multiple", "gobblet challenge alice bob\n" * 13)
    page = open_page("/", by=alice, **PHONE)

    link(page, "Older").tap()
    expect(page.locator(".pager")).to_contain_text("13 to 13")
    expect(page.get_by_role("heading", name="Recent boards")).to_be_in_viewport()

    page.goto(site.url("/games/morris"))  # It has the widest diagram.
    assert page.locator("pre").evaluate_all(_SPILLS) == 0

    page.goto(site.url("/players/alice?running=2"))
    page.locator(".brand span").evaluate("(span, name) => span.textContent = name", _LONGEST_NAME)
    for width in (360, 768, 900, 1280):
        page.set_viewport_size({"width": width, "height": 640})
        assert page.locator("html, .brand, .brand span").evaluate_all(_SPILLS) == 0, width
        if width in (360, 1280):
            check_page(page)
