"""Bytes into a Letter, in time linear in their number."""

from collections.abc import Iterator, Sequence

from turnpost.server.commands.letter import Author, Letter
from turnpost.server.config.settings import Settings
from turnpost.server.identity.addresses import read_address
from turnpost.server.identity.tokens import SPARE_ID, find_tokens
from turnpost.server.intake.reading import addresses, machines, mime, pgp, subjects
from turnpost.server.intake.reading.bounces import bounced, reason_of
from turnpost.server.intake.reading.dmarc import is_forged
from turnpost.server.intake.reading.headers import Headers
from turnpost.server.intake.reading.mime import OverLimit
from turnpost.server.intake.reading.new_text import NewText, new_text
from turnpost.server.intake.reading.reactions import is_reaction_or_receipt
from turnpost.server.intake.reading.unreadable import ENCRYPTED
from turnpost.server.intake.reading.wrappings import Unwrapped, unwrap

__all__ = ["RECIPIENT_FIELDS", "OverLimit", "read_letter", "recipient_fields"]

RECIPIENT_FIELDS = ("to", "cc", "delivered-to", "x-original-to", "envelope-to")


def recipient_fields(headers: Headers) -> Iterator[str]:
    return headers.every("|".join(RECIPIENT_FIELDS))


def read_letter(
    raw: bytes, *, mail_from: str, recipients: Sequence[str], settings: Settings
) -> Letter:
    """Read any bytes; only OverLimit is raised. `mail_from` is empty for the null sender."""
    mail = mime.parse(raw, settings)
    headers = mail.headers
    subject = headers.text("subject", mail.parameters.get("charset", ""))
    header_sender = addresses.mailbox(headers.get("from"))
    envelope_sender = addresses.mailbox(mail_from)
    senders = (header_sender, envelope_sender)
    usable = filter(None, map(read_address, senders))
    sender = max(usable, key=str.isascii, default="")  # Not every relay can write to the others.
    answered = _answered(headers)
    unwrapped = unwrap(mail, settings)
    is_reply = bool(answered) or subjects.is_reply_or_forward(subject)
    text, unreadable = _read_text(unwrapped, is_reply)
    author = Author.MACHINE
    if sender and envelope_sender and not is_reaction_or_receipt(unwrapped, subject, text.lines):
        author = machines.author(mail, subject, {*senders, sender}, text.lines, settings)
    failed = bounced(mail, subject, senders, settings) if author is Author.MACHINE else ()
    return Letter(
        sender=sender,
        author=author,
        subject=subject,
        lines=text.lines,
        message_id=next(iter(headers.message_ids("message-id")), None),
        tags=addresses.own_tags([*recipients, *recipient_fields(headers)], settings),
        answers=answered,
        bounced=failed,
        bounce_reason=reason_of(mail) if failed else "",
        forged=is_forged(headers, settings.authserv_id),
        doubted_from=text.doubted_from,
        unreadable=unreadable,
    )


def _answered(headers: Headers) -> str | None:
    """A reply's References are those of its parent, and then its parent's id (RFC 5322, 3.6.4)."""
    references = headers.message_ids("references")
    parent = next(iter(headers.message_ids("in-reply-to") or references[-1:]), None)
    inherited = references[:-1] if references[-1:] == [parent] else references
    if parent and inherited and inherited[-1].startswith(f"<{SPARE_ID}"):
        # A parent with a token is a mail of ours whose Message-ID has come through.
        return parent if find_tokens(parent) else inherited[-1]
    return parent


def _read_text(unwrapped: Unwrapped, is_reply: bool) -> tuple[NewText, str | None]:
    """The new text, or why there is none."""
    text = new_text(unwrapped.text, is_reply)
    if not text.lines and unwrapped.spare_text:
        text = new_text(unwrapped.spare_text, is_reply)
    if pgp.is_encrypted(text.lines):
        return NewText(), ENCRYPTED
    return text, None if text.lines else unwrapped.unreadable
