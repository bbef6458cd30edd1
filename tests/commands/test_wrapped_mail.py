"""Mail as clients and hosts wrap it, from its bytes to its effect."""

import email
import html
import re
from pathlib import Path

import pytest

from tests.commands.effects import chat_in
from tests.mails import ADDRESS
from tests.scenes import in_one_scene

CASES = sorted((Path(__file__).parent / "cases" / "mail").glob("*.eml"))
COMMAND = "gobblet move 1 alice secret L5"

pytestmark = pytest.mark.whole_mail


@pytest.fixture
def board(server):
    return server.send("gobblet challenge alice bob").to("alice")


@in_one_scene("file", CASES)
def test_each_mail_of_the_folder(server, board, file):
    blanks = {
        "FROM": board.to,
        "TO": board.message["Reply-To"],
        "IN_REPLY_TO": board.message["Message-ID"],
        "SUBJECT": board.subject,
        "QUOTED": "\n".join(f"> {line}" for line in board.text.splitlines()),
        "BARE": board.text,
        "BARE_HTML": html.escape(board.text),
        "MOVE": "L5",
        "COMMAND": COMMAND,
    }
    text = re.sub(r"\{(\w+)\}", lambda blank: blanks[blank[1]], file.read_text("utf-8"))
    head = email.message_from_string(text)
    raw = f"Message-ID: <1@example.com>\n{text}".replace("\n", "\r\n").encode()

    mails = server.send_raw(raw, by=head["X-Envelope-From"] or "alice", to=head["To"])

    result = file.stem.partition("-")[0]
    assert server.board()["moves"] == ["L5"] * (result == "plays")
    assert chat_in(mails) == ""
    assert len(mails) == {"plays": 2, "told": 1, "private": 0}[result]


@in_one_scene(
    "head",
    [
        "Am 9. Mai 2027 um 08:41 Alice <alice@example.com>",
        "Jane Doe, 08:41",
        "Earlier I sent this:",
    ],
)
def test_the_sender_is_told_of_a_command_in_old_text(server, board, head):
    mail = server.send("Re: my turn", f"One moment.\n\n{head}\n\n{COMMAND}").only

    assert "1 command stood in what looks like an older mail" in mail.words


def test_a_move_and_chat_above_our_unmarked_mail_both_count(server, board):
    old = f"Fri, 1 Mar 2030 12:00 Turnpost <{ADDRESS}>\n\n{board.text}"

    mails = server.reply(board, f"Good luck!\nL5 please\n\n{old}", quote=False)

    assert (server.board()["moves"], chat_in(mails)) == (["L5"], "Good luck!")


def test_a_move_in_what_may_be_old_text_is_asked_about(server, board):
    question = server.reply(board, "Hm.\n\n==== earlier mail ====\nL5", quote=False).only

    assert question.subject.endswith("do you want to play L5?")


def test_the_sender_of_an_encrypted_reply_is_told(server, board):
    armour = "-----BEGIN PGP MESSAGE-----\n\naW52ZW50ZWQ=\n-----END PGP MESSAGE-----"

    assert "since it is encrypted" in server.reply(board, armour, quote=False).only.words
