"""The account's forms, and those that reach other people, each on its own page."""

import pytest
from playwright.sync_api import expect

from tests.web.browsing import PHONE, button, check_page, link
from tests.web.pages import sign_in_link
from turnpost.server.club.members.players import find_player

pytestmark = pytest.mark.slow


def can_sign_in(server, password):
    return server.site().post("/login", userid="alice", password=password).status == 303


def follow_reset_link(server, site):
    (forgot,) = site.get("/login?next=/challenge").values("a[href^='/reset']", "href")
    site.submit(forgot, userid="Alice@example.com ")
    return site.post(sign_in_link(server.new_mail().only)).headers["Location"]


def test_a_mailed_link_sets_a_new_password_once_and_leads_on(server, site, alice):
    path = follow_reset_link(server, site)
    assert "one word" in site.submit(path, password="two words").words(".refusal")
    done = site.get(site.submit(path, password="another").headers["Location"])
    assert done.values("main a", "href") == ["/challenge"]
    assert "has changed" in server.new_mail().only.subject
    assert [client.get("/me").status for client in (site, alice)] == [200, 303]
    assert can_sign_in(server, "another") and not site.get(path).tree.css("[type=password]")


def test_only_that_browser_needs_no_old_password_and_only_for_a_while(server, site, alice):
    def attempt(client, path, **fields):
        key = client.get("/me").values("[name=key]", "value")[0]
        return client.post(path, key=key, password="stolen", **fields).words(".refusal")

    follow_reset_link(server, site)
    assert "needs a mailed link" in attempt(alice, "/reset")
    assert "wrong password" in attempt(site, "/settings", act="signoff", confirmed="yes")
    assert site.post("/reset", password="stolen").status == 403
    server.skip(minutes=15)
    assert "within the last 15 minutes" in attempt(site, "/reset")
    assert can_sign_in(server, "secret")


def test_a_session_alone_changes_no_password_and_wrong_ones_count(alice):
    def change(own):
        return alice.submit("/settings", "#change-password", own_password=own, password="stolen")

    answer = change("guess")
    assert "wrong password" in answer.words("[open] .refusal") and "stolen" not in answer.text
    for _ in range(9):
        alice.post("/settings", act="signoff", key=answer.values("[name=key]", "value")[0])
    assert "too many wrong passwords" in change("secret").words(".refusal")


def test_a_new_password_keeps_this_browser_in_and_a_second_click_is_told_so(server, alice):
    key, before = alice.get("/me").values("[name=key]", "value")[0], alice.sending()
    form = {"act": "change-password", "once": "1", "own_password": "secret", "password": "another"}
    first, second = (client.post("/settings", key=key, **form) for client in (alice, before))
    assert "new password is set" in alice.get(first.headers["Location"].split("#")[0]).words()
    assert "carried out once" in second.words() and can_sign_in(server, "another")


def test_an_address_is_added_confirmed_and_removed(server, site, alice):
    def save(client, **fields):
        return client.submit("/settings", "#change-address", own_password="secret", **fields)

    remove_first = {"remove alice@example.com": "on"}
    assert "at least one address" in save(alice, **remove_first).words(".refusal")
    assert "not a mail address" in save(alice, address="carol").words(".refusal")
    save(alice, address=" Carol@Example.com")
    assert "carol@example.com Reply to our mail" in alice.get("/settings").words(".addresses")
    server.reply(server.new_mail().only, "Yes")
    alice = site.signed_in("alice")
    save(alice, **remove_first)
    assert alice.get("/settings").words(".addresses") == "carol@example.com"
    assert "address of alice has changed" in server.new_mail().to("alice").subject


def test_closing_the_account_asks_first_and_needs_the_password_again(server, blobs, alice):
    question = alice.submit("/settings", "#signoff", own_password="secret")
    assert "for good?" in question.words() and "secret" not in question.text
    assert server.board()["status"] == "active"
    done = alice.submit("/settings", "#signoff", own_password="secret", confirmed="yes")
    assert "You have signed off" in done.words() and "My boards" not in done.words()
    assert server.board()["status"] == "cancelled"


def test_a_message_goes_once_and_without_a_password_or_pasted_dice(server, site, alice):
    board = server.send("liarsdice challenge alice bob").to("alice")
    (own,) = (line for line in board.text.splitlines() if "(you)" in line)
    fields = {"speech": f"<b>Look</b>, my password is secret\n{own}", "once": "same"}
    assert "gone to 1 player" in alice.submit("/players/bob", "#message", **fields).words()
    assert "carried out once" in alice.submit("/players/bob", "#message", **fields).words()
    text = server.new_mail().only.text
    assert "<b>Look</b>" in text and "secret" not in text
    assert own.partition(":")[2].strip() not in text
    for client, path in ((site, "bob"), (alice, "alice"), (alice, "computer")):
        assert not client.get(f"/players/{path}").tree.css("#message, #contact")


def test_a_player_is_muted_on_their_page_and_unmuted_in_the_settings(server, alice, bob):
    for _ in range(2):
        assert alice.submit("/players/bob", "#contact", mute="", once="same").status == 303
    assert "You have muted bob" in alice.get("/players/bob").words()
    bob.submit("/players/alice", "#message", speech="Hello")
    assert server.new_mail() == []
    alice.submit("/settings", "#unmute", unmute="bob")
    bob.submit("/players/alice", "#message", speech="Hello")
    assert "Hello" in server.new_mail().only.text


def test_a_broadcast_is_offered_to_those_who_may_and_asks_first(server, alice):
    assert not alice.get("/players").tree.css("#broadcast")
    server.club.run(lambda tx: setattr(find_player(tx, "alice"), "may_broadcast", True))
    fields = {"own_password": "secret", "speech": "Hello"}
    assert "whole club?" in alice.submit("/players", "#broadcast", **fields).words()
    assert "has gone to" in alice.submit("/players", "#broadcast", confirmed="", **fields).words()


def test_an_invitation_has_the_game_and_the_options_of_its_form(server, alice):
    (path,) = alice.get("/challenge?game=gobblet").values("p a[href*=invite]", "href")
    refused = alice.submit(path, email="carol", speech="Come!")
    assert "not a mail address" in refused.words(".refusal")
    assert refused.words("textarea") == "Come!"
    alice.submit(path, email="carol@example.com", speech="Come!", **{"-size": "4"})
    server.reply(server.new_mail().only, "carol secret")
    assert server.board()["game"] == "gobblet" and "-size=4" in server.board()["options"]


def test_the_forms_can_be_reached_and_read(site, alice, open_page, console):
    page = open_page("/challenge", by=alice, **PHONE)
    page.get_by_label("A player", exact=True).tap()
    page.get_by_label("That player's userid").fill("bob")
    page.get_by_label("Theirs").tap()
    page.get_by_text("Change game").tap()
    link(page, "Backgammon").tap()
    title = page.locator(".picker b")
    expect(title).to_have_text("Backgammon")
    assert title.bounding_box()["height"] < 40  # That is one line.
    expect(page.get_by_label("That player's userid")).to_have_value("bob")
    expect(page.get_by_label("Theirs")).to_be_checked()
    link(page, "Invite them by mail").tap()
    expect(page.get_by_label("Your friend's address")).to_be_visible()
    check_page(page, 360)

    page.goto(site.url("/players/bob"))
    button(page, "Mute").tap()
    expect(button(page, "Unmute")).to_be_visible()
    page.get_by_text("Write to bob").tap()
    check_page(page, 360)

    page.goto(site.url("/settings"))
    page.get_by_text("Change my password").tap()
    page.locator("#change-password-own").fill("guess")
    page.get_by_label("The new password").fill("another")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_be_in_viewport()
    assert "422" in console.pop()
    page.get_by_text("Add, change or remove").tap()
    check_page(page, 360)
    check_page(page, 1280)
    link(page, "Forgot your password?").tap()
    expect(button(page, "Mail me a link")).to_be_visible()
    check_page(page, 1280)
