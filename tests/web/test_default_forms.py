"""What the plain forms at /do guard against."""

import pytest


def test_signing_off_asks_first_and_needs_the_password_again(server, blobs, alice):
    question = alice.submit("/do/signoff", own_password="secret")
    assert "for good?" in question.words() and "secret" not in question.text
    assert server.board()["status"] == "active"
    done = alice.submit("/do/signoff", own_password="secret", confirmed="yes")
    assert "You have signed off" in done.words() and "My boards" not in done.words()
    assert server.board()["status"] == "cancelled"


def test_a_second_click_is_told_that_the_first_has_changed_the_password(alice):
    key = alice.get("/me").values("[name=key]", "value")[0]
    form = {"key": key, "once": "same", "own_password": "secret", "password": "another"}
    first, second = (alice.post("/do/change-password", **form).words() for _ in range(2))
    assert "has changed" in first and "signed out now" in first
    assert "carried out once" in second


def test_a_password_of_two_words_is_refused_by_its_own_rule(alice):
    answer = alice.submit("/do/change-password", own_password="secret", password="two words")
    assert "A password is one word" in answer.words(".refusal")


def test_pasted_dice_stay_out_of_a_message(server, alice):
    board = server.send("liarsdice challenge alice bob").to("alice")
    (own,) = (line for line in board.text.splitlines() if "(you)" in line)
    alice.submit("/do/message", players="bob", speech=f"Look at this:\n{own}")
    message = server.new_mail().only.text
    assert "Look at this" in message and own.partition(":")[2].strip() not in message


@pytest.mark.usefixtures("relay")
def test_no_form_is_wider_than_a_phone(open_page, alice):
    page = open_page("/do", width=360, height=640, by=alice)
    for address in [link.evaluate("a => a.href") for link in page.locator("main a").all()]:
        page.goto(address)
        assert page.evaluate("document.documentElement.scrollWidth") == 360, address
