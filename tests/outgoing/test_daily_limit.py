import random
from collections import Counter
from datetime import timedelta

import pytest
from sqlalchemy import select

from tests.mails import compose
from turnpost.server.outgoing import troubles
from turnpost.server.store import MailPriority, Outgoing

pytestmark = pytest.mark.slow


def waiting(server):
    with server.club.reading() as tx:
        return Counter(
            MailPriority(priority).name
            for priority in tx.session.scalars(select(Outgoing.priority))
        )


def alarm(server):
    with server.club.reading() as tx:
        return troubles.alarm(tx.session, tx.settings.delivery.daily_limit, tx.now)


def spend(server, until):
    while len(server.sent) < until:
        assert server.send("list")


def test_over_a_day_with_spam_each_turn_and_warning_goes_out_at_once(start_server):
    server = start_server(delivery={"daily_limit": 100})
    server.sign_up("alice", "bob", "carol", "dave", "erin", "frank")
    server.send("multiple", "blobs challenge -forfeittime=1 alice bob\n" * 2)
    for other, rival in (("carol", "dave"), ("erin", "frank")):
        server.send("multiple", f"gobblet challenge -size=4 {other} {rival}\n" * 4, by=other)
    chance, warnings, to_strangers_at = random.Random(13), 0, []
    turns = [(b, m) for m in ("L1", "L16", "L2", "L15", "L3") for b in range(3, 11)]

    for hour in range(24):
        for number in range(3):
            subject = chance.choice(["Cheap watches", "help"])
            before = len(server.sent)
            to_strangers_at += [
                before for _ in server.send(subject, by=f"{hour}.{number}@spam.example")
            ]
        for board, move in turns[hour * 2 : hour * 2 + 2]:
            mover = server.board(board)["turn"]
            assert "your move" in server.move(mover, move, board)[-1].subject
        warnings += sum("Warning:" in mail.text for mail in server.wait(hours=1))
        assert waiting(server)["TURN"] == 0

    assert warnings == 2
    assert 80 < len(server.sent) <= 100
    assert 10 < len(to_strangers_at) <= 15 and max(to_strangers_at) < 60
    assert alarm(server) is None


def test_each_kind_stops_at_its_share_and_goes_on_a_day_later(start_server):
    server = start_server(delivery={"daily_limit": 20})
    server.sign_up("alice", "bob")
    server.send("blobs challenge alice bob")

    spend(server, 10)
    assert server.send("Cheap watches", by="spam") == []
    assert server.move("alice", "a1").only.subject == "Blobs board 1: your move"
    assert server.send("help", by="carol")
    spend(server, 12)
    assert server.send("help", by="dave") == []
    spend(server, 16)
    assert server.send("list") == []
    assert server.move("bob", "d3").only.to == "alice@example.com"  # Past her answer.
    assert "reset" in server.send("reset bob", by="bob").only.text
    server.play("b1 a1")
    assert (len(server.sent), alarm(server)) == (20, None)
    assert server.play("b1") == []
    assert alarm(server) == "turns are held: the daily limit is used up"

    assert server.wait(hours=23) == []
    assert waiting(server) == {"TURN": 1, "MEMBER": 1, "STRANGER": 1}
    assert len(server.wait(hours=1, minutes=5)) == 3


def test_a_backlog_spends_nothing_on_copies_that_its_turns_need(start_server):
    server = start_server(delivery={"daily_limit": 24})
    server.sign_up("alice", "bob")
    for _ in range(20):
        server.send("blobs challenge alice bob")
        server.skip(days=1, minutes=5)
    for board in range(1, 21):
        server.submit(compose(f"blobs move {board} alice secret a1"))

    assert [mail.to for mail in server.new_mail()] == ["bob@example.com"] * 20


def test_the_count_outlasts_a_restart(open_server):
    with open_server(delivery={"daily_limit": 5}) as server:
        server.sign_up("alice")
        spend(server, 4)
    with open_server(delivery={"daily_limit": 5}) as server:
        assert server.send("list") == []


def test_no_one_loses_on_time_while_their_warning_waits(start_server):
    server = start_server(delivery={"daily_limit": 1000})
    server.sign_up("alice", "bob")
    server.send("multiple", "blobs challenge -forfeittime=1 alice bob\n" * 4)
    object.__setattr__(server.club.settings.delivery, "daily_limit", 1)

    server.wait(days=3, step=timedelta(hours=3))

    assert server.board(4)["status"] == "active"
    object.__setattr__(server.club.settings.delivery, "daily_limit", 1000)
    server.wait(days=2)
    assert server.board(4)["status"] == "cancelled"


def test_strangers_mail_that_never_finds_room_is_given_up_on(start_server):
    server = start_server(delivery={"daily_limit": 5})
    for number in range(10):
        server.send("help", by=f"stranger{number}")

    server.wait(days=7)

    assert len(server.sent) < 7
    assert server.wait(days=2) == []


def test_what_needs_no_password_cannot_spend_the_reserve(start_server):
    server = start_server(delivery={"daily_limit": 40}, signup="confirm")
    for who in ("alice", "bob"):
        server.reply(server.send(f"signup {who} secret", by=who).only, "yes")
    server.send("blobs challenge alice bob")
    for number in range(20):
        server.send("blobs challenge alice bob", by=f"stranger{number}")
    assert "confirm" in server.send("signup carol secret", by="carol").only.subject
    for _ in range(30):
        server.send("blobs show 1")

    assert len(server.sent) == 32
    assert server.move("alice", "a1").only.subject == "Blobs board 1: your move"


def test_a_held_board_is_dropped_once_a_later_position_has_gone(start_server):
    server = start_server(delivery={"daily_limit": 10})
    server.sign_up("alice", "bob")
    server.send("blobs challenge alice bob")
    spend(server, 8)
    server.send("blobs show 1", by="bob")
    server.send("blobs chat 1 alice secret", "Hello")

    assert server.move("alice", "a1").only.to == "bob@example.com"

    (late,) = [mail for mail in server.wait(days=2) if mail.to == "bob@example.com"]
    assert "alice: Hello" in late.text
