"""The way out: TLS, the login, DKIM, and what aiosmtplib does unless it is told not to."""

import asyncio
import stat

import pytest

from tests.live.certificates import make_certificate
from tests.live.hosts import PASSWORD, guarded_relay
from tests.loopback import in_a_thread
from tests.mails import ADDRESS, Relay
from turnpost.server.config.settings import Settings
from turnpost.server.outgoing.blame import Blame
from turnpost.server.outgoing.carriers import Undelivered
from turnpost.server.outgoing.relay import Relay as RelayCarrier
from turnpost.server.store import Outgoing

pytestmark = pytest.mark.slow

LOGIN = {"username": ADDRESS, "password": PASSWORD}
# The email package would fold this anew, and so break a signature.
RAW = b"Subject:   " + b"long " * 40 + b"\r\nX-Odd:a\r\n\r\nFrom here\r\n.a dot\r\n"


def send(relay, **delivery):
    async def once():
        carrier = RelayCarrier(Settings(address=ADDRESS, delivery=relay.settings | delivery))
        try:
            await carrier.send(Outgoing(id=1, recipient="bob@example.com"), RAW)
        finally:
            await carrier.close()

    asyncio.run(once())


def failure(relay, **delivery):
    with pytest.raises(Undelivered) as raised:
        send(relay, **delivery)
    assert relay.mails == []
    return raised.value


@pytest.mark.parametrize("security", ["starttls", "tls"])
def test_the_relay_gets_the_very_bytes_over_tls_with_a_login(certificate, security):
    with guarded_relay(certificate, security) as relay:
        send(relay, security=security, **LOGIN)

    assert [mail.raw for mail in relay.mails] == [RAW]


@pytest.mark.parametrize("security", ["starttls", "tls"])
@pytest.mark.parametrize("fault", ["unknown", "expired", "another host's"])
def test_a_bad_certificate_gets_no_mail(tmp_path, monkeypatch, security, fault):
    how = {"expired": {"days": -1}, "another host's": {"host": "127.0.0.2"}}
    certificate = make_certificate(tmp_path, **how.get(fault, {}))
    if fault != "unknown":
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate.file))

    with guarded_relay(certificate, security) as relay:
        error = failure(relay, security=security, **LOGIN)

    assert error.blame is Blame.CARRIER
    assert "CERTIFICATE_VERIFY_FAILED" in str(error)


def test_a_refused_login_is_not_the_recipients_fault(certificate):
    with guarded_relay(certificate, "starttls") as relay:
        error = failure(relay, security="starttls", username=ADDRESS, password="hunter2")

    assert error.blame is Blame.ACCOUNT and "app password" in error.advice
    assert "535" in str(error) and "hunter2" not in str(error)


def test_starttls_never_falls_back_to_the_clear(relay):
    assert failure(relay, security="starttls").blame is Blame.CARRIER


def test_tls_is_not_started_unless_it_is_set(tmp_path):
    untrusted = make_certificate(tmp_path).for_a_server()
    with in_a_thread(Relay().listening(tls_context=untrusted)) as relay:
        send(relay, security="none")

    assert len(relay.mails) == 1


def test_a_refused_recipient_is_noticed_since_each_mail_has_only_one(relay):
    relay.answers["bob@example.com"] = "550 5.1.1 No such user"

    assert failure(relay).blame is Blame.RECIPIENT


def test_dkim_key_makes_a_private_key_once_and_prints_its_record(admin, tmp_path):
    first = admin("dkim-key")
    again = admin.json("dkim-key")

    (record,) = [line for line in first.splitlines() if " IN TXT " in line]
    strings = record.split('"')[1::2]
    assert record.startswith("turnpost._domainkey.example.org. IN TXT")
    assert "".join(strings) == again["text"] and max(map(len, strings)) <= 255
    assert not again["made"]
    assert stat.S_IMODE((tmp_path / "data/dkim.pem").stat().st_mode) == 0o600
