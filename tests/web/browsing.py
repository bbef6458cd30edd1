"""What a player does on a page in Chromium."""

from playwright.sync_api import expect

expect.set_options(timeout=30_000)
PHONE = {"width": 360, "height": 640, "has_touch": True, "is_mobile": True}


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
