"""Turns an outbox row into the bytes of a mail."""

from email.message import Message
from email.mime.application import MIMEApplication
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText
from email.policy import compat32

from turnpost.server.settings import Settings
from turnpost.server.store import Outgoing

_LONGEST_LINE = 998  # RFC 5322 section 2.1.1
# Folding at the usual 78 would break a long Message-ID. compat32 is also ten times as fast.
_POLICY = compat32.clone(linesep="\r\n", max_line_length=_LONGEST_LINE, mangle_from_=False)


def compose(mail: Outgoing, settings: Settings) -> bytes:
    message: Message = _text(mail.text, "plain")
    if mail.html:
        message = _multipart("alternative", message, _text(mail.html, "html"))
    if mail.attachment:
        name, text = mail.attachment
        record = MIMEApplication(text.encode(), "json")
        record.add_header("Content-Disposition", "attachment", filename=name)
        message = _multipart("mixed", message, record)
    message["From"] = f"Turnpost <{settings.address}>"
    message["To"] = mail.recipient
    message["Subject"] = mail.subject
    for name, value in mail.headers.items():
        message[name] = value
    return message.as_bytes(policy=_POLICY)


def _text(text: str, subtype: str) -> MIMEText:
    plain = text.isascii() and max(map(len, text.split("\n"))) <= _LONGEST_LINE
    return MIMEText(text, subtype, "us-ascii" if plain else "utf-8")


def _multipart(subtype: str, *parts: Message) -> MIMEMultipart:
    # No line of ours starts with such a boundary, and a fixed one gives the same bytes each try.
    return MIMEMultipart(subtype, boundary=f"=_turnpost_{subtype}", _subparts=list(parts))
