from datetime import timedelta

import pytest
from sqlalchemy import select

from tests.mails import Mail, bounce, compose
from tests.scenes import in_one_scene
from turnpost.server.cli.doctor.sending_checks import check_sending
from turnpost.server.store import SentCopy

pytestmark = pytest.mark.slow

HOUR = timedelta(hours=1)


def bounce_three(server, diagnosis="5.1.1 No such user", change=lambda mail: mail):
    """Of bob's mail. Boards 1 to 3 then wait for alice."""
    for _ in range(3):
        sent = server.send("blobs challenge alice bob").to("bob")
        assert server.send_raw(bounce(change(sent), diagnosis), by="") == []


def is_paused(server):
    return "bob@example.com" not in [mail.to for mail in server.send("blobs challenge alice bob")]


def test_an_address_that_keeps_bouncing_is_paused_until_it_writes(server):
    bounce_three(server)

    assert is_paused(server)
    server.send("list", by="bob")
    assert not is_paused(server)


def test_a_bounce_counts_though_the_relay_replaced_the_message_id(server):
    def replaced(mail):
        return Mail(mail.to, mail.raw.replace(mail.message["Message-ID"].encode(), b"<1@ses>"))

    bounce_three(server, change=replaced)

    assert is_paused(server)


def test_a_forged_or_repeated_bounce_does_not_count(server, blobs):
    for number in range(3):
        forged = f"Message-ID: <m-2-{number}-1-{'a' * 20}@example.org>".encode()
        server.send_raw(bounce(blobs.to("bob")), by="")
        server.send_raw(bounce(Mail("bob@example.com", forged)), by="")

    assert not is_paused(server)


@in_one_scene("status", ["5.7.26", "5.4.5", "5.7.1", "5.7.708", "5.9.9"])
def test_the_clubs_own_fault_pauses_no_one_and_shows_for_a_day(server, status):
    def failures():
        with server.club.reading() as tx:
            return [each.found for each in check_sending(tx) if each.health == "failed"]

    bounce_three(server, f"{status} Sorry, bob@example.com")

    assert not is_paused(server)
    (found,) = failures()
    assert status in found and "bob@" not in found
    server.wait(days=1)
    assert failures() == []


def test_a_pause_ends_after_a_week_and_one_more_bounce_brings_it_back(server):
    bounce_three(server)

    server.wait(days=6, step=timedelta(days=1))
    assert is_paused(server)
    server.wait(days=1)
    server.send_raw(bounce(server.send("blobs challenge alice bob").to("bob")), by="")
    assert is_paused(server)


def test_bounces_that_are_weeks_apart_never_pause(server):
    for _ in range(4):
        server.send_raw(bounce(server.send("message alice secret bob", "Hi").to("bob")), by="")
        server.wait(days=8, step=timedelta(days=4))

    assert not is_paused(server)


def test_a_move_from_anywhere_ends_the_pause(server):
    bounce_three(server)
    server.move("alice", "a1")

    server.send("blobs move 1 bob secret d3", by="cafe")

    assert not is_paused(server)


@pytest.mark.whole_mail
def test_a_turn_that_bounced_through_the_clubs_fault_goes_again_three_times(server, blobs):
    mail, waits = server.move("alice", "a1").to("bob"), []
    for _ in range(4):
        server.send_raw(bounce(mail, "5.4.5 Daily limit"), by="")
        began = server.club.clock.now
        while server.club.clock.now - began < 20 * HOUR:
            if mails := server.wait(hours=1):
                mail = mails.to("bob")
                waits.append((server.club.clock.now - began) // HOUR)
                break

    assert waits == [1, 6, 18]
    assert server.reply(mail, "d3").to("alice").subject == "Blobs board 1: your move"


@pytest.mark.whole_mail
@in_one_scene(
    ("line", "reader"),
    [
        ("message alice secret bob", "bob"),
        ("reset bob", "bob"),
        ("blobs resign 1 alice secret", "bob"),
        ("blobs invite alice secret carol@example.com", "carol"),
    ],
)
def test_any_mail_that_bounced_through_the_clubs_fault_goes_again(server, blobs, line, reader):
    mail = server.send(line, "See you at noon").to(reader)
    for _ in range(2):
        server.send_raw(bounce(mail, "5.4.5 Daily limit"), by="")

    assert server.wait(days=1).only.raw == mail.raw


@pytest.mark.whole_mail
@in_one_scene("since", ["blobs move 1 bob secret d3", "blobs resign 1 bob secret"])
def test_a_board_does_not_go_again_once_its_position_is_past(server, blobs, since):
    server.send_raw(bounce(server.move("alice", "a1").to("bob"), "5.4.5"), by="")
    server.skip(minutes=1)
    server.send(since, by="bob")

    assert server.wait(days=1) == []


@pytest.mark.whole_mail
@pytest.mark.parametrize("ended_by", ["signoff", "time"])
def test_the_copy_of_a_sent_mail_is_unreadable_and_does_not_last(server, ended_by):
    mail = server.send("message alice secret bob", "See you at noon").to("bob")
    with server.club.reading() as tx:
        stored = str(tx.session.execute(select(SentCopy.key, SentCopy.content)).all())
    assert len(stored) > 1000 and "noon" not in stored and "bob@" not in stored
    if ended_by == "signoff":
        goodbye = server.send("signoff alice secret").only
        server.send_raw(bounce(goodbye, "5.4.5"), by="")
    else:
        server.wait(days=7)

    server.send_raw(bounce(mail, "5.4.5"), by="")

    assert server.wait(days=1) == []


@pytest.mark.parametrize(
    ("status", "ends"),
    [("5.0.0 Message rejected", "active"), ("5.7.28", "active"), ("5.2.2", "finished")],
)
def test_a_warning_that_bounces_counts_only_if_its_mailbox_is_at_fault(server, status, ends):
    server.act("blobs challenge -forfeittime=2 alice bob")
    server.play("a1 d3")

    for _ in range(5 * 8):
        for mail in server.wait(hours=3):
            server.send_raw(bounce(mail, status), by="")

    assert server.board()["status"] == ends
    server.wait(days=2, step=3 * HOUR)
    assert server.board()["reason"] == "alice ran out of time"


@pytest.mark.whole_mail
def test_a_bounce_in_prose_that_only_answers_our_mail_is_understood(server, blobs):
    parent = server.move("alice", "a1").to("bob").message["Message-ID"]
    said = "You have reached a limit for sending mail. Your message was not sent."
    raw = compose("Re: Blobs", said, by="mailer-daemon", headers={"In-Reply-To": parent})

    server.send_raw(raw, by="")

    assert server.wait(hours=1).only.subject == "Blobs board 1: your move"


def test_bounced_warnings_stall_a_board_for_two_weeks_at_most(server):
    server.act("blobs challenge -forfeittime=1 alice bob")
    server.play("a1 d3")

    for _ in range(2 * 17):
        for mail in server.wait(hours=12, step=12 * HOUR):
            server.send_raw(bounce(mail, "5.7.26"), by="")

    assert server.board()["reason"] == "alice ran out of time"


@pytest.mark.whole_mail
@pytest.mark.parametrize("bounces_first", [True, False])
def test_a_bounced_mail_goes_to_no_address_that_was_given_up(server, blobs, bounces_first):
    raw = bounce(server.move("alice", "a1").to("bob"), "5.7.1 Message rejected")
    if bounces_first:
        server.send_raw(raw, by="")
    request = server.send("change address bob secret new@example.net", by="bob")
    server.reply(request.to("new@example.net"), "yes")
    if not bounces_first:
        server.send_raw(raw, by="")

    assert server.wait(hours=2) == []


@pytest.mark.whole_mail
def test_another_players_signoff_stops_no_turn_from_going_again(server, blobs):
    server.sign_up("carol")
    turn = server.move("alice", "a1").to("bob")
    server.send("signoff carol secret", by="carol")

    server.send_raw(bounce(turn, "5.4.5 Daily limit"), by="")

    assert server.wait(hours=2).only.subject == turn.subject
