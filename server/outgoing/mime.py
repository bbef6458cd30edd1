"""Turns an outbox row into the bytes of a mail."""

from email.message import Message
from email.mime.application import MIMEApplication
from email.mime.image import MIMEImage
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText
from email.policy import compat32

from turnpost.server.outgoing.notices import PICTURE_ID, Picture
from turnpost.server.outgoing.pictures import picture_of
from turnpost.server.settings import Settings
from turnpost.server.store import Outgoing

_LONGEST_LINE = 998  # RFC 5322 section 2.1.1
# Folding at the usual 78 would break a long Message-ID. compat32 is also ten times as fast.
_POLICY = compat32.clone(linesep="\r\n", max_line_length=_LONGEST_LINE, mangle_from_=False)


def compose(mail: Outgoing, settings: Settings) -> bytes:
    message: Message = _text(mail.text, "plain")
    if mail.html:
        html: Message = _text(mail.html, "html")
        if mail.picture and (png := picture_of(Picture(**mail.picture))):
            html = _multipart("related", html, _inline_image(png))
            html.set_param("type", "text/html")  # RFC 2387 section 3.1
        message = _multipart("alternative", message, html)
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


def _inline_image(png: bytes) -> MIMEImage:
    image = MIMEImage(png, "png")
    image["Content-ID"] = f"<{PICTURE_ID}>"
    image.add_header("Content-Disposition", "inline", filename="board.png")
    return image


def _multipart(subtype: str, *parts: Message) -> MIMEMultipart:
    # No line of ours starts with such a boundary, and a fixed one gives the same bytes each try.
    return MIMEMultipart(subtype, boundary=f"=_turnpost_{subtype}", _subparts=list(parts))
