"""Mail addresses: finding one in a header, and recognising our own."""

import re
from collections.abc import Iterable

from turnpost.server.config.settings import Settings
from turnpost.server.identity.addresses import own_tag

_LONGEST_FROM = 2000
_NAME_OR_COMMENT = re.compile(r'"(?:[^"\\]|\\.)*+"(?!@)|\((?:[^()\\]|\\.|\([^()]*+\))*+\)')
_IN_ANGLES = re.compile(r"<([^<>]*+)>")
_WORD = re.compile(r"[^\s<>,;:]+")
_TAG = re.compile(r"[!-~]{1,128}")


def mailbox(field: str) -> str:
    """The address in a From field (RFC 5322, 3.4), in lower case. It may be no usable one."""
    field = _NAME_OR_COMMENT.sub(" ", field[:_LONGEST_FROM]).lower()
    in_angles = _IN_ANGLES.findall(field)
    words: list[str] = _WORD.findall(" ".join(in_angles) if in_angles else field)
    # A word that starts with @ is an old source route.
    addresses = [word for word in words if "@" in word and not word.startswith("@")]
    address = next(iter(addresses or words), "").strip("'")
    return address.replace('"', "") if address.startswith('"') else address


def own_parts(fields: Iterable[str], settings: Settings) -> list[str]:
    """The `own_tag` of each address of ours in these address lists."""
    words = (word for field in fields for word in _WORD.findall(field) if "@" in word)
    tags = (own_tag(word.strip("\"'()"), settings.addresses) for word in words)
    return [tag for tag in tags if tag is not None]


def own_tags(fields: Iterable[str], settings: Settings) -> tuple[str, ...]:
    """The plus parts of our address in these address lists, in order, each once."""
    tags = own_parts((field for field in fields if "+" in field), settings)
    unique = dict.fromkeys(tag for tag in tags if _TAG.fullmatch(tag))
    return tuple(unique)[: settings.limits.recipients]


def is_our_id(message_id: str, settings: Settings) -> bool:
    return message_id.lower().rpartition("@")[2].removesuffix(">") in settings.domains
