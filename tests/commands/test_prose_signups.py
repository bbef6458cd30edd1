"""Which words make an account, in a Subject or in reply to an invitation."""

import pytest

from tests.commands.effects import userids
from tests.scenes import in_one_scene


@in_one_scene(
    "subject",
    [
        *("Add me please", "Signup for blobs", "Signup was easy", "signup not working"),
        *(
            "Add new game",
            "Signup page broken",
            "Add Sam too!",
            "SIGNUP FOR BLOBS",
            "add me now",
            "signup info request",
            "signup season 2027",
            "signup por favor",
            "signup fee outstanding",
        ),
    ],
)
def test_a_subject_of_prose_makes_no_account(server, subject):
    assert len(server.send(subject, by="pete")) == 1
    assert userids(server) == {"alice", "bob"}


@in_one_scene(
    "line", ["Signup pete secret", "signup dave secret", "Add will acorn55", "Signup me Hunter!2"]
)
def test_a_whole_signup_runs_at_once(server, line):
    assert "welcome" in server.send(line, by="pete").only.subject


def test_yes_makes_the_account_that_was_asked_about(server):
    question = server.send("Signup will acorn", by="w.smith@example.net").only

    assert "no command" in server.reply(question, "yes", by="mallory").only.subject
    assert server.reply(question, "Yes").only.subject == "Turnpost: welcome, will"
    assert "Refused" not in server.send("set will acorn format=text", by="cafe").only.text


@pytest.fixture
def invitation(server):
    return server.send("blobs invite alice secret friend@example.net").to("friend@example.net")


@in_one_scene(
    "text",
    [
        *(
            "Wrong address",
            "wrong person",
            "Count me in",
            "Sounds lovely!",
            "Busy today",
            "No thanks",
        ),
        *("muchas gracias", "tusen takk", "ok :-))", "until 2027", "busy 2day"),
        *("Piss off", "Thanks, Alice", "What password do I need?", "My name is Pete", "Who's this"),
    ],
)
def test_prose_in_reply_to_an_invitation_makes_no_account(server, invitation, text):
    assert len(server.reply(invitation, text)) == 1
    assert userids(server) == {"alice", "bob"}


@in_one_scene(
    ("text", "password"),
    [
        ("userid: pete\npassword: acorn55", "acorn55"),
        ("Hi!\n\nUsername = Pete\nPassword = secret\n\nThanks", "secret"),
        ("My userid is pete and my password is acorn55.", "acorn55"),
        ("user pete, password \u201cacorn55\u201d", "acorn55"),
        ("pete secret", "secret"),
        ("Pete, acorn55", "acorn55"),
        ("pete\nacorn55", "acorn55"),
        ('"pete" "acorn55"', "acorn55"),
        ("pete:acorn55", "acorn55"),
        ("Hello,\nsignup pete secret", "secret"),
    ],
)
def test_a_login_answers_an_invitation(server, invitation, text, password):
    server.reply(invitation, text)

    assert server.board()["players"] == ["pete", "alice"]
    assert len(server.send(f"blobs move 1 pete {password} a1", by="friend@example.net")) == 2


def test_an_unsure_answer_to_an_invitation_is_asked_about(server, invitation):
    server.reply(server.reply(invitation, "pete acorn").only, "yes")

    assert server.board()["players"] == ["pete", "alice"]
