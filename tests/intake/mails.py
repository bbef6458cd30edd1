"""Small mails for the reader's tests, and what must hold of every Letter."""

import re
import unicodedata
from collections.abc import Sequence

from turnpost.server.commands.incoming_mail import Author, IncomingMail
from turnpost.server.config.settings import Settings
from turnpost.server.intake.reading import read_mail
from turnpost.server.intake.reading.settings import ReadingSettings
from turnpost.server.intake.reading.worker import reading_settings

SETTINGS = reading_settings(Settings(address="games@example.org"))
MOVE = "blobs move 12 alice secret a1"
OLD_MOVE = "blobs resign 12 alice secret"


def read(
    raw: bytes,
    mail_from: str = "envelope@example.net",
    recipients: Sequence[str] = ("games@example.org",),
    settings: ReadingSettings = SETTINGS,
) -> IncomingMail:
    return read_mail(raw, mail_from=mail_from, recipients=recipients, settings=settings)


def part(body: str | bytes, *fields: str) -> bytes:
    data = body.encode() if isinstance(body, str) else body
    return "".join(f"{field}\r\n" for field in fields).encode() + b"\r\n" + data


def mail(body: str | bytes = "", *fields: str) -> bytes:
    """From alice, unless `fields` holds another From."""
    return part(body, *fields, "From: Alice <alice@example.net>")


def multipart(kind: str, *parts: bytes, boundary: str = "edge") -> bytes:
    delimiter = f"--{boundary}".encode()
    body = b"".join(b"%b\r\n%b\r\n" % (delimiter, one) for one in parts) + delimiter + b"--\r\n"
    return part(body, f'Content-Type: multipart/{kind}; boundary="{boundary}"')


def written(raw: bytes) -> list[str]:
    """The lines of new text that are not blank."""
    return [line for line in read(raw).lines if line]


def assert_sound(letter: IncomingMail) -> None:
    ids = [one for one in (letter.message_id, letter.answers, *letter.bounced) if one is not None]
    text = "".join([letter.sender, letter.subject, *letter.lines, *letter.tags, *ids])
    assert not {unicodedata.category(character) for character in set(text)} & {"Cc", "Cs"}
    assert letter.sender.rpartition("@")[2].isascii()
    assert letter.sender == letter.sender.lower()
    assert letter.sender or letter.author is Author.MACHINE
    assert all(re.fullmatch(r"<[!-~]+>", one) for one in ids)
    assert not any(line.lstrip().startswith(">") for line in letter.lines)
    assert letter.unmarked_quote_from is None or letter.lines[letter.unmarked_quote_from]
    assert not (letter.unreadable and letter.lines)
