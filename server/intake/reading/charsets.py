"""Bytes into text, and text into what is safe to store."""

import re

# Clients give these labels to a larger charset, or Python knows the charset by another name.
_CODECS = {
    "us-ascii": "utf-8",
    "iso-8859-1": "cp1252",
    "iso-8859-8-i": "iso8859-8",
    "windows-874": "cp874",
    "tis-620": "cp874",
    "big5": "cp950",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "euc-kr": "cp949",
    "ks_c_5601-1987": "cp949",
    "iso-2022-jp": "iso2022_jp_ext",
    "shift_jis": "cp932",
    "windows-31j": "cp932",
}

_SPACES = re.compile(r"[\t\v\f\r\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]")
_INVISIBLE = re.compile(
    r"[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u034f\u061c\u180e\u200b\u200e\u200f\u202a-\u202e"
    r"\u2060-\u206f\ud800-\udfff\ufeff\ufffc\ufffe\uffff]"
)
# Emoji and Persian need a joiner, but only between two letters of their own.
_IDLE_JOINER = re.compile(
    r"[\u200c\u200d](?:(?<![^\x00-\x7f\u200c\u200d].)|(?![^\x00-\x7f\u200c\u200d]))"
)


def decode(data: bytes, charset: str | None = None) -> str:
    """Text with no label, or with one that Python cannot use, is read as UTF-8."""
    label = (charset or "utf-8").lower()
    try:
        return data.decode(_CODECS.get(label, label), "replace")
    except (LookupError, RuntimeError, ValueError):
        return data.decode("utf-8", "replace")


def clean(text: str) -> str:
    """Make each kind of space a plain one, and drop what cannot be seen. Line feeds stay."""
    text = _INVISIBLE.sub("", _SPACES.sub(" ", text))
    return text if text.isascii() else _IDLE_JOINER.sub("", text)
