"""The IMAP reader, against Dovecot."""

import logging
import threading
from contextlib import contextmanager
from datetime import timedelta

import pytest
from imapclient import IMAPClient

from tests.harness import Clock, running_server
from tests.live.hosts import PASSWORD
from tests.loopback import metrics_of, wait_until
from tests.mails import Mails, bounce, compose
from turnpost.server.cli.doctor.sending_checks import check_sending
from turnpost.server.config.settings import SetupError
from turnpost.server.intake import reception
from turnpost.server.intake.imap import connection, reader
from turnpost.server.intake.imap.connection import Mailbox
from turnpost.server.isolation.processes import NoProcess
from turnpost.server.store import Database, Unavailable

NO_ID = {"Message-ID": None}  # Such a mail is never taken for a repeat, so only its UID guards it.


@pytest.fixture
def reading(tmp_path, relay, dovecot, caplog, monkeypatch):
    """Runs a server, once it reads the mailbox."""
    monkeypatch.setattr(connection, "_STOP_CHECK_SECONDS", 0.05)
    caplog.set_level(logging.INFO, "turnpost")
    clock = Clock()

    @contextmanager
    def run(imap=None, **settings):
        before = caplog.text.count("Reading INBOX")
        settings["imap"] = dovecot.settings | {"poll_seconds": 0.2} | (imap or {})
        settings["web"] = {"enabled": False}
        with running_server(tmp_path / "data", relay, clock=clock, **settings) as server:
            wait_until(lambda: caplog.text.count("Reading INBOX") > before)
            yield server

    return run


@pytest.fixture
def quick_reconnection(monkeypatch):
    monkeypatch.setattr(reader, "_FIRST_WAIT_SECONDS", 0.2)


def ask(dovecot, who, line="help", **how):
    dovecot.deliver(compose(line, by=who, **how), return_path=f"{who}@example.com")


def answered_up_to(server, last):
    """Who has had a reply, once `last` has."""
    wait_until(lambda: any(mail.to.startswith(last) for mail in server.relay.mails))
    server.new_mail()
    return sorted(mail.to.partition("@")[0] for mail in server.relay.mails)


def doctors_complaint(server):
    with server.club.reading() as tx:
        return "".join(f"{f.found} {f.mend}" for f in check_sending(tx) if f.health == "failed")


def refuse(monkeypatch, command, answer, uid=None):
    """Have the host answer so to this command, or to those that name this UID."""
    run = getattr(IMAPClient, command)

    def refusing(client, *arguments, **options):
        if uid is None or uid in arguments[0]:
            raise IMAPClient.Error(answer)
        return run(client, *arguments, **options)

    monkeypatch.setattr(IMAPClient, command, refusing)


def test_kept_mail_runs_once_across_a_restart_and_a_new_uidvalidity(
    each_database, reading, dovecot
):
    ask(dovecot, "old", headers=NO_ID)
    with reading({"delete": False}) as server:
        ask(dovecot, "alice", headers=NO_ID)
        assert answered_up_to(server, "alice") == ["alice"]
    ask(dovecot, "bob", headers=NO_ID)
    with reading({"delete": False}) as server:
        assert answered_up_to(server, "bob") == ["alice", "bob"]

    ask(dovecot, "carol", headers=NO_ID)
    ask(dovecot, "alice", headers=NO_ID)
    dovecot.renumber()
    with reading({"delete": False}) as server:
        ask(dovecot, "dave")
        assert answered_up_to(server, "dave") == ["alice", "alice", "bob", "carol", "dave"]

    assert len(dovecot.subjects()) == 6


@pytest.mark.usefixtures("quick_reconnection")
def test_after_a_dropped_connection_a_mail_that_ran_is_deleted_and_not_run_again(
    reading, dovecot, monkeypatch, caplog
):
    delete = Mailbox.delete

    def hang_up_first(mailbox, uid):
        monkeypatch.setattr(Mailbox, "delete", delete)
        dovecot.hang_up()
        wait_until(lambda: not mailbox.uids())  # Raises once the connection is gone.

    monkeypatch.setattr(Mailbox, "delete", hang_up_first)
    with reading({"security": "starttls", "port": dovecot.starttls_port, "idle": False}) as server:
        ask(dovecot, "alice", headers=NO_ID)
        wait_until(lambda: "is not being read" in caplog.text)
        ask(dovecot, "bob")

        assert answered_up_to(server, "bob") == ["alice", "bob"]
        wait_until(lambda: dovecot.subjects() == [])


def test_a_mail_that_is_put_off_holds_up_no_other_and_runs_later(reading, dovecot):
    budgets = {"commands_per_hour": 1}
    with reading(budgets=budgets) as server:
        for who in ("alice", "alice", "bob"):
            ask(dovecot, who)
        assert answered_up_to(server, "bob") == ["alice", "bob"]

    with reading(budgets=budgets) as server:
        server.skip(hours=1)
        wait_until(lambda: dovecot.subjects() == [])
        assert answered_up_to(server, "bob") == ["alice", "alice", "bob"]


@pytest.mark.usefixtures("quick_reconnection")
def test_a_mail_that_the_host_cannot_serve_holds_up_no_other(reading, dovecot, monkeypatch):
    content = Mailbox.content

    def all_but_the_first(mailbox, uid, most):
        if uid == 1:
            raise IMAPClient.Error("NO Some messages could not be fetched")
        return content(mailbox, uid, most)

    with reading() as server:
        with monkeypatch.context() as fault:
            fault.setattr(Mailbox, "content", all_but_the_first)
            ask(dovecot, "alice")
            ask(dovecot, "bob")
            assert answered_up_to(server, "bob") == ["bob"]
            assert "UID 1" in doctors_complaint(server)

        assert answered_up_to(server, "alice") == ["alice", "bob"]
        wait_until(lambda: not doctors_complaint(server))


@pytest.mark.usefixtures("quick_reconnection")
@pytest.mark.parametrize(("days", "moves"), [(5, 3), (17, 2)])
def test_the_clocks_wait_up_to_two_weeks_for_a_move_that_cannot_be_read(
    reading, dovecot, monkeypatch, days, moves
):
    with reading() as server:
        server.sign_up("alice", "bob")
        server.send("blobs challenge -forfeittime=2 alice bob")
        server.play("a1 d3")
        with monkeypatch.context() as outage:
            refuse(outage, "noop", "BAD User is authenticated but not connected")
            assert "could not read" in wait_until(lambda: doctors_complaint(server))
            ask(dovecot, "alice", "blobs move 1 alice secret b1")
            server.wait(days=days, step=timedelta(days=1))

        wait_until(lambda: not doctors_complaint(server))
        assert len(server.board()["moves"]) == moves


def test_a_mail_that_no_process_can_read_is_the_clubs_trouble(reading, dovecot, monkeypatch):
    def fail(*_):
        raise NoProcess("out of memory")

    with reading() as server:
        with monkeypatch.context() as fault:
            fault.setattr(reception, "read_in_worker", fail)
            ask(dovecot, "alice")
            wait_until(lambda: "UID 1" in doctors_complaint(server))

        assert answered_up_to(server, "alice") == ["alice"]
        wait_until(lambda: not doctors_complaint(server))


def test_an_old_mail_that_the_host_cannot_serve_stops_nothing(reading, dovecot, monkeypatch):
    for who in ("old1", "old2", "old3"):
        ask(dovecot, who)
    with monkeypatch.context() as fault:
        refuse(fault, "fetch", "NO Some messages could not be fetched", uid=2)
        with reading() as server:
            ask(dovecot, "alice")
            assert answered_up_to(server, "alice") == ["alice"]

    with reading() as server:
        ask(dovecot, "bob")
        assert answered_up_to(server, "bob") == ["alice", "bob"]


@pytest.mark.usefixtures("quick_reconnection")
def test_after_a_renumbering_no_mail_is_guessed_to_be_new(reading, dovecot, monkeypatch):
    with reading({"delete": False}) as server:
        ask(dovecot, "alice", headers=NO_ID)
        answered_up_to(server, "alice")
        with monkeypatch.context() as fault:
            refuse(fault, "fetch", "NO Not now")
            with monkeypatch.context() as outage:
                refuse(outage, "select_folder", "NO Moving")
                dovecot.hang_up()
                wait_until(lambda: "Moving" in doctors_complaint(server))
                dovecot.renumber()
            wait_until(lambda: "renumbered" in doctors_complaint(server))
        ask(dovecot, "bob")

        assert answered_up_to(server, "bob") == ["alice", "bob"]


def test_a_mail_that_the_host_will_not_delete_stops_nothing(reading, dovecot, monkeypatch):
    with monkeypatch.context() as fault:
        refuse(fault, "expunge", "NO EXPUNGE failed")
        with reading() as server:
            ask(dovecot, "alice", headers=NO_ID)
            answered_up_to(server, "alice")
        with reading() as server:
            ask(dovecot, "bob")
            assert answered_up_to(server, "bob") == ["alice", "bob"]

    with reading():
        wait_until(lambda: dovecot.subjects() == [])


@pytest.mark.usefixtures("quick_reconnection")
def test_while_the_database_is_down_mail_stays_and_keeps_its_order(
    reading, dovecot, monkeypatch, caplog
):
    def fail(database):
        raise Unavailable("down")

    with reading() as server:
        with monkeypatch.context() as outage:
            outage.setattr(Database, "writing", fail)
            ask(dovecot, "alice", "signup alice secret")
            wait_until(lambda: "waits for the database" in caplog.text)
        ask(dovecot, "alice", "blobs challenge alice alice")

        assert wait_until(server.board)["players"] == ["alice", "alice"]


def test_what_is_not_ours_or_too_large_is_left_and_a_bounce_is_not_answered(
    reading, dovecot, caplog
):
    caplog.set_level(logging.DEBUG)
    with reading(limits={"mail_bytes": 2000}) as server:
        ask(dovecot, "carol", "lunch", to="admin@example.org")
        ask(dovecot, "dave", "help me", body="too much\n" * 300)
        dovecot.deliver(compose("help", by="erin"), return_path="")
        ask(dovecot, "frank", "away", body="too much\n" * 300, headers={"Precedence": "bulk"})
        ask(dovecot, "alice", "signup alice hunter2")

        assert answered_up_to(server, "alice") == ["alice", "dave"]
        wait_until(lambda: dovecot.subjects() == ["lunch", "help me", "help", "away"])
    assert "the limit is 2000 bytes" in Mails(server.sent).to("dave").words

    assert "the limit is 2000 bytes" in caplog.text
    assert "hunter2" not in caplog.text and PASSWORD not in caplog.text


def test_a_providers_notice_is_left_unread_and_our_own_bounce_is_deleted(reading, dovecot):
    with reading() as server:
        ask(dovecot, "alice")
        answered_up_to(server, "alice")
        dovecot.deliver(bounce(server.sent[0]), return_path="")
        ask(dovecot, "postmaster", "Mailbox nearly full", body="Buy more.\n\nHelp\n")
        ask(dovecot, "no-reply", "Add recovery email")
        ask(dovecot, "support", "Reset your password")
        ask(dovecot, "bob", "Hello", body="signup bob secret")
        ask(dovecot, "carol", "blobs mvoe 1 bob secret a1")

        assert answered_up_to(server, "carol") == ["alice", "bob", "carol", "support"]
        notices = ["Mailbox nearly full", "Add recovery email", "Reset your password"]
        wait_until(lambda: dovecot.subjects() == notices)
    assert not list(dovecot.folder.glob("home/Maildir/cur/*:2,*S*"))


def test_a_respelt_host_plays_the_waiting_moves_and_not_the_old_mail(
    each_database, reading, dovecot, caplog
):
    ask(dovecot, "old", headers=NO_ID)
    with reading({"delete": False}) as server:
        ask(dovecot, "alice", headers=NO_ID)
        assert answered_up_to(server, "alice") == ["alice"]
    ask(dovecot, "bob", headers=NO_ID)

    with reading({"delete": False, "host": "localhost"}) as server:
        assert answered_up_to(server, "bob") == ["alice", "bob"]
    assert caplog.text.count("its mails are left alone: 1.") == 1


def test_two_servers_on_one_mailbox_run_each_mail_once(each_database, reading, dovecot):
    senders = [f"player{number}" for number in range(8)]
    with reading() as server, reading():
        for who in senders:
            ask(dovecot, who, headers=NO_ID)
        wait_until(lambda: dovecot.subjects() == [])

        assert answered_up_to(server, senders[-1]) == senders


def test_the_host_announces_new_mail_and_a_hang_up_in_idle_is_survived(
    reading, dovecot, monkeypatch
):
    idling, heard, check = threading.Event(), [], IMAPClient.idle_check

    def listen(client, timeout):
        idling.set()
        heard.extend(news := check(client, timeout))
        return news

    def hears_of_a_mail():
        idling.clear()
        assert idling.wait(30)
        ask(dovecot, "alice")
        wait_until(lambda: dovecot.subjects() == [])
        return any(b"EXISTS" in news for news in heard)

    monkeypatch.setattr(IMAPClient, "idle_check", listen)
    with reading({"poll_seconds": 600}) as server:
        wait_until(hears_of_a_mail)
        dovecot.hang_up()
        ask(dovecot, "bob")

        assert "bob" in answered_up_to(server, "bob")


def test_a_quiet_mailbox_counts_as_read_and_an_unreachable_one_does_not(reading, monkeypatch):
    def age():
        return metrics_of(server)['last_read_age_seconds{door="imap"}']

    def hang_up(*_, **__):
        raise SetupError("The host has gone.")

    with reading(metrics={"port": 0}) as server:
        server.skip(seconds=30)
        wait_until(lambda: age() == "0.0")

        monkeypatch.setattr(Mailbox, "uids", hang_up)
        wait_until(lambda: doctors_complaint(server))
        server.skip(seconds=30)

        assert age() == "30.0"
