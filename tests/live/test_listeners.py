"""LMTP, STARTTLS, Authentication-Results and /metrics, on a whole server."""

import smtplib
import socket
import ssl
import stat
import sys
from datetime import timedelta
from importlib.metadata import version

import pytest

from tests.loopback import free_port, metrics_of, wait_until
from tests.mails import ADDRESS, compose, submit
from tests.services import open_folder
from turnpost.server.club.boards.setting_aside import set_aside
from turnpost.server.club.computer import jobs
from turnpost.server.config.settings import SetupError
from turnpost.server.store import Board, Task

pytestmark = pytest.mark.usefixtures("relay")

FAILS = {"Authentication-Results": "mx.example.org; dmarc=fail header.from=example.com"}


def test_lmtp_answers_for_each_recipient_and_acts_once(start_server):
    server = start_server(lmtp={"port": 0})
    host, port = server.running.lmtp_address.split(":")

    with smtplib.LMTP(host, int(port), local_hostname="localhost", timeout=30) as lmtp:
        assert lmtp.docmd("EHLO localhost")[0] == 500
        lmtp.ehlo()
        lmtp.mail("alice@example.com")
        recipients = [ADDRESS, "other@example.org", "games+x@example.org"]
        assert [lmtp.rcpt(to)[0] for to in recipients] == [250, 550, 250]
        first = lmtp.data(compose("help", headers={"Message-ID": None}))

        assert first[0] == 250 and lmtp.getreply() == first
        assert lmtp.noop() == (250, b"2.0.0 OK")
    assert len(server.new_mail()) == 1


def test_lmtp_takes_over_a_dead_socket_but_not_a_live_one(start_server):
    with open_folder() as folder:
        with socket.socket(socket.AF_UNIX) as dead:
            dead.bind(str(path := folder / "lmtp"))
        server = start_server(lmtp={"socket": path})

        with pytest.raises(SetupError, match="lmtp: Address already in use"):
            start_server(lmtp={"socket": path})
        with smtplib.LMTP(str(path), local_hostname="localhost") as lmtp:
            lmtp.sendmail("alice@example.com", ADDRESS, compose("help"))

        assert stat.S_IMODE(path.stat().st_mode) == 0o660
    assert len(server.new_mail()) == 1


@pytest.fixture
def tls(certificate):
    return {"port": 0, "certificate": certificate.file, "key": certificate.key}


def greeted(server):
    smtp = smtplib.SMTP("127.0.0.1", server.port, local_hostname="localhost", timeout=30)
    smtp.ehlo()
    return smtp


def test_starttls_is_offered_but_not_required_and_no_login_is(start_server, tls):
    server = start_server(smtp=tls)

    with greeted(server) as smtp:
        smtp.starttls(context=ssl.create_default_context())
        smtp.ehlo()
        assert not smtp.has_extn("auth") and not smtp.has_extn("starttls")
        assert smtp.docmd("STARTTLS")[0] == 503
        smtp.sendmail("alice@example.com", ADDRESS, compose("help", "long line\n" * 50_000))

    assert len(server.new_mail()) == len(server.send("help")) == 1


@pytest.mark.parametrize("client", ["babbles", "leaves", "stalls"])
def test_a_failed_handshake_frees_its_connection(start_server, tls, client, caplog):
    silence = 1 if client == "stalls" else 300
    server = start_server(smtp=tls, limits={"connections": 1, "silence_seconds": silence})
    smtp = greeted(server)
    assert smtp.docmd("STARTTLS")[0] == 220

    if client == "babbles":
        smtp.send(b"this is no handshake\r\n")
    elif client == "leaves":
        smtp.close()

    def is_admitted():
        with socket.create_connection(("127.0.0.1", server.port)) as other:
            return other.recv(3) == b"220"

    assert wait_until(is_admitted)
    smtp.close()
    assert "ERROR" not in caplog.text


def test_a_mail_that_fails_dmarc_is_from_no_ones_own_address(start_server):
    server = start_server(authserv_id="mx.example.org")
    server.sign_up("alice", "bob")
    board = server.send("blobs challenge alice bob").to("alice")
    reply_to = str(board.message["Reply-To"])

    assert server.send("help", headers=FAILS) == []
    assert server.send("blobs move 1 alice wrong a1", headers=FAILS) == []
    assert server.send("Re: board", "a1", to=reply_to, headers=FAILS) == []
    assert server.board()["moves"] == []

    mails = server.send("blobs move 1 alice secret a1", headers=FAILS)
    assert "auto-replied" in [mail.message["Auto-Submitted"] for mail in mails]
    assert server.board()["moves"] == ["a1"]


def test_metrics_count_mail_and_show_the_age_of_the_outbox(start_server, relay):
    server = start_server(metrics={"port": 0}, budgets={"commands_per_hour": 1})
    server.send("help")
    assert submit(server.port, compose("help"))[0] == 451
    relay.answers["bob@example.com"] = "451 Not now"
    server.send("help", by="bob")
    server.skip(seconds=3)

    assert metrics_of(server).items() >= {
        ('mails_received_total{door="smtp",result="taken"}', "2.0"),
        ('mails_received_total{door="smtp",result="put_off"}', "1.0"),
        ('receive_seconds_count{door="smtp"}', "3.0"),
        ('mails_sent_total{result="sent"}', "1.0"),
        ('mails_sent_total{result="failed"}', "1.0"),
        ("outbox_waiting", "1.0"),
        ("outbox_age_seconds", "3.0"),
        ("database_up", "1.0"),
        ('last_read_age_seconds{door="smtp"}', "3.0"),
        (f'build_info{{version="{version("turnpost")}"}}', "1.0"),
    }


def test_metrics_count_the_players_the_boards_and_what_the_computer_owes(start_server):
    server = start_server(metrics={"port": 0})
    server.sign_up("alice", "bob")
    for _ in range(3):
        server.act("blobs challenge alice bob")
    server.act("blobs resign 3 alice secret")

    def fail_and_owe(tx):
        set_aside(tx, tx.session.get(Board, 1), "a bug")
        jobs.add(tx, tx.session.get(Board, 2), Task.HINT, None).not_before += timedelta(days=1)

    server.club.run(fail_and_owe)

    assert metrics_of(server).items() >= {
        ("players", "2.0"),
        ("boards_active", "2.0"),
        ("boards_set_aside", "1.0"),
        ("computer_jobs", "1.0"),
    }


def test_lmtp_and_metrics_are_off_unless_set(start_server):
    running = start_server().running

    assert (running.lmtp_address, running.metrics_port) == (None, None)


def test_what_cannot_be_used_stops_the_start_with_advice(start_server, tmp_path, monkeypatch):
    (junk := tmp_path / "junk.pem").write_text("junk")
    for module in ("turnpost.server.intake.imap.reader", "turnpost.server.intake.imap.connection"):
        monkeypatch.delitem(sys.modules, module, raising=False)
    monkeypatch.setitem(sys.modules, "imapclient", None)
    imap = {"host": "127.0.0.1", "port": free_port(), "username": "u", "password": "p"}

    for settings, advice in [
        ({"smtp": {"port": 0, "certificate": junk}}, "for STARTTLS: not a certificate"),
        ({"dkim": {"key": junk}}, "not an unlocked RSA key"),
        ({"dkim": {"key": tmp_path / "none.pem"}}, "`turnpost dkim-key` makes one"),
        ({"lmtp": {"socket": junk / "lmtp"}}, "Check lmtp.socket"),
        ({"imap": imap}, r"needs turnpost\[imap\]"),
    ]:
        with pytest.raises(SetupError, match=advice):
            start_server(**settings)
