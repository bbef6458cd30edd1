"""A whole game through each way in, with the configuration that the docs print."""

import re
import shlex
import subprocess
import textwrap
from itertools import cycle
from pathlib import Path

import dkim
import pytest

from tests.harness import FIGURE
from tests.live.hosts import PASSWORD, guarded_relay, running_postfix
from tests.loopback import wait_until
from tests.mails import ADDRESS, address_of, compose, submit
from tests.program import REPOSITORY, turnpost_serve
from tests.services import installed


def printed(heading, language):
    """The first block of code in that language, under that heading of docs/going-live.md."""
    page = (REPOSITORY / "docs/going-live.md").read_text()
    (section,) = [part for part in page.split("\n## ") if part.startswith(f"{heading}\n")]
    return textwrap.dedent(re.search(rf"```{language}\n(.*?) *```", section, re.S)[1])


def on_loopback(**ports):
    """Variables that put our own hosts in place of the docs' examples."""
    env = {}
    for section, port in ports.items():
        env[f"TURNPOST_{section}__HOST".upper()] = "127.0.0.1"
        env[f"TURNPOST_{section}__PORT".upper()] = str(port)
    return env


def play_a_whole_game(post, relay, admin):
    """Alice writes commands. Bob replies, and only the plus address carries his token."""

    def send(who, subject, body="", *, to=ADDRESS, replies):
        before = len(relay.mails)
        post(compose(subject, body, by=who, to=to), who, to)
        wait_until(lambda: len(relay.mails) == before + replies)

    def reply(who, text, *, replies):
        last = [mail for mail in relay.mails if mail.to == address_of(who)][-1]
        send(who, f"Re: {last.subject}", text, to=str(last.message["Reply-To"]), replies=replies)

    for who in ("alice", "bob"):
        send(who, f"signup {who} secret", replies=1)
        reply(who, "yes", replies=1)
    send("alice", "blobs challenge alice bob", replies=2)
    for who, move in zip(cycle(["alice", "bob"]), FIGURE.split()):
        if who == "alice":
            send(who, f"blobs move 1 alice secret {move}", replies=2)
        else:
            reply(who, move, replies=2)

    board = admin.json("games show 1")
    assert (board["moves"], board["winner"]) == (FIGURE.split(), "bob")
    assert [mail.subject for mail in relay.mails[-2:]] == ["Blobs board 1: bob won"] * 2
    log = Path("serve.log").read_text()
    assert "secret" not in log and PASSWORD not in log and "ERROR" not in log


def assert_signed(mails, record):
    def look_up(name, timeout):
        return record["text"].encode() if name.decode() == f"{record['name']}." else None

    assert all(dkim.verify(mail.raw, dnsfunc=look_up) for mail in mails)
    assert not dkim.verify(mails[-1].raw.replace(b"bob won", b"bob lost"), dnsfunc=look_up)
    assert not dkim.verify(b"From: bob@example.org\r\n" + mails[-1].raw, dnsfunc=look_up)


def test_with_only_a_mailbox(admin, tmp_path, certificate, dovecot):
    (tmp_path / "config.toml").write_text(printed("With a mailbox", "toml"))
    dovecot.deliver(compose("signup carol secret", by="carol"))

    with (
        guarded_relay(certificate, "starttls") as relay,
        turnpost_serve(tmp_path, on_loopback(imap=dovecot.port, delivery=relay.port)) as serve,
    ):
        wait_until(lambda: "Reading INBOX" in serve.log.read_text())
        play_a_whole_game(
            lambda raw, who, to: dovecot.deliver(raw, return_path=address_of(who)), relay, admin
        )
        wait_until(lambda: dovecot.subjects() == ["signup carol secret"])

    assert serve.process.returncode == 0


@pytest.mark.programs
def test_behind_postfix(admin, tmp_path, relay):
    (tmp_path / "config.toml").write_text(printed("Behind Postfix", "toml"))
    record = admin.json("dkim-key")

    with running_postfix(printed("Behind Postfix", "ini"), relay) as postfix:
        spool = postfix.folder / "spool"
        make_folder = printed("Behind Postfix", "sh").replace("/var/spool/postfix", str(spool))
        subprocess.run(shlex.split(make_folder.replace("-o turnpost", "-o root")), check=True)
        env = on_loopback(delivery=postfix.port)
        env["TURNPOST_LMTP__SOCKET"] = str(spool / "turnpost/lmtp")
        env["TURNPOST_DELIVERY__PICTURES"] = "true"  # Their signature must outlast Postfix too.

        def post(raw, who, to):
            assert submit(postfix.port, raw, by=who, to=to)[0] == 250

        with turnpost_serve(tmp_path, env):
            play_a_whole_game(post, relay, admin)

    assert_signed(relay.mails, record)


@pytest.mark.programs
def test_as_the_mx(admin, tmp_path, certificate):
    swaks = installed("swaks")
    (tmp_path / "config.toml").write_text(printed("As the MX", "toml"))
    record = admin.json("dkim-key")

    with (
        guarded_relay(certificate, "tls") as relay,
        turnpost_serve(tmp_path, on_loopback(smtp=0, delivery=relay.port)) as serve,
    ):

        def post(raw, who, to):
            server = ["--server", f"127.0.0.1:{serve.port}", "--ehlo", "localhost"]
            tls = ["--tls", "--tls-verify", "--tls-ca-path", certificate.file]
            mail = ["--from", address_of(who), "--to", to, "--data", "-"]
            subprocess.run([swaks, *server, *tls, *mail], input=raw, check=True)

        play_a_whole_game(post, relay, admin)

    assert_signed(relay.mails, record)
