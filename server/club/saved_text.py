"""The text of a file that a person has saved, in any of the encodings that Windows offers."""

import re

from charset_normalizer import from_bytes

# Latin-1 takes any bytes, so a name in some other encoding spoils only its own letters.
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]


def text_of(raw: bytes) -> str:
    best = from_bytes(raw, cp_isolation=_ENCODINGS, threshold=1).best()
    return re.sub("\r\n?", "\n", str(best or ""))
