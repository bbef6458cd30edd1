"""Inline OpenPGP: the text without its armour (RFC 9580, 6.2 and 7). No signature is checked."""

import re
from collections.abc import Iterator, Sequence

_SIGNED = "-----BEGIN PGP SIGNED MESSAGE-----"
_ENCRYPTED = "-----BEGIN PGP MESSAGE-----"
_ARMOUR_HEADER = re.compile(r"(?:Hash|Charset|Comment|Version|NotDashEscaped): ")
# Armour consists of headers, base64 and a checksum.
_ARMOURED = re.compile(rf"{_ARMOUR_HEADER.pattern}.*|[A-Za-z0-9+/=]*+")


def without_armour(text: str) -> str:
    """Signed text is kept, signatures and keys go, and encrypted text leaves its first line."""
    return "\n".join(_unarmoured(text.split("\n"))) if "-----BEGIN PGP " in text else text


def _unarmoured(lines: Sequence[str]) -> Iterator[str]:
    is_signed = in_headers = in_armour = False
    for line in lines:
        bare = line.strip()
        if bare == _SIGNED:
            is_signed = in_headers = True
        elif bare.startswith("-----BEGIN PGP ") and bare.endswith("-----"):
            is_signed, in_armour = False, True
            if bare == _ENCRYPTED:
                yield bare
        elif in_armour and bare.startswith("-----END PGP "):
            in_armour = False
        elif not (
            (in_armour and _ARMOURED.fullmatch(bare)) or (in_headers and _ARMOUR_HEADER.match(bare))
        ):
            in_headers = in_armour = False
            yield line.removeprefix("- ") if is_signed else line


def is_encrypted(lines: Sequence[str]) -> bool:
    """Whether encrypted text comes first, or below nothing but a greeting or a lead-in."""
    if _ENCRYPTED not in lines:
        return False
    return all(line.endswith((",", ":")) for line in lines[: lines.index(_ENCRYPTED)] if line)
