"""Opening and running a tournament on the web."""

from playwright.sync_api import expect

from tests.web.browsing import PHONE, button, check_page, link


def press(player, act, **more):
    return player.submit("/tournaments/spring-cup", "form", act=act, **more)


def test_an_organiser_removes_a_player_and_cancels_after_being_asked(server, alice, bob):
    form = {"name": "Spring Cup", "format": "swiss", "-swiss": "3", "-single": "on"}
    assert alice.submit("/organise", **form).headers["Location"] == "/tournaments/spring-cup"
    press(alice, "leave")
    press(bob, "join")
    assert "It has 3 rounds" in bob.get("/tournaments/spring-cup").words()
    assert "Only its creator" in press(bob, "cancel").words()

    assert "Remove bob from Spring Cup" in press(alice, "remove", other="bob").words()
    press(alice, "remove", other="bob", confirmed="yes")
    assert "You were removed" in press(bob, "join").words()
    assert "Cancel Spring Cup, for good?" in press(alice, "cancel").words()
    press(alice, "cancel", confirmed="yes")
    assert "It is cancelled" in bob.get("/tournaments/spring-cup").words()


def test_a_refused_form_keeps_what_was_typed(alice):
    page = alice.submit("/organise?game=gobblet", name="<Cup>", format="knockout")

    assert page.status == 422 and "2 to 40" in page.words()
    assert page.values("#name", "value") == ["<Cup>"]
    assert page.values("[name=format][checked]", "value") == ["knockout"]
    assert page.values("[name=game]", "value") == ["gobblet"]


def test_a_knockout_is_run_from_a_phone(server, alice, open_page):
    server.sign_up("carol")
    page = open_page("/tournaments", by=alice, **PHONE)
    link(page, "New tournament").tap()
    page.get_by_label("Its name").fill("Spring Cup")
    page.get_by_label("Knockout").tap()
    expect(page.get_by_label("Swiss rounds")).to_be_hidden()
    check_page(page, 1280, 360)
    button(page, "Open the tournament").tap()
    expect(page.locator("h1")).to_have_text("Spring Cup")
    for who in ("bob", "carol"):
        server.act(f"blobs tournament join spring cup {who} secret", by=who)
    button(page, "Start the tournament").tap()
    button(page, "Yes, I am sure").tap()

    expect(page.locator(".bracket h2")).to_have_text(["Semi-finals", "Final"])
    names = ["alice", "bye", "bob", "carol", "alice", "not yet known"]
    expect(page.locator(".match .who")).to_have_text(names)
    check_page(page, 1280, 360)


def test_tables_fit_a_phone_and_a_desktop(server, alice, open_page):
    server.sign_up("carol")
    for name, options in (("round", "-single"), ("swiss", "-swiss")):
        server.act(f"blobs tournament create {name} alice secret {options}")
        for who in ("bob", "carol"):
            server.act(f"blobs tournament join {name} {who} secret", by=who)
        server.act(f"blobs tournament start {name} alice secret")
    server.move("bob", "resign")

    for name in ("round", "swiss"):
        page = open_page(f"/tournaments/{name}", by=alice)
        expect(page.locator("tr.own .who")).to_have_text("alice")
        check_page(page, 1280, 360)
