import re
from datetime import timedelta

import pytest

from tests.mails import ADDRESS
from turnpost.server.outgoing import outbox, refusals, troubles
from turnpost.server.outgoing.blame import Blame
from turnpost.server.outgoing.carriers import Undelivered

DAILY = timedelta(days=1)
HOURLY = timedelta(hours=1)

pytestmark = pytest.mark.usefixtures("mail_without_pictures")


def start(server, options=""):
    """Board 1, with both first moves made, and alice to move."""
    server.act(f"blobs challenge {options} alice bob")
    server.play("a1 d3")


def status(server):
    return server.board()["status"]


def refuse_alice(server, answer):
    """As the relay's answer to her address would."""
    whose = refusals.of_recipient(answer, "alice@example.com", ADDRESS)
    server.bag.failures = {"alice@example.com": Undelivered(whose, answer)}


@pytest.mark.whole_mail
def test_a_slow_player_is_reminded_warned_and_then_forfeits(server):
    start(server)

    assert server.wait(days=6) == []
    assert "This is a reminder" in server.wait(days=1).only.words
    assert len(server.wait(days=12)) == 1
    assert "Warning: your time runs out at 22 Mar 2030" in server.wait(days=1).only.words
    server.wait(days=1)
    assert status(server) == "active"
    assert server.wait(hours=12).to("bob").subject == "Blobs board 1: bob won"
    assert server.board()["reason"] == "alice ran out of time"


def test_a_reminder_can_be_answered_and_a_move_resets_the_clock(server):
    start(server, "-nagtime=1 -forfeittime=3")

    server.reply(server.wait(days=1).only, "b1")

    assert {mail.to for mail in server.wait(days=3)} == {"bob@example.com"}
    assert status(server) == "active"


def test_zero_is_no_limit(server):
    start(server, "-nagtime=0 -forfeittime=0")

    assert server.wait(days=400, step=timedelta(days=40)) == []


def test_total_time_is_a_budget_for_the_whole_game(server):
    start(server, "-totaltime=5")
    server.wait(days=3)
    server.play("b1")
    server.wait(days=1)

    assert "Deadline: 7 Mar 2030, 12:00 UTC" in server.play("a1").to("alice").text
    server.wait(days=3)
    assert server.board()["winner"] == "bob"


def test_an_outage_costs_no_one_a_game(server):
    start(server)
    server.skip(days=60)

    assert "Warning" in server.wait(hours=2, step=HOURLY).only.words
    server.skip(days=60)
    server.wait(hours=23, step=HOURLY)
    assert status(server) == "active"
    server.wait(hours=3, step=HOURLY)
    assert status(server) == "finished"


def test_no_one_forfeits_while_the_warning_cannot_go_out(server, relay):
    start(server, "-forfeittime=2")
    relay.answers["MAIL"] = "451 Try later"
    server.wait(days=12)
    assert status(server) == "active"

    relay.answers.clear()

    assert any("Warning" in mail.words for mail in server.wait(hours=18))
    assert status(server) == "active"
    server.wait(days=1)
    assert status(server) == "finished"


def test_a_warning_that_is_refused_for_good_counts_and_ignores_set_mail(server, relay):
    start(server, "-forfeittime=2")
    server.send("blobs challenge -forfeittime=2 bob alice")
    server.play("a1 d3", board=2)
    server.send("set bob secret mail=off", by="bob")
    relay.answers["alice@example.com"] = "550 5.1.1 No such user"

    assert "Warning" in server.wait(days=3).to("bob").words
    assert status(server) == "finished"


def test_the_clocks_survive_a_restart(open_server):
    with open_server() as first:
        first.sign_up("alice", "bob")
        start(first, "-forfeittime=2")
        assert len(first.wait(days=1, hours=12)) == 1

    with open_server(clock=first.club.clock) as second:
        second.new_mail()
        assert {mail.subject for mail in second.wait(days=1)} == {"Blobs board 1: bob won"}


@pytest.mark.parametrize("options", ["", "-forfeittime=0"])
def test_a_board_on_which_not_both_have_moved_is_cancelled_after_two_weeks(server, options):
    server.act(f"blobs challenge {options} alice bob")
    server.play("a1")

    assert "the board is cancelled" in server.wait(days=13)[-1].words
    server.wait(days=1)
    assert status(server) == "active"
    assert server.wait(hours=6).to("alice").subject == "Blobs board 1: cancelled"


def test_a_vacation_stops_the_clocks_and_opponents_see_it(server):
    start(server, "-forfeittime=3")
    server.wait(days=1)
    server.act("vacation alice secret 10")

    shown = server.send("blobs show 1", by="bob").only.text
    assert "alice, on vacation until 12 Mar 2030" in shown
    assert "Deadline: 14 Mar 2030" in shown
    assert server.wait(days=10) == []
    server.wait(days=3)
    assert status(server) == "finished"


def test_a_vacation_can_end_early_and_a_year_has_45_days(server):
    start(server, "-forfeittime=3")
    server.act("vacation alice secret 40")
    server.wait(days=10, step=timedelta(days=1))

    assert "35 days of vacation left" in server.send("vacation alice secret 0").only.words
    assert "Deadline: 14 Mar 2030" in server.send("blobs show 1").only.text
    assert "35 left" in server.refusal("vacation alice secret 36").words
    assert "35 left" in server.refusal(f"vacation alice secret {'9' * 50}").words
    assert "whole number" in server.refusal("vacation alice secret -1").words
    server.skip(days=300)
    assert "on vacation" in server.send("vacation alice secret 45 days").only.subject


def test_moving_each_day_does_not_stretch_the_total_time(server):
    start(server, "-totaltime=2")
    assert "Warning" in server.wait(hours=42, step=2 * HOURLY).only.words
    server.play("b1 a1")
    server.skip(days=3)  # An outage still does not count.

    assert server.wait(hours=4, step=HOURLY) == []
    assert server.wait(hours=8, step=HOURLY).to("bob").subject == "Blobs board 1: bob won"


@pytest.mark.parametrize(("pair", "days"), [("alice bob", 14), ("anyone alice", 30)])
@pytest.mark.parametrize("is_away_first", [True, False])
def test_no_clock_runs_during_a_vacation(server, pair, days, is_away_first):
    lines = ["vacation alice secret 40", f"blobs challenge -nagtime=0 {pair}"]
    for line in lines if is_away_first else reversed(lines):
        server.send(line)

    assert server.wait(days=40 + days - 2, step=2 * DAILY) == []
    assert "Warning" in server.wait(days=1).only.words
    server.wait(days=2)
    assert status(server) == "cancelled"


def test_a_vacation_that_ends_at_once_costs_its_first_day(server):
    for left in (44, 43):
        server.act("vacation alice secret 1")
        assert f"{left} days of vacation left" in server.act("vacation alice secret 0").only.words
        server.skip(days=1)


def test_a_vacation_is_corrected_on_its_first_day_at_no_cost_and_no_gain(server):
    start(server, "-forfeittime=3")
    for days in (0, 45, 10, 0, 45, 5):
        words = server.act(f"vacation alice secret {days}").only.words
        server.skip(hours=3)

    assert "until 6 Mar 2030, 15:00" in words and "40 days of vacation left" in words
    assert "Deadline: 9 Mar 2030, 09:00" in server.act("blobs show 1").only.text


@pytest.mark.parametrize(("days_later", "left"), [(11, 35), (45, 1), (366, 45)])
def test_a_day_of_vacation_counts_in_the_year_in_which_it_begins(server, days_later, left):
    server.skip(days=305)
    assert "until 14 Feb 2031" in server.act("vacation alice secret 45").only.words
    server.skip(days=days_later)

    assert f"you have {left} left" in server.why_not("vacation alice secret 46")


def test_a_warning_tries_a_paused_address_again(server):
    start(server, "-forfeittime=2")
    server.bag.failures["alice@example.com"] = Undelivered(Blame.RECIPIENT, "550 5.2.2 Full")
    for _ in range(3):
        server.act("blobs challenge -forfeittime=0 bob alice", by="bob")
    server.bag.failures.clear()
    assert server.send("blobs challenge bob alice", by="bob").only.to == "bob@example.com"

    assert "Warning" in server.wait(days=1).to("alice").words


def test_a_warning_that_the_admin_drops_does_not_count(server):
    start(server, "-forfeittime=2")
    server.bag.failures["alice@example.com"] = Undelivered(Blame.CARRIER, "down")
    server.wait(days=1)
    server.club.run(lambda tx: outbox.drop(tx.session, *outbox.unsent(tx.session)))

    server.wait(days=3)
    assert status(server) == "active"
    server.bag.failures.clear()
    assert "Warning" in server.wait(hours=6).only.words


@pytest.mark.parametrize(
    ("answer", "result"),
    [
        ("554 5.7.1 <alice@example.com>: Recipient address rejected: Access denied", "active"),
        ("550 5.7.0 Not permitted by local policy", "active"),
        ("554 5.3.5 Local configuration problem", "active"),
        ("554 Transaction failed", "active"),
        ("503 Bad sequence of commands", "active"),
        ("550 Unrouteable address", "finished"),
        ("550 Request failed; Mailbox unavailable", "active"),
        ("550 No such user at 10.5.7.1", "finished"),
        ("556 5.1.10 Recipient address has null MX", "finished"),
    ],
)
@pytest.mark.slow
def test_only_a_refusal_about_the_mailbox_stands_for_a_warning(server, answer, result):
    start(server, "-forfeittime=2")
    refuse_alice(server, answer)

    server.wait(days=3)

    assert status(server) == result


@pytest.mark.slow
@pytest.mark.parametrize("answer", ["452 4.2.2 Full", "550 No", "550 5.4.5 Daily limit"])
def test_a_warning_that_never_goes_out_stalls_a_board_for_two_weeks(server, answer):
    start(server, "-forfeittime=2")
    refuse_alice(server, answer)

    server.wait(days=15, step=DAILY)
    assert status(server) == "active"
    server.wait(days=1, step=DAILY)
    assert server.board()["reason"] == "alice ran out of time"


@pytest.mark.parametrize("pause", ["outage", "vacation"])
def test_neither_an_outage_nor_a_vacation_uses_up_the_two_weeks(server, pause):
    start(server, "-forfeittime=2")
    refuse_alice(server, "452 4.2.2 Full")
    server.wait(days=3, step=DAILY)
    if pause == "vacation":
        server.act("vacation alice secret 20")
        server.wait(days=20, step=10 * DAILY)
    else:
        server.skip(days=20)

    server.wait(days=12, step=3 * DAILY)

    assert status(server) == "active"


@pytest.mark.slow
def test_a_warning_that_goes_out_just_before_the_bound_still_gives_its_day(server):
    start(server, "-forfeittime=2")
    refuse_alice(server, "550 5.4.5 Daily limit")
    server.wait(days=15, hours=12, step=DAILY)
    server.bag.failures.clear()

    assert "Warning" in server.wait(hours=24).only.words
    assert status(server) == "active"


def test_a_reset_code_has_its_day_from_when_it_goes_out(server):
    refuse_alice(server, "550 5.4.5 Daily limit")
    server.act("reset alice")
    server.wait(days=2, step=DAILY)
    server.bag.failures.clear()
    mails = server.wait(hours=1)
    (code,) = re.findall(r"reset alice (\w{16})", " ".join(mail.words for mail in mails))

    server.skip(hours=24)
    assert "more than a day old" in server.why_not(f"reset alice {code} another")
    server.skip(hours=-1)
    assert server.act(f"reset alice {code} another")


@pytest.mark.slow
def test_time_in_which_the_clubs_mail_is_held_is_not_charged_to_a_total(server):
    start(server, "-totaltime=3")
    server.bag.failures["alice@example.com"] = Undelivered(Blame.ACCOUNT, "554 Sending paused")
    server.send("list")
    server.wait(days=4)
    server.bag.failures.clear()
    server.wait(hours=1)
    server.play("b1 a1")

    server.wait(days=2)

    assert status(server) == "active"


@pytest.mark.parametrize("at_last", [None, Undelivered(Blame.RECIPIENT, "550 5.1.1 Gone")])
def test_a_warning_to_an_address_that_was_given_up_meanwhile_does_not_count(server, at_last):
    start(server, "-forfeittime=2")
    server.bag.failures["alice@example.com"] = Undelivered(Blame.MOMENT, "452 4.2.2 Full")
    server.wait(days=1)
    moving = server.send("change address alice secret", by="alice@example.net")
    server.reply(moving.about("confirm your address"), "yes")
    server.bag.failures = {"alice@example.com": at_last} if at_last else {}

    assert "Warning" in server.wait(hours=36).to("alice@example.net").words
    assert status(server) == "active"
    server.wait(days=1)
    assert status(server) == "finished"


def test_a_warning_that_our_relay_will_not_carry_does_not_count(server, relay):
    start(server, "-forfeittime=2")
    relay.answers["DATA"] = "554 5.7.1 Message rejected as spam"
    server.wait(days=4)
    assert status(server) == "active"

    relay.answers.clear()

    assert "Warning" in server.wait(hours=6).only.words
    server.wait(days=2)
    assert status(server) == "finished"


def test_the_warning_for_one_move_does_not_stand_for_the_total_time(server):
    start(server, "-forfeittime=2 -totaltime=3")
    assert "Warning" in server.wait(hours=48, step=2 * HOURLY).only.words
    server.play("b1 a1")

    assert "runs out at 4 Mar 2030, 12:00" in server.wait(hours=20, step=2 * HOURLY).only.words
    assert status(server) == "active"


@pytest.mark.slow
@pytest.mark.parametrize("hours", [1, 20])
def test_an_outage_is_given_back_to_the_total_time_and_voids_its_warning(server, hours):
    start(server, "-totaltime=10 -nagtime=4")
    server.wait(hours=1)
    server.skip(days=12)
    server.wait(minutes=2, step=timedelta(minutes=1))
    server.wait(hours=hours, step=HOURLY)
    assert "your time ran out" in server.sent[-1].words
    server.play("b1 a1")

    mails = server.wait(days=9, hours=6)

    assert [mail.words[:7] for mail in mails] == ["This is", "This is", "Warning"]
    assert status(server) == "active"


def test_a_total_time_that_is_used_up_shows_what_is_left_of_the_day(server):
    start(server, "-totaltime=2")
    server.bag.failures["alice@example.com"] = Undelivered(Blame.MOMENT, "450 Later")
    server.wait(days=3)
    server.bag.failures.clear()
    server.wait(hours=18)

    assert "Deadline: 6 Mar 2030, 00:00" in server.play("b1 a1").to("alice").text


def test_a_mailbox_that_cannot_be_read_stops_the_clocks_for_two_weeks_at_most(start_server):
    server = start_server(imap={"host": "localhost", "username": "club", "password": "secret"})
    server.sign_up("alice", "bob")
    start(server, "-forfeittime=2")
    failure = Undelivered(Blame.CARRIER, "BAD User is authenticated but not connected")
    server.club.run(lambda tx: troubles.note(tx.session, troubles.Source.MAILBOX, failure, tx.now))

    server.wait(days=15, step=DAILY)
    assert status(server) == "active"
    server.wait(days=3, step=DAILY)
    assert status(server) == "finished"
