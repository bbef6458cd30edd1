"""Doctor's checks of the settings, the database and the certificate."""

import os
from collections.abc import Iterator
from contextlib import closing
from datetime import timedelta
from importlib.util import find_spec
from pathlib import Path

from cryptography import x509

from turnpost.server.cli.doctor.findings import Check, Finding
from turnpost.server.cli.doctor.game_checks import check_boards, check_games
from turnpost.server.cli.doctor.host_checks import check_hosts
from turnpost.server.cli.doctor.sending_checks import check_sending
from turnpost.server.cli.doctor.template_checks import check_templates
from turnpost.server.club.opening import open_club
from turnpost.server.club.transaction import utc_now
from turnpost.server.config.settings import Settings, SetupError, is_this_machine
from turnpost.server.intake import postmaster
from turnpost.server.intake.smtp.listener import tls_context
from turnpost.server.store import NoClub

_RENEW_WITHIN = timedelta(days=14)


def check_setup(settings: Settings) -> Iterator[Finding]:
    yield from list(_settings(settings)) or [Check("settings").ok("They suit a public club.")]
    yield _data_dir(settings.data_dir)
    yield from check_games(settings)
    yield from _database(settings)
    yield from check_templates(settings)
    yield from check_hosts(settings)
    if waiting := postmaster.unread(settings):
        yield Check("postmaster").advice(
            f"Unread mails for postmaster: {len(waiting)}.",
            f"Read and remove the files in {settings.postmaster_maildir / 'new'}.",
        )
    smtp = settings.smtp
    if smtp.enabled and (smtp.certificate or not is_this_machine(smtp.host)):
        yield _certificate(settings)


def _settings(settings: Settings) -> Iterator[Finding]:
    check, lmtp = Check("settings"), settings.lmtp
    if settings.metrics.port is not None and not find_spec("prometheus_client"):
        yield check.failed("metrics.port needs an extra.", "Install turnpost[metrics].")
    if is_this_machine(settings.domain):
        yield check.advice(
            f"No one elsewhere can write to {settings.address}, so DNS is not checked.",
            "Set address to one at your own domain.",
        )
    if not (settings.smtp.enabled or lmtp.is_on or settings.imap.host):
        yield check.failed("No mail can come in.", "Turn on [smtp], [lmtp] or [imap].")
    if settings.signup == "open":
        yield check.advice(
            "Anyone can sign up with another person's address.", 'Set signup = "confirm".'
        )
    if (settings.imap.host or lmtp.is_on) and not settings.authserv_id:
        yield check.advice(
            "A forged From goes unnoticed.",
            "Set authserv_id to the first word of your mail host's Authentication-Results header.",
        )
    if lmtp.port is not None and not is_this_machine(lmtp.host):
        yield check.advice(
            f"LMTP has neither TLS nor a login, and listens on {lmtp.host}.",
            "Let only your mail server reach that port.",
        )
    if settings.web.enabled and settings.delivery.method == "smtp" and not settings.web.base_url:
        yield check.advice(
            "Mail has no links to the web board.", "Set web.base_url, or web.enabled = false."
        )


def _data_dir(folder: Path) -> Finding:
    check = Check("data_dir")
    existing = next(path for path in (folder, *folder.parents) if os.access(path, os.F_OK))
    if not existing.is_dir() or not os.access(existing, os.W_OK | os.X_OK):
        return check.failed(
            f"{existing} is not a folder that this user can write to.",
            "Run Turnpost as its owner, or change data_dir.",
        )
    if existing != folder:
        return check.ok(f"{folder} can be made.")
    if folder.stat().st_mode & 0o077:
        return check.failed(f"Others have access to {folder}.", f"Run: chmod 700 {folder}")
    return check.ok(f"Only its owner can read {folder}.")


def _database(settings: Settings) -> Iterator[Finding]:
    check = Check("database")
    try:
        # A fault in the choice of games has its own finding, and must not hide this one.
        club = open_club(settings.model_copy(update={"games": ()}), create=False)
    except NoClub:
        yield check.advice("It holds no club yet.", "`turnpost serve` makes one.")
        return
    except SetupError as error:
        yield check.failed(error, "Check database and data_dir in the settings.")
        return
    yield check.ok(f"{club.database.name} is up to date, and the secret is its own.")
    with closing(club.database):
        yield check_boards(club)
        with club.reading() as tx:
            yield from check_sending(tx)


def _certificate(settings: Settings) -> Finding:
    check, file = Check("certificate"), settings.smtp.certificate
    if file is None:
        return check.advice(
            "Mail, and the passwords in it, arrive in the clear.",
            "Set smtp.certificate and smtp.key.",
        )
    try:
        tls_context(settings.smtp)
    except SetupError as error:
        return check.failed(error, "Check smtp.certificate and smtp.key.")
    ends = x509.load_pem_x509_certificates(file.read_bytes())[0].not_valid_after_utc
    renew = "Renew it, and restart the server."
    if ends < utc_now():
        return check.failed(f"{file} expired on {ends:%Y-%m-%d}.", renew)
    found = f"{file} is valid until {ends:%Y-%m-%d}."
    return check.advice(found, renew) if ends < utc_now() + _RENEW_WITHIN else check.ok(found)
