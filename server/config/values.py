"""The kinds of value that a setting can have, each with its check."""

import re
import unicodedata
from ipaddress import ip_address
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field

from turnpost.server.identity.addresses import read_address


def is_this_machine(host: str) -> bool:
    """Whether a name or an address is loopback."""
    try:
        address = ip_address(host)
    except ValueError:
        return host.lower() == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def club_address(text: str) -> str:
    """An address that a club can have. It has no plus, since tokens are added after one."""
    address = read_address(text)
    if address is None or "+" in address or not address.isascii():
        raise ValueError("should be an address with no plus or accent, such as games@example.org")
    return address


def _base_url(text: str) -> str:
    if not re.fullmatch(r"https?://[\w.:\[\]-]+(/[\w./~-]*)?", text, re.ASCII | re.IGNORECASE):
        raise ValueError("should be a URL such as https://games.example.org")
    return text.rstrip("/")


def _secure_url(text: str) -> str:
    url = urlsplit(text)
    schemes = ("https", "http") if is_this_machine(url.hostname or "") else ("https",)
    if not url.hostname or url.scheme not in schemes:
        raise ValueError("should be a URL that starts with https://")
    return text


def _as_list(value: object) -> object:
    """Take a list, or text with commas, which is how a variable gives one."""
    words = value or ()
    if isinstance(words, str):
        words = words.strip("[] ").split(",")
    if not isinstance(words, list | tuple) or not all(isinstance(word, str) for word in words):
        raise ValueError('should be a name or a list of them, as in ["one", "another"]')
    # A name that is copied from Authentication-Results ends in a semicolon.
    return [word.strip().strip('"; ').lower() for word in words]


def _one_line(text: str) -> str:
    line = " ".join(text.split())
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in line):
        raise ValueError("should be one line of text")
    return line


def _not_empty(value: object) -> object:
    if isinstance(value, str) and not value.strip():
        raise ValueError("should not be empty")
    return value


def _lower_case(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


AnyCase = BeforeValidator(_lower_case)
AsList = BeforeValidator(_as_list)
NotEmpty = BeforeValidator(_not_empty)
OneLine = AfterValidator(_one_line)

Host = Annotated[str, Field(min_length=1)]
Port = Annotated[int, Field(ge=0, le=65535)]
BaseUrl = Annotated[str, AfterValidator(_base_url)]
SecureUrl = Annotated[str, AfterValidator(_secure_url)]
ClubAddress = Annotated[str, AfterValidator(club_address)]
#: An empty path would silently mean the folder of config.toml itself.
Folder = Annotated[Path, NotEmpty]
