"""Seeded prose, sent as replies: what it may not change, and what it may not give away."""

import random
import re

import pytest

from tests.commands.effects import chat_in, userids
from turnpost.server.actions.player import ACTIONS
from turnpost.server.club.transaction import passwords
from turnpost.server.commands.prose.english import EVERYDAY

PASSWORD = "Zq7wombat"
# All of our own vocabulary, but for words that alone on a line are meant to act.
WORDS = sorted(
    (EVERYDAY | {word for command in ACTIONS for word in command.name.split()[1:]})
    | {"blobs", "gobblet", "signup", "vacation", "broadcast", "reset", "set", "Monday", "12", "é"}
)
MARKS = ["", "", ".", "!", "?", ",", " \U0001f642", "...", ":"]


@pytest.fixture
def lavish(start_server):
    limits = ("commands_per_hour", "messages_per_day", "chat_replies_per_hour")
    server = start_server(budgets=dict.fromkeys(limits, 10_000))
    server.send(f"signup alice {PASSWORD}")
    server.sign_up("bob")
    return server


def sentence(chance):
    words = [
        chance.choice(["Signup", "Blobs", "Gobblet", "Message", "Vacation", "Set", "I", "The"])
    ]
    words += [*chance.choices(WORDS, k=chance.randint(1, 4)), chance.choice(["weather", "garden"])]
    return " ".join(words) + chance.choice(MARKS)


def test_prose_changes_nothing_and_arrives_whole(lavish):
    board, chance = lavish.send("blobs challenge alice bob").to("alice"), random.Random(1)
    before = lavish.boards()

    for _ in range(40):
        text = "\n".join(sentence(chance) for _ in range(chance.randint(1, 6)))
        assert chat_in(lavish.reply(board, text, quote=False)) == text

    assert (lavish.boards(), userids(lavish)) == (before, {"alice", "bob"})


@pytest.mark.parametrize("has_restarted", [False, True])
def test_a_password_anywhere_in_a_short_reply_reaches_no_one_else(lavish, has_restarted):
    board, chance = lavish.send("blobs challenge bob alice").to("alice"), random.Random(2)
    forms = ["{}", "{}.", "({})", '"{}",', "pw:{}", "password={}!", "alice/{}", "*{}*", "{}-thanks"]

    for _ in range(25):
        words = " \n".join(sentence(chance) for _ in range(chance.randint(1, 3))).split(" ")
        words.insert(chance.randint(0, len(words)), chance.choice(forms).format(PASSWORD))
        if has_restarted:
            lavish.club._verified.clear()
        mails = lavish.reply(board, " ".join(words), quote=False)
        assert "(removed)" in chat_in(mails)
        assert "We took your password out" in mails.to("alice").words

    assert not any(re.search("(?i)wombat", mail.text + mail.html) for mail in lavish.sent)


def test_a_long_text_costs_a_bounded_number_of_hashes(lavish, monkeypatch):
    board, hashed = lavish.send("blobs challenge alice bob").to("alice"), []
    verify = type(passwords._argon2).verify
    monkeypatch.setattr(
        type(passwords._argon2), "verify", lambda *a: hashed.append(1) or verify(*a)
    )
    text = " ".join(f"word{chr(97 + n % 26)}{chr(97 + n // 26)}" for n in range(400))

    lavish.club._verified.clear()
    lavish.reply(board, text)
    assert len(hashed) == passwords.MOST_SEARCHED

    assert PASSWORD not in chat_in(lavish.reply(board, f"{text} {PASSWORD}"))
    assert PASSWORD not in chat_in(lavish.reply(board, f"{PASSWORD} {text}"))
    assert len(hashed) == passwords.MOST_SEARCHED + 1


@pytest.mark.usefixtures("gobblers_table")
def test_our_own_mail_runs_nothing_in_any_form(lavish):
    server, chance = lavish, random.Random(3)
    server.send("gobblet challenge -swap -unrated bob alice")
    board = server.move("bob", "S1", body="L5\nyes\nI resign").to("alice")
    for text in ("maybe L5", "Resign!", "help", "rules", "hint", "board", "Hello", "L55"):
        server.reply(board, text)
    server.move("bob", "propose")
    server.send(f"gobblet submit 1 alice {PASSWORD} L9")
    server.send("Add me please", by="pete")
    server.send("blobs invite bob secret pete@example.com", by="bob")
    ours, before = list(server.sent), server.boards()

    for mail in ours:
        lines = mail.text.splitlines()
        forms = [
            mail.words,
            "\n".join(lines[:-1]),
            "\n".join(lines[: chance.randint(1, len(lines))]),
        ]
        forms.append(re.sub("<[^>]*>", "", mail.html.partition("<body")[2].partition(">")[2]))
        for body in forms:
            server.reply(mail, body, quote=False)
            assert server.boards() == before, body
            server.skip(hours=1)

    assert userids(server) == {"alice", "bob"}
    assert "unsubscribed" not in " ".join(mail.subject for mail in server.sent)
