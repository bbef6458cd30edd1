import shutil
from contextlib import ExitStack
from functools import cache

import pytest
from playwright.sync_api import sync_playwright

from tests.web.pages import play_link

_browser = ExitStack()


def pytest_collection_modifyitems(items):
    """The tests in Chromium share one if they run in a row. They are long, so they go first."""
    items.sort(key=lambda item: "chromium" not in item.fixturenames)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_teardown(nextitem):
    """Playwright keeps an event loop running in this thread, where other tests need their own."""
    try:
        return (yield)
    finally:
        if not (nextitem and "chromium" in nextitem.fixturenames):
            _launch.cache_clear()
            _browser.close()


@pytest.fixture(autouse=True)
def never_paint(mail_without_pictures):
    """No test of the web looks at a mail's picture."""


@pytest.fixture
def site(server):
    """A visitor. In a test that uses `relay`, they come by real HTTP."""
    return server.site()


@pytest.fixture
def alice(site):
    return site.signed_in("alice")


@pytest.fixture
def bob(site):
    return site.signed_in("bob")


@pytest.fixture
def link(blobs):
    """alice's play link for board 1."""
    return play_link(blobs.to("alice"))


@pytest.fixture
def chromium():
    # The headless shell is the same engine without a desktop, and takes a third of the time.
    program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    if program is None:
        pytest.skip("chromium is not on the PATH")
    return _launch(program)


@cache
def _launch(program):
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    no_gpu = ["--disable-gpu", "--disable-software-rasterizer"]
    playwright = _browser.enter_context(sync_playwright())
    browser = playwright.chromium.launch(executable_path=program, args=quiet + no_gpu)
    return _browser.enter_context(browser)


@pytest.fixture
def console():
    """The errors that the test's pages have reported."""
    return []


@pytest.fixture
def open_page(chromium, relay, site, console):
    """Opens a path in a new window. The test fails if an error is left in the console."""
    contexts = []

    def open_page(path, width=1280, height=800, by=None, is_hurried=True, **options):
        viewport = {"width": width, "height": height}
        contexts.append(chromium.new_context(viewport=viewport, **options))
        if by:
            name, _, value = by.headers["Cookie"].partition("=")
            contexts[-1].add_cookies([{"name": name, "value": value, "url": site.url("/")}])
        page = contexts[-1].new_page()
        page.on("console", lambda line: line.type == "error" and console.append(line.text))
        page.on("pageerror", lambda error: console.append(str(error)))
        if is_hurried:  # A button that has just appeared takes no click for half a second.
            tools = contexts[-1].new_cdp_session(page)
            tools.send("Animation.enable")
            tools.send("Animation.setPlaybackRate", {"playbackRate": 1000})
        page.goto(site.url(path))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert console == []
