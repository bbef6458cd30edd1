"""Mail for postmaster, which every host must take (RFC 5321, 4.5.1). It is kept for the admin."""

import hashlib
import logging
from pathlib import Path

from turnpost.server.config.settings import MB, Settings
from turnpost.server.identity.addresses import ascii_domain
from turnpost.server.intake.arrival import Arrival, SmtpReply
from turnpost.server.store.files import put_in_maildir

log = logging.getLogger(__name__)

# Spam must not fill the disk that the moves are stored on.
MOST_MAILS, MOST_BYTES = 1000, 50 * MB


def is_postmaster(address: str, settings: Settings) -> bool:
    local_part, at, domain = address.partition("@")
    is_here = not at or ascii_domain(domain) in settings.domains
    return is_here and local_part.lower() == "postmaster" != settings.local_part


def keep(settings: Settings, arrival: Arrival) -> SmtpReply:
    folder = settings.postmaster_maildir
    raw = f"Return-Path: <{arrival.mail_from}>\n".encode() + arrival.raw.replace(b"\r\n", b"\n")
    try:
        sizes = [file.stat().st_size for file in folder.glob("[nc][eu][wr]/*")]
        if len(sizes) >= MOST_MAILS or sum(sizes) + len(raw) > MOST_BYTES:
            log.warning("Mail for postmaster is put off until you clear %s", folder)
            return SmtpReply(452, "4.2.2 The postmaster's mailbox is full; try again later")
        # The file is named by its content, so that a sender's retry leaves no second copy.
        put_in_maildir(folder, hashlib.sha256(raw).hexdigest()[:32], raw)
    except OSError as error:
        log.error("Mail for postmaster is put off. %s: %s", folder, error.strerror)
        return SmtpReply(451, "4.3.0 The postmaster's mailbox is unavailable; try again later")
    log.info("Mail for postmaster is kept in %s", folder)
    return SmtpReply(250, "2.0.0 OK")


def unread(settings: Settings) -> list[Path]:
    return list(settings.postmaster_maildir.glob("new/*"))
