"""What counts as a mail address here."""

import re
import unicodedata
from collections.abc import Iterable

# The dot-atom form of RFC 5322 section 3.4.1, which is safe in a header and in an SMTP command.
_ATOM = r"[a-z0-9!#$%&'*+/=?^_`{|}~-]+"
_ADDRESS = re.compile(rf"{_ATOM}(\.{_ATOM})*@[a-z0-9-]{{1,63}}(\.[a-z0-9-]{{1,63}})*")
_LONGEST = 254  # RFC 5321 section 4.5.3.1.3


def read_address(text: str) -> str | None:
    """The address in lower case with an ASCII domain, or None.

    Clients' `<...>` and `mailto:` are dropped.
    """
    text = text.strip().rstrip(".,;").removesuffix(">").rpartition("<")[2]
    local_part, _, domain = text.rpartition("@")
    local_part = unicodedata.normalize("NFC", local_part.lower().removeprefix("mailto:"))
    if len(text) > _LONGEST or "=?" in local_part:  # Readers would decode an encoded word.
        return None
    domain = ascii_domain(domain)
    # RFC 6531 allows any character. We take letters, marks and digits, and nothing invisible.
    as_ascii = "".join("a" if _is_foreign_letter(char) else char for char in local_part)
    return f"{local_part}@{domain}" if _ADDRESS.fullmatch(f"{as_ascii}@{domain}") else None


def ascii_domain(domain: str) -> str:
    """In lower case, as DNS spells it; empty if it is no domain."""
    if domain.isascii():
        return domain.lower()
    import idna  # Python's own codec is IDNA 2003, which makes straße.example another domain.

    try:
        return idna.encode(domain, uts46=True).decode() if len(domain) <= _LONGEST else ""
    except UnicodeError:
        return ""


def _is_foreign_letter(char: str) -> bool:
    return not char.isascii() and unicodedata.category(char)[0] in "LMN"


def own_tag(address: str, ours: Iterable[str]) -> str | None:
    """TAG for games+TAG@example.org, "" for a plain address of ours, and None for anyone else's."""
    local_part, _, domain = address.rpartition("@")
    name, _, tag = local_part.partition("+")
    for own in ours:
        own_name, _, own_domain = own.rpartition("@")
        if name.lower() == own_name and ascii_domain(domain) == own_domain:
            return tag
    return None


def mailbox_of(address: str) -> str:
    """One spelling for each mailbox: without a +tag, and without Gmail's dots and old domain."""
    local_part, _, domain = address.rpartition("@")
    local_part = local_part.partition("+")[0]
    if domain in ("gmail.com", "googlemail.com"):
        return f"{local_part.replace('.', '')}@gmail.com"
    return f"{local_part}@{domain}"
