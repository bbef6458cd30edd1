"""A Subject without the `Re:` of clients and the tags of gateways."""

# ruff: noqa: RUF001 (the prefixes are in many scripts)

import re
from dataclasses import dataclass

_REPLY = (
    "re|r|res|r[eé]f|rif|aw|antw|antwort|sv|vs|odp|ynt|v[aá]|atb|bls|απ|σχετ|отв|ответ|на"
    "|השב|תשובה|رد|回复|回覆|答复|答覆|返信|답장|회신"
)
_FORWARD = "fwd?|wg|vb|vl|fs|tr|rv|enc|i|doorst|pd|ilt|пересл|πρθ|转发|轉寄|転送|전달"
# Some clients count the replies, as in `Re[2]:`.
_PREFIX = re.compile(
    rf"\s*(?:{_REPLY}|(?P<forward>{_FORWARD}))\.?\s?(?:\[\d+\]|\(\d+\)|\^\d+)?\s?[:：]",
    re.IGNORECASE,
)
_TAG = re.compile(
    r"\s*(?:\[[^\]]{0,80}\]|\{[^}]{0,40}\}|[*(<]+ ?(?:ext|spam)[ a-z]{0,25}[*)>]+"
    r"|(?:ext|external|extern|spam)(?: e?-?mail)?\s*[:-]"
    r"|send:)\s*:?",  # Our mails put this before a command, and people copy the whole line.
    re.IGNORECASE,
)
_LAST_TAG = re.compile(r"\s\[(?:ext|spam)[ a-z]{0,25}\]$", re.IGNORECASE)


@dataclass(frozen=True, repr=False)  # No repr: a Subject may hold a password.
class Subject:
    bare: str
    #: It had a `Re:`, a `Fwd:` or one of their kin.
    is_follow_up: bool
    #: The first of those, which is the newest, was a `Fwd:`.
    is_forward: bool


def read_subject(subject: str) -> Subject:
    prefixes = []
    start = 0
    while found := _TAG.match(subject, start) or _PREFIX.match(subject, start):
        start = found.end()
        if found.re is _PREFIX:
            prefixes.append(found)
    # Some clients put all of a forward's Subject in brackets, as in `[Fwd: Board 12]`.
    if not prefixes and (bracketed := _PREFIX.match(subject, subject.find("[") + 1, start)):
        prefixes.append(bracketed)
    return Subject(
        bare=_LAST_TAG.sub("", subject[start:].strip()),
        is_follow_up=bool(prefixes),
        is_forward=bool(prefixes and prefixes[0]["forward"]),
    )
