"""Mail addresses in headers: reading the sender's, and recognising our own."""

import email.policy
import re
from collections.abc import Iterable, Sequence

from turnpost.server.identity.addresses import own_tag
from turnpost.server.intake.reading.mime import Part
from turnpost.server.intake.reading.settings import ReadingSettings

RECIPIENT_HEADERS = ("to", "cc", "delivered-to", "x-original-to", "envelope-to")

_parse_header = email.policy.default.header_factory
_LONGEST_FROM = 2000
_WORD = re.compile(r"[^\s<>,;:]+")
_TAG = re.compile(r"[!-~]{1,128}")


def first_address(value: str) -> str:
    """The address in a header such as From, in lower case. It may be empty or unusable."""
    value = value[:_LONGEST_FROM]
    try:
        header = _parse_header("from", value)
        if header.defects and "<" in value:
            # In `bob@example.org <eve@example.net>` the parser takes the name for the address.
            header = _parse_header("from", value[value.rindex("<") :])
        address = header.addresses[0]
    except Exception:  # On a malformed address the parser raises errors of many kinds.
        return ""
    return str(address.addr_spec).lower() if address.username else ""


def recipient_headers(mail: Part) -> list[str]:
    return [value for name, value in mail.items() if name.lower() in RECIPIENT_HEADERS]


def find_own(values: Iterable[str], ours: Sequence[str]) -> list[str]:
    """The plus tag of each address of ours in these lists. It is empty for a plain address.

    The lists are searched and not parsed, so that another's malformed address hides none of ours.
    """
    words = (word for value in values for word in _WORD.findall(value) if "@" in word)
    tags = (own_tag(word.strip("\"'()"), ours) for word in words)
    return [tag for tag in tags if tag is not None]


def own_tags(values: Iterable[str], settings: ReadingSettings) -> tuple[str, ...]:
    """The plus tags of our address in these lists, in order, each once."""
    tags = dict.fromkeys(filter(_TAG.fullmatch, find_own(values, settings.addresses)))
    return tuple(tags)[: settings.recipients]


def is_our_id(message_id: str, settings: ReadingSettings) -> bool:
    domain = message_id.lower().rpartition("@")[2].removesuffix(">")
    return any(address.endswith(f"@{domain}") for address in settings.addresses)
