"""A stranger who guesses under a forged `From` cannot keep the player out, and learns nothing."""

import pytest
from sqlalchemy import select

from tests.mails import compose
from tests.scenes import in_one_scene
from turnpost.server.store import HeldMail, Model

pytestmark = pytest.mark.slow

MOVE = "blobs move 1 alice secret a1"


@pytest.fixture(autouse=True)
def locked_out(server, blobs):
    server.send("multiple", "blobs move 1 alice guess a1\n" * 10)


def test_a_command_runs_with_its_chat_once_she_says_yes_and_only_once(server):
    server.act("blobs queue 1 bob secret if a1 then b1", by="bob")
    question = server.send(MOVE, "Good luck").only
    assert "blobs move on board 1" in question.words
    assert server.board()["moves"] == []

    assert "Good luck" in server.reply(question, "Yes", by="alice+phone").to("bob").text

    assert "answered that question already" in server.reply(question, "yes").only.words
    assert server.board()["moves"] == ["a1", "b1"]


def test_a_wrong_password_looks_like_a_right_one_until_she_says_yes(server):
    server.club._verified.clear()
    codes = [server.submit(compose(line)) for line in (MOVE, MOVE.replace("secret", "guess"))]
    right, wrong = server.new_mail()

    assert [(code, "mails=1" in text) for code, text in codes] == [(250, True)] * 2
    assert (right.subject, right.text) == (wrong.subject, wrong.text)
    assert server.club._verified == {}  # Neither was tried.
    assert "wrong password" in server.reply(wrong, "yes").only.words
    assert server.board()["moves"] == []


def test_no_password_of_a_held_mail_is_stored_in_the_clear(server):
    question = server.send("change password alice secret zq-new").only
    token = question.header("Reply-To").partition("+")[2].partition("@")[0]

    with server.club.reading() as tx:
        rows = str([tx.session.execute(select(t)).all() for t in Model.metadata.sorted_tables])
    assert [word for word in ("secret", "zq-new", token) if word in rows] == []
    assert "has changed" in server.reply(question, "yes").only.subject
    assert len(server.send("blobs move 1 alice zq-new a1")) == 2


@in_one_scene(
    ("meanwhile", "by", "cause"),
    [
        (lambda server, _: server.skip(days=1), "alice", "more than a day old"),
        (lambda server, asked: server.reply(asked, "no"), "alice", "answered that question"),
        (lambda server, _: (server.skip(hours=1), server.play("a1 b1")), "alice", "has changed"),
        (lambda *_: None, "mallory", "no command"),
    ],
)
def test_these_answers_run_nothing(server, meanwhile, by, cause):
    question = server.send(MOVE).only
    meanwhile(server, question)
    before = server.boards()

    assert cause in server.reply(question, "yes", by=by).only.words
    assert server.boards() == before


def test_an_unclear_answer_is_asked_about_again(server):
    again = server.reply(server.send(MOVE).only, "What is this about?").only

    assert "only yes or no" in again.words
    server.reply(again, "yes")
    assert server.board()["moves"] == ["a1"]


def test_a_scripts_move_is_held_too(server):
    server.reply(server.send(MOVE, headers={"Auto-Submitted": "auto-generated"}).only, "yes")

    assert server.board()["moves"] == ["a1"]


def test_guesses_that_she_confirms_have_a_limit_too(server):
    question = server.send("multiple", "blobs move 1 alice guess a1\n" * 10 + MOVE).only

    report = server.reply(question, "yes").about("refused")

    assert (report.text.count("the wrong password"), server.board()["moves"]) == (10, [])


@in_one_scene("body", [f"{MOVE}\nset bob secret mail=off", f"{MOVE}\n" + "Some words.\n" * 1000])
def test_a_mail_that_is_long_or_not_hers_alone_is_refused_with_the_way_out(server, body):
    assert "a short mail from your own address" in server.send("", body).to("alice").words
    assert server.board()["moves"] == []


@in_one_scene(
    "end",
    [
        lambda server: server.reply(server.send("signoff alice secret").only, "yes"),
        lambda server: server.wait(days=3),
    ],
)
def test_a_held_mail_is_erased_with_its_player_or_when_it_lapses(server, end):
    server.send(MOVE)

    end(server)

    with server.club.reading() as tx:
        assert tx.session.scalars(select(HeldMail)).all() == []
