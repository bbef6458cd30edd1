"""A mail as a tree of parts (RFC 2046), parsed by the email package within the club's limits."""

import codecs
import email.policy
import itertools
import re
from collections.abc import Iterator
from email.errors import InvalidBase64CharactersDefect
from email.message import EmailMessage
from email.parser import BytesParser
from email.utils import collapse_rfc2231_value
from functools import cached_property
from typing import cast

from turnpost.server.intake.reading.settings import ReadingSettings

_FIRST_WORD = re.compile(r"[\w.+/-]+")
_MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,900}+>")

_BLANK_LINE = re.compile(rb"\n\r?\n")
_UP_TO_LAST_HEADER = re.compile(rb"(?:[^\r\n].*\n)*[!-9;-~]+:.*(?:\n[ \t].*)*\n?")
_BROKEN_LINE = re.compile(rb"^(?![ \t]|[!-9;-~]+:).*\n(?:[ \t].*\n)*|\r(?!\n)", re.MULTILINE)


class OverLimit(Exception):
    """The mail is past a limit. The message names the limit, and is shown to the sender."""


class Part(EmailMessage):
    """A mail, or one part of it. Header values are plain strings: unfolded, but not decoded."""

    @cached_property
    def type(self) -> str:
        """The media type in lower case, such as `text/plain`, without any comment behind it."""
        return self.get_content_type().split()[0]

    @property
    def file_name(self) -> str:
        """The name in lower case, or an empty string if the part has none."""
        return self.get_filename("").lower()

    @property
    def children(self) -> list["Part"]:
        return cast(list[Part], self.get_payload()) if self.is_multipart() else []

    def is_attachment(self) -> bool:
        return self.keyword("content-disposition") == "attachment"

    def own_parts(self) -> Iterator["Part"]:
        """This part and all inside it, except the parts of an attached mail."""
        yield self
        if self.type.startswith("multipart/"):
            for child in self.children:
                yield from child.own_parts()

    @cached_property
    def data(self) -> bytes:
        """The body with its transfer encoding undone. It is empty if the part holds others."""
        return cast(bytes | None, self.get_payload(decode=True)) or b""

    def first_bytes(self, limit: int) -> tuple[bytes, bool]:
        """Up to `limit` bytes of the body, and whether some of it may be missing."""
        data = self.data
        # Decoding stops at the first padding, so damaged base64 may have lost its end.
        is_damaged = any(isinstance(one, InvalidBase64CharactersDefect) for one in self.defects)
        return data[:limit], is_damaged or len(data) > limit

    def has_header(self, pattern: str) -> bool:
        """Whether a header's name, in lower case, matches this regular expression."""
        return any(map(re.compile(pattern).fullmatch, map(str.lower, self.keys())))

    def keyword(self, name: str) -> str:
        """The header's first word in lower case, such as `auto-replied`."""
        found = _FIRST_WORD.search(self.get(name, ""))
        return found[0].lower() if found else ""

    def parameter(self, name: str) -> str:
        """A parameter of Content-Type in lower case, such as the `flowed` of `format=flowed`."""
        return collapse_rfc2231_value(self.get_param(name, "")).lower()

    def decoded_header(self, name: str) -> str:
        """The header with its encoded words decoded (RFC 2047)."""
        value: str = self.get(name, "")
        if "=?" not in value:
            return value
        try:
            return str(email.policy.default.header_factory("comments", value))
        except ValueError:  # The word's charset gave something that is no text.
            return value

    def message_ids(self, name: str) -> list[str]:
        value = self.get(name, "")
        if value.startswith("=?"):  # Python's own mailers encode an id that is too long to fold.
            value = self.decoded_header(name)
        if "@" in value and "<" not in value:
            value = f"<{value}>"
        return _MESSAGE_ID.findall(value)


def _plain_header(name: str, value: str) -> str:
    """Raw bytes in a header are UTF-8 (RFC 6532)."""
    return value.encode(errors="surrogateescape").decode(errors="replace").strip()


# The default factory decodes encoded words in every header. That would let a sender's address put
# a semicolon, and a verdict behind it, into our own host's Authentication-Results.
_POLICY = email.policy.default.clone(header_factory=_plain_header)


def parse_headers(raw: bytes) -> Part:
    parser = BytesParser(policy=_POLICY.clone(message_factory=Part))
    return cast(Part, parser.parsebytes(_without_broken_lines(raw), headersonly=True))


def parse(raw: bytes, settings: ReadingSettings) -> Part:
    """Raises OverLimit. The limits count the parts inside the mail, and not the mail itself."""
    _check_header_size(len(_BLANK_LINE.split(raw, maxsplit=1)[0]), settings)
    numbers = itertools.count()

    def new_part(policy: email.policy.Policy) -> Part:
        # Counting as they come stops the parser early, however many parts would follow.
        if next(numbers) > settings.mime_parts:
            raise OverLimit(f"Too many MIME parts: the limit is {settings.mime_parts}")
        return Part(policy)

    parser = BytesParser(policy=_POLICY.clone(message_factory=new_part))
    mail = cast(Part, parser.parsebytes(_without_broken_lines(raw.removeprefix(codecs.BOM_UTF8))))
    _check_parts(mail, settings, depth=0)
    return mail


def _without_broken_lines(raw: bytes) -> bytes:
    """The mail without any line among its headers that is no header, and without a lone CR there.

    The parser would take all headers below such a line for text, which could be passed on as chat.
    Behind a lone CR it would find a From that our host has not checked.
    """
    headers = _UP_TO_LAST_HEADER.match(raw)
    return _BROKEN_LINE.sub(b"", headers[0]) + raw[headers.end() :] if headers else raw


def _check_parts(part: Part, settings: ReadingSettings, depth: int) -> None:
    if depth > settings.mime_depth:
        raise OverLimit(f"MIME nesting too deep: the limit is {settings.mime_depth}")
    for child in part.children:
        size = sum(len(f"{name}: {value}\n") for name, value in child.items())
        _check_header_size(size, settings)
        _check_parts(child, settings, depth + 1)


def _check_header_size(size: int, settings: ReadingSettings) -> None:
    if size > settings.header_bytes:
        raise OverLimit(f"Header block too large: the limit is {settings.header_bytes} bytes")
