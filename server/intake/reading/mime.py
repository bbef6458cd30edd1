"""A mail as a tree of parts (RFC 2046), within the limits.

The email package recurses without limit and reads attachments line by line. Here a part is a view
of the mail's bytes, and only a part that is wanted is decoded.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from turnpost.server.config.settings import Settings
from turnpost.server.intake.reading import transfer_encodings
from turnpost.server.intake.reading.headers import Headers

_LONGEST_BOUNDARY = 200  # RFC 2046 allows 70.
_BLANK_LINE = re.compile(rb"\n\n")
_UP_TO_LAST_FIELD = re.compile(rb"(?s:.*\n)?[!-9;-~]++[ \t]*+:.*+(?:\n[ \t].*+)*+")
_LEAD_IN = re.compile(rb"(?:\xef\xbb\xbf)?(?:\n++(?=[A-Z][\w-]{1,40}: ))?")


class OverLimit(Exception):
    """The mail is past a limit, which the text names."""


@dataclass(frozen=True, repr=False)
class Part:
    headers: Headers
    #: In lower case, as `text/plain`.
    type: str
    parameters: dict[str, str]
    body: memoryview
    children: tuple["Part", ...]

    @property
    def is_attachment(self) -> bool:
        return self.headers.keyword("content-disposition") == "attachment"

    @property
    def file_name(self) -> str:
        """In lower case; empty if the part has none."""
        name = self.headers.parameters("content-disposition").get("filename")
        return (name or self.parameters.get("name", "")).lower()

    def walk(self) -> Iterator["Part"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def own_parts(self) -> Iterator["Part"]:
        """All parts but those of an attached mail."""
        yield self
        if self.type.startswith("multipart/"):
            for child in self.children:
                yield from child.own_parts()

    def content(self, limit: int) -> tuple[bytes, bool]:
        """The first `limit` bytes of the decoded body, and whether there is more."""
        encoded = self.body[: 4 * limit]  # No encoding takes four bytes for one.
        encoding = self.headers.keyword("content-transfer-encoding")
        data = transfer_encodings.undo(encoding, bytes(encoded))
        return data[:limit], len(data) > limit or len(encoded) < len(self.body)


def parse(raw: bytes, settings: Settings) -> Part:
    if len(raw) > settings.limits.mail_bytes:
        raise OverLimit(f"Mail too large: the limit is {settings.limits.mail_bytes} bytes")
    raw = raw.replace(b"\r\n", b"\n") if b"\n" in raw else raw.replace(b"\r", b"\n")
    lead_in = _LEAD_IN.match(raw)
    return _Parser(settings).part(memoryview(raw)[lead_in.end() if lead_in else 0 :], depth=0)


class _Parser:
    def __init__(self, settings: Settings) -> None:
        self._limits = settings.limits
        self._parts = 0

    def part(self, data: memoryview, depth: int, default_type: str = "text/plain") -> Part:
        """Depth and number count the parts inside the mail, and not the mail itself."""
        if depth > self._limits.mime_depth:
            raise OverLimit(f"MIME nesting too deep: the limit is {self._limits.mime_depth}")
        if self._parts > self._limits.mime_parts:
            raise OverLimit(f"Too many MIME parts: the limit is {self._limits.mime_parts}")
        self._parts += 1
        headers, body = self._split(data)
        kind, parameters = headers.keyword("content-type"), headers.parameters("content-type")
        if "/" not in kind:
            kind = default_type  # RFC 2045, 5.2
        children: tuple[Part, ...] = ()
        if kind.startswith("multipart/"):
            inner = "message/rfc822" if kind == "multipart/digest" else "text/plain"
            sections = _sections(body, parameters.get("boundary", "").strip())
            children = tuple(self.part(section, depth + 1, inner) for section in sections)
        elif kind in {"message/rfc822", "message/global"}:
            children = (self.part(body, depth + 1),)
        return Part(headers, kind, parameters, body, children)

    def _split(self, data: memoryview) -> tuple[Headers, memoryview]:
        if bytes(data[:1]) == b"\n":
            return Headers(b""), data[1:]
        limit = self._limits.header_bytes
        window = data[: limit + 1000]  # Room for the name of a field that starts at the limit.
        blank = _BLANK_LINE.search(window)
        fields = _UP_TO_LAST_FIELD.match(window[: blank.start()] if blank else window)
        if not fields:
            return Headers(b""), data
        if fields.end() > limit:
            raise OverLimit(f"Header block too large: the limit is {limit} bytes")
        headers = Headers(bytes(data[: fields.end()]))
        # Text below the last field is a body that lacks its blank line, unless it would spoil one.
        if blank and (
            blank.start() == fields.end()
            or headers.keyword("content-transfer-encoding") == "base64"
        ):
            return headers, data[blank.end() :]
        return headers, data[fields.end() + 1 :]


def _sections(body: memoryview, boundary: str) -> Iterator[memoryview]:
    """What lies between the delimiters (RFC 2046, 5.1.1). The closing one may be missing."""
    if not 0 < len(boundary) <= _LONGEST_BOUNDARY:
        return
    start = None
    for line in re.finditer(rb"--%b(--)?[ \t\r]*+(?:\n|\Z)" % re.escape(boundary.encode()), body):
        if line.start() and body[line.start() - 1] != ord("\n"):
            continue
        if start is not None:
            yield body[start : max(start, line.start() - 1)]
        if line[1]:
            return
        start = line.end()
    if start is not None:
        yield body[start:]
