"""turnpost doctor, with a resolver of the tests' own."""

import sys

import pytest

from tests.live.certificates import make_certificate
from tests.live.hosts import guarded_relay
from tests.live.resolver import DKIM_NAME
from tests.live.test_ways_in import on_loopback, printed
from tests.loopback import free_port
from tests.mails import ADDRESS
from tests.program import turnpost
from turnpost.server.cli.doctor.dns_checks import DnsChecks
from turnpost.server.cli.doctor.setup_checks import check_setup
from turnpost.server.club.opening import open_club
from turnpost.server.config.settings import Settings

pytestmark = pytest.mark.slow


def not_ok(findings):
    found = [finding for finding in findings if finding.health != "ok"]
    assert all(finding.mend for finding in found)
    return {finding.check: f"{finding.health}: {finding.found} {finding.mend}" for finding in found}


def test_a_sound_club_passes_and_a_fault_gives_status_1(
    admin, tmp_path, certificate, dovecot, resolver, key_file
):
    (tmp_path / "config.toml").write_text(printed("With a mailbox", "toml"))
    with guarded_relay(certificate, "starttls") as relay:
        admin.set_variables(on_loopback(imap=dovecot.port, delivery=relay.port))
        admin.set_variables({"TURNPOST_DKIM__KEY": str(key_file)})
        sound = admin.json(f"doctor --resolver {resolver.place}")
        env = {"TURNPOST_IMAP__PASSWORD": "hunter2é", "TURNPOST_DELIVERY__PASSWORD": "hunter2"}
        faulty = turnpost("doctor", "--resolver", resolver.place, cwd=tmp_path, env=env)

    passed = {found["check"] for found in sound if found["health"] == "ok"}
    assert passed == {"data_dir", "engines", "relay", "mailbox", "MX", "SPF", "DKIM", "DMARC"}
    assert (faulty.returncode, faulty.stderr) == (1, "turnpost: To be mended: relay, mailbox.\n")
    assert "refuses the login" in faulty.stdout and "hunter2" not in faulty.stdout
    assert relay.mails == [] and not (tmp_path / "data").exists()


@pytest.mark.parametrize(
    ("record", "values", "check", "said"),
    [
        (("example.org", "MX"), [], "MX", "names no host"),
        (("example.org", "MX"), ["0 ."], "MX", "names no host"),
        (("example.org", "MX"), "broken", "MX", "DNS gave no answer"),
        (("mx.example.org", "A"), [], "MX", "has no address"),
        (("example.org", "TXT"), [], "SPF", "has 0 SPF"),
        (("example.org", "TXT"), ['"v=spf1 a"', '"v=spf1 mx"'], "SPF", "has 2 SPF"),
        (("example.org", "TXT"), ['"v=spf1 +all"'], "SPF", "lets anyone"),
        (("example.org", "TXT"), ['"v=spf1 -all"'], "SPF", "lets no one"),
        ((DKIM_NAME, "TXT"), [], "DKIM", "has no record"),
        ((DKIM_NAME, "TXT"), ['"v=DKIM1; p=AAAA"'], "DKIM", "holds another key"),
        (("_dmarc.example.org", "TXT"), [], "DMARC", "has no DMARC"),
        (("_dmarc.example.org", "TXT"), ['"v=DMARC1; p=maybe"'], "DMARC", "one valid policy"),
    ],
)
def test_each_fault_in_dns_is_named(resolver, key_file, record, values, check, said):
    resolver.records[record] = values
    settings = Settings(address=ADDRESS, dkim={"key": key_file})

    found = not_ok(DnsChecks(settings, resolver.place).check())

    assert list(found) == [check]
    assert found[check].startswith("failed") and said in found[check]


def test_a_subdomain_has_the_dmarc_policy_above_it(resolver):
    checks = DnsChecks(Settings(address="games@play.example.org"), resolver.place)

    assert list(not_ok(checks.check())) == ["MX", "SPF", "DKIM"]


def test_the_defaults_get_advice_and_no_failure(tmp_path):
    findings = list(check_setup(Settings(data_dir=tmp_path / "data")))

    assert {finding.health for finding in findings} == {"ok", "advice"}
    assert 'Set signup = "confirm".' in [finding.mend for finding in findings]


@pytest.mark.parametrize(("days", "said"), [(-1, "failed: "), (5, "advice: "), (90, "ok")])
def test_a_certificate_near_its_end_is_noticed(tmp_path, days, said):
    made = make_certificate(tmp_path, days=days)
    settings = Settings(
        data_dir=tmp_path / "data", smtp={"certificate": made.file, "key": made.key}
    )

    assert not_ok(check_setup(settings)).get("certificate", "ok").startswith(said)


def test_an_untrusted_mailbox_a_dead_relay_and_a_lost_secret_fail(tmp_path, dovecot, monkeypatch):
    monkeypatch.delenv("SSL_CERT_FILE")
    delivery = {"method": "smtp", "port": free_port()}
    settings = Settings(data_dir=tmp_path / "data", imap=dovecot.settings, delivery=delivery)
    open_club(settings, create=True).database.close()
    settings.secret_file.unlink()
    settings.data_dir.chmod(0o755)

    found = not_ok(check_setup(settings))

    assert "SSL_CERT_FILE" in found["mailbox"]
    assert "Error connecting" in found["relay"]
    assert "secret is missing" in found["database"]
    assert "chmod 700" in found["data_dir"]


def test_a_wrong_choice_of_games_is_not_blamed_on_the_database(tmp_path):
    open_club(Settings(data_dir=tmp_path), create=True).database.close()

    found = not_ok(check_setup(Settings(data_dir=tmp_path, games=["blobs", "poker"])))

    assert "poker is not installed" in found["games"] and "database" not in found


def test_metrics_without_their_extra_fail(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "prometheus_client", None)

    findings = check_setup(Settings(data_dir=tmp_path, metrics={"port": 9325}))

    assert [f.mend for f in findings if f.health == "failed"] == ["Install turnpost[metrics]."]
