"""A system clock that is wrong for a while costs no one anything."""

from contextlib import contextmanager
from datetime import timedelta

import pytest

from tests.mails import compose
from turnpost.server.club.background import clocks
from turnpost.server.club.transaction.uptime import running_time
from turnpost.server.outgoing.blame import Blame
from turnpost.server.outgoing.carriers import Undelivered

pytestmark = pytest.mark.slow

YEAR, MINUTE = timedelta(days=365), timedelta(minutes=1)
# For so many ticks: between two, for a few seconds, and for some hours.
every_length = pytest.mark.parametrize("ticks", [0, 1, 4])


@contextmanager
def wrong_clock(server, ticks, by=YEAR):
    server.wait(hours=6)
    server.club.clock.now += by
    for _ in range(ticks):
        server.skip(hours=1)
        clocks.tick(server.club, longest_gap=timedelta(hours=1))
    yield
    server.club.clock.now -= by
    server.wait(minutes=2, step=MINUTE)


def uptime(server):
    with server.club.reading() as tx:
        return running_time(tx)


@every_length
@pytest.mark.parametrize("by", [YEAR, -YEAR])
def test_each_board_keeps_its_deadline_and_its_reminders(server, blobs, ticks, by):
    server.act("blobs challenge alice anyone")
    with wrong_clock(server, ticks, by):
        early = server.new_mail()
    before = uptime(server)

    assert len(early) == (2 if ticks > 1 and by == YEAR else 0)
    assert "This is a reminder" in server.wait(days=7).only.words
    assert uptime(server) - before == timedelta(days=7).total_seconds()
    assert "runs out at 15 Mar 2030, 12:00" in server.wait(days=6).only.words
    assert [board["status"] for board, *_ in server.boards()] == ["active", "open"]
    server.wait(days=2)
    assert server.board()["status"] == "cancelled"


@every_length
@pytest.mark.parametrize("by", [YEAR, -YEAR])
def test_a_move_made_meanwhile_costs_and_gains_no_time(server, ticks, by):
    server.act("blobs challenge -totaltime=10 alice bob")
    server.play("a1 d3")
    with wrong_clock(server, ticks, by):
        server.play("b1")

    assert "Deadline: 11 Mar 2030, " in server.send("blobs show 1").only.text
    assert "Deadline: 11 Mar 2030, " in server.play("a1").to("alice").text


@every_length
def test_mail_that_failed_meanwhile_is_tried_again_today(server, ticks):
    server.bag.failures["alice@example.com"] = Undelivered(Blame.MOMENT, "450 Later")
    server.send("list")
    with wrong_clock(server, ticks):
        server.send("help")
        server.bag.failures.clear()

    subjects = [mail.subject for mail in server.sent[-2:]]
    assert subjects == ["Turnpost: the games", "Turnpost: how to play"]


@every_length
def test_nothing_is_forgotten_early(server, ticks):
    raw = compose("blobs challenge alice bob")
    server.send_raw(raw)
    invitation = server.send("blobs invite alice secret carol@example.com").to("carol")
    with wrong_clock(server, ticks):
        pass

    assert server.send_raw(raw) == []
    assert ("carol", "Blobs board 2: your move") in server.reply(
        invitation, "carol secret"
    ).subjects


@every_length
def test_budgets_digests_and_vacations_begun_meanwhile_end_in_time(server, blobs, ticks):
    with wrong_clock(server, ticks):
        server.send("reset bob", by="bob")
        server.send("multiple", "set alice secret mail=daily\nvacation alice secret 2")

    assert "on vacation until 3 Mar 2030" in server.wait(days=1).only.words
    assert "a new password" in server.send("reset bob", by="bob").only.subject


@pytest.mark.parametrize("is_taken_meanwhile", [False, True])
def test_a_clock_that_is_behind_for_hours_costs_no_vacation(server, blobs, is_taken_meanwhile):
    server.wait(days=2)
    if not is_taken_meanwhile:
        server.act("vacation alice secret 30")
    with wrong_clock(server, ticks=20, by=-YEAR):
        if is_taken_meanwhile:
            server.act("vacation alice secret 30")

    assert server.wait(days=28, step=timedelta(days=1)) == []


def test_chat_from_the_wrong_time_is_in_one_digest(server, blobs):
    server.act("set bob secret mail=daily", by="bob")
    with wrong_clock(server, ticks=0):
        server.send("blobs chat 1 alice secret", "Once")

    assert "alice: Once" in server.wait(days=4).only.words
