"""What a player does on a page in Chromium."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

expect.set_options(timeout=30_000)
PHONE = {"width": 360, "height": 640, "has_touch": True, "is_mobile": True}
# Only the faults come back, since all of axe's findings are slow to hand over.
_FAULTS = """async () => (await axe.run({ resultTypes: ["violations"], preload: false }))
    .violations.map(({ id, nodes }) => [id, nodes[0].html])"""


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


def says(page, headline):
    expect(page.locator(".headline span")).to_have_text(headline)


def pick(page, move, how="click"):
    face, number = move[0], move[1:]
    getattr(button(page, f"Position {number}"), how)()
    getattr(button(page, f"Face {face} on position {number}"), how)()
    expect(page.locator("#prompt")).to_contain_text(f"Preview of {move}")


def check_page(page, *widths):
    """At each width, or at its own, axe finds no fault and nothing sticks out."""
    page.wait_for_load_state()
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    for width in widths or [page.viewport_size["width"]]:
        page.set_viewport_size(page.viewport_size | {"width": width})
        assert page.evaluate(_FAULTS) == [], page.url
        assert page.evaluate("document.documentElement.scrollWidth") == width, page.url
