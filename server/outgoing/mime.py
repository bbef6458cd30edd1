"""Turns an outbox row into the bytes of a mail."""

import email.policy
import io
import mimetypes
from collections import defaultdict
from email.header import Header
from email.headerregistry import HeaderRegistry
from email.message import MIMEPart
from email.utils import formataddr
from functools import cache, lru_cache
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from turnpost.games.records import MEDIA_TYPES
from turnpost.server.config.settings import Settings
from turnpost.server.outgoing.notices import PICTURE_ID
from turnpost.server.store import Outgoing

#: It cannot occur in base64, so a text that holds it is sent that way.
_BOUNDARY = "=_part_"
_LONGEST_LINE = 998  # RFC 5322 section 2.1.1
_LONGEST_ENCODED_LINE = 76  # RFC 2047 section 2
# An address cannot be encoded, so one that is not ASCII is written in UTF-8 (RFC 6532).
_HEADER_POLICY = email.policy.SMTPUTF8.clone(refold_source="none")


class _CachingRegistry(HeaderRegistry):
    """Every body has the same few headers, and parsing them anew was most of the work."""

    __getitem__ = cache(HeaderRegistry.__getitem__)
    __call__ = lru_cache(maxsize=64)(HeaderRegistry.__call__)


_BODY_POLICY = email.policy.SMTP.clone(header_factory=_CachingRegistry())


def compose(mail: Outgoing, settings: Settings, png: bytes | None) -> bytes:
    """The Date and the Message-ID are stored with the mail, so each try sends the same bytes."""
    headers = {
        "From": _sender(settings),
        "To": mail.recipient,
        "Subject": _subject(mail.subject),
        **{name: _folded(name, value) for name, value in mail.headers.items()},
        "MIME-Version": "1.0",
    }
    # These are not set on the message, which would parse them and fold them anew. That turns a
    # long Message-ID into encoded words, and an encoded line break in a Subject into a real one.
    head = b"".join(_HEADER_POLICY.fold_binary(name, value) for name, value in headers.items())
    return head + _body(mail, png).as_bytes()


def _sender(settings: Settings) -> str:
    if _is_plain(settings.name):
        return formataddr((settings.name, settings.address))
    return f"{_encoded('From', settings.name)}\n <{settings.address}>"


def _subject(text: str) -> str:
    line = " ".join(text.split())
    return line if _is_plain(line) else _encoded("Subject", line)


def _is_plain(text: str) -> bool:
    """Whether the text can stand in a header as it is, and will be read as it is."""
    fits = len(f"Subject: {text}") <= _LONGEST_LINE
    return fits and text.isascii() and text.isprintable() and "=?" not in text


def _encoded(name: str, text: str) -> str:
    return Header(text, "utf-8", header_name=name).encode(maxlinelen=_LONGEST_ENCODED_LINE)


def _folded(name: str, value: str) -> str:
    """Ids and links are folded only at a space, and only where a line would be too long."""
    return Header(value, header_name=name).encode(maxlinelen=_LONGEST_LINE)


def _body(mail: Outgoing, png: bytes | None) -> MIMEPart:
    body = MIMEPart(_BODY_POLICY)
    body.set_content(mail.text, cte=_transfer_encoding(mail.text))
    if mail.html:
        body.make_alternative()
        body.attach(_html_part(mail.html, png))
    _attach_all(body, mail.attachment or [])
    # The library would pick random boundaries, and each try would then send other bytes.
    for part in body.walk():
        if part.is_multipart():
            part.set_boundary(_BOUNDARY + part.get_content_subtype())
    return body


def _html_part(html: str, png: bytes | None) -> MIMEPart:
    part = MIMEPart(_BODY_POLICY)
    part.set_content(html, "html", cte=_transfer_encoding(html))
    if png:
        part.add_related(
            png, "image", "png", cid=f"<{PICTURE_ID}>", disposition="inline", filename="board.png"
        )
        part.set_param("type", "text/html")  # RFC 2387 section 3.1
    return part


def _attach_all(body: MIMEPart, files: list[str]) -> None:
    """Names and texts take turns. An archive is packed only now, so an erasure can edit it."""
    archives = defaultdict[str, dict[str, str]](dict)
    for path, text in zip(files[::2], files[1::2], strict=True):
        archive, _, name = path.rpartition("/")
        if archive:
            archives[archive][name] = text
        else:
            _attach(body, name, text)
    for archive, members in archives.items():
        body.add_attachment(zipped(members), "application", "zip", filename=archive)


def zipped(members: dict[str, str]) -> bytes:
    packed = io.BytesIO()
    with ZipFile(packed, "w") as archive:
        for name, text in members.items():
            # A ZipInfo has a fixed date, so each try sends the same bytes.
            member = ZipInfo(name)
            member.external_attr = 0o644 << 16
            archive.writestr(member, text, ZIP_DEFLATED)
    return packed.getvalue()


def _attach(body: MIMEPart, name: str, text: str) -> None:
    known = MEDIA_TYPES.get(name.rpartition(".")[2])  # Not every system's list has these.
    content_type = known or mimetypes.guess_type(name)[0] or "application/octet-stream"
    maintype, subtype = content_type.split("/")
    if maintype == "text":  # Its lines must end in CRLF (RFC 2046 section 4.1.1).
        body.add_attachment(text, subtype, cte="base64", filename=name)
    else:
        body.add_attachment(text.encode(), maintype, subtype, filename=name)


def _transfer_encoding(text: str) -> str:
    """Left to choose, the library would break each long link with quoted-printable."""
    longest = max(map(len, text.split("\n")))
    is_plain = text.isascii() and longest <= _LONGEST_LINE and _BOUNDARY not in text
    return "7bit" if is_plain else "base64"
