"""Turns an outbox row into the bytes of a mail (RFC 2045, 2046).

The email package's generator would be a tenth of a move's whole cost, for these few fixed shapes.
"""

import base64
import mimetypes
from email.header import Header
from email.utils import formataddr
from functools import lru_cache

from turnpost.server.config.settings import Settings
from turnpost.server.outgoing.notices import PICTURE_ID
from turnpost.server.store import Outgoing

_LONGEST_LINE = 998  # RFC 5322 section 2.1.1
_INLINE = f'Content-ID: <{PICTURE_ID}>\nContent-Disposition: inline; filename="board.png"\n'


def compose(mail: Outgoing, settings: Settings, png: bytes | None) -> bytes:
    body = _text(mail.text, "plain")
    if mail.html:
        html = _text(mail.html, "html")
        if png:
            # RFC 2387 section 3.1 asks for the type.
            html = _multipart("related", html, _picture(png), root="text/html")
        body = _multipart("alternative", body, html)
    if mail.attachment:
        files = map(_attached, mail.attachment[::2], mail.attachment[1::2])
        body = _multipart("mixed", body, *files)
    fields = {"Subject": mail.subject, **mail.headers, "MIME-Version": "1.0"}
    # An address cannot be encoded, so one that is not ASCII stands in UTF-8 (RFC 6532).
    head = f"From: {_named(settings.name, settings.address)}\nTo: {mail.recipient}\n"
    head += "".join(_field(name, value) for name, value in fields.items())
    return (head + body).replace("\n", "\r\n").encode()


@lru_cache(maxsize=1)
def _named(name: str, address: str) -> str:
    return formataddr((name, address))


def _field(name: str, value: str) -> str:
    # Folding at the usual 78 would break a long Message-ID.
    if not (value.isascii() and value.isprintable() and len(name + value) < _LONGEST_LINE - 2):
        value = Header(" ".join(value.split()), header_name=name).encode(maxlinelen=_LONGEST_LINE)
    return f"{name}: {value}\n"


def _text(text: str, subtype: str) -> str:
    is_plain = text.isascii() and "\r" not in text and "--=_turnpost" not in text
    if not is_plain or max(map(len, text.split("\n"))) > _LONGEST_LINE:
        return _binary(f'text/{subtype}; charset="utf-8"', text.encode())
    kind = f'text/{subtype}; charset="us-ascii"'
    return f"Content-Type: {kind}\nContent-Transfer-Encoding: 7bit\n\n{text}"


def _attached(name: str, text: str) -> str:
    kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
    disposition = _field("Content-Disposition", f'attachment; filename="{name}"')
    return disposition + _binary(kind, text.encode())


@lru_cache(maxsize=16)  # A board's readers get the same one.
def _picture(png: bytes) -> str:
    return _INLINE + _binary("image/png", png)


def _binary(kind: str, content: bytes) -> str:
    encoded = base64.b64encode(content).decode()
    lines = "\n".join([encoded[at : at + 76] for at in range(0, len(encoded), 76)])
    return f"Content-Type: {kind}\nContent-Transfer-Encoding: base64\n\n{lines}\n"


def _multipart(subtype: str, *parts: str, root: str = "") -> str:
    # A fixed boundary gives the same bytes at each try. `_text` keeps it out of the parts.
    boundary = f"=_turnpost_{subtype}"
    kind = f'multipart/{subtype}; boundary="{boundary}"' + (f'; type="{root}"' if root else "")
    content = "".join(f"--{boundary}\n{part}\n" for part in parts)
    return f"Content-Type: {kind}\n\n{content}--{boundary}--\n"
