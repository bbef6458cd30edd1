import shutil
import socket

import pytest
from marionette_driver import By, Wait
from marionette_driver.errors import NoSuchElementException, StaleElementException
from marionette_driver.marionette import Marionette

from tests.harness import FIGURE


# Playwright drives only its own build of Firefox.
@pytest.fixture
def firefox(tmp_path):
    program = shutil.which("firefox-esr")
    if program is None:
        pytest.skip("firefox-esr is not on the PATH")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    browser = Marionette(
        bin=program,
        port=port,
        headless=True,
        prefs={"network.dns.disabled": True},
        gecko_log=str(tmp_path / "firefox.log"),
        workspace=str(tmp_path),
    )
    browser.start_session()
    yield browser
    browser.cleanup()


def found(browser, selector, holding=""):
    def look(_):
        element = browser.find_element(By.CSS_SELECTOR, selector)
        return holding in element.text and element

    not_yet = (NoSuchElementException, StaleElementException)
    return Wait(browser, timeout=30, ignored_exceptions=not_yet).until(look, message=selector)


def click(browser, selector):
    """With the mouse, so that what lies on top gets it."""
    element = found(browser, selector)
    browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", [element])
    browser.execute_script("document.getAnimations().forEach((each) => each.finish())")
    mouse = browser.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
    mouse.pointer_move(0, 0, origin=element).click().perform()


def test_a_whole_game_in_firefox(relay, server, site, blobs, firefox):
    firefox.navigate(site.url("/login?next=/boards/1"))
    found(firefox, "#userid").send_keys("bob")
    found(firefox, "#password").send_keys("secret")
    click(firefox, "button.primary")
    found(firefox, "#chat").send_keys("Well pl")
    moves = FIGURE.split()
    for theirs, mine in zip(moves[:-1:2], moves[1::2], strict=True):
        server.play(theirs)
        found(firefox, ".news", f"alice played {theirs}")
        click(firefox, f'[data-pick="{mine[1:]}"]')
        click(firefox, f'[data-move="{mine}"]')
        found(firefox, "#confirm", "Confirm")
        click(firefox, "#confirm")
        found(firefox, ".headline", "Waiting for alice")
        server.new_mail()
    server.play(moves[-1])
    found(firefox, ".headline", "You won")
    found(firefox, "#chat").send_keys("ayed")
    click(firefox, "#send")
    found(firefox, ".chat", "bob Well played")
    assert server.board()["moves"] == moves
