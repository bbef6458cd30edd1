"""The text of a file that a person has saved, in any of the encodings that Windows offers."""

from charset_normalizer import from_bytes

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def text_of(raw: bytes) -> str:
    best = from_bytes(raw, cp_isolation=_ENCODINGS, threshold=1).best()
    return "\n".join(str(best or "").splitlines())
