"""What the plain forms at /do guard against."""

import pytest


@pytest.mark.usefixtures("relay")
def test_no_form_is_wider_than_a_phone(open_page, alice):
    page = open_page("/do", width=360, height=640, by=alice)
    for address in [link.evaluate("a => a.href") for link in page.locator("main a").all()]:
        page.goto(address)
        assert page.evaluate("document.documentElement.scrollWidth") == 360, address
