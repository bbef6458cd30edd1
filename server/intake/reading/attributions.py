"""Recognising an attribution: `On Monday, 3 May 2027, bob wrote:`, in any common language.

A line counts by its whole shape (a date, an address, a verb before the closing colon) and never by
one word, because a player's own line, taken for an attribution, would be lost with all below it.
"""

# ruff: noqa: RUF001 (the patterns are in many scripts)

import re
from collections.abc import Sequence

_LONGEST = 400

_VERBS_BEFORE_NAME = (
    "schrieb|schreef|skrev|skreiv|skrifaði|kirjoitti|kirjutas|napsal|napísal|napisał|napisao|pisze"
    "|írta|написал|написав|написа|έγραψε|كتب|כתב|מאת|menulis|wrote on"
)
VERBS = (
    f"{_VERBS_BEFORE_NAME}|wrote|writes|écrit|escribió|escreveu|scritto|geschreven"
    "|geschrieben|escriure|scris|yazdı|rašė|rakstīja|пишет|пише|viết|نوشت|लिखा|เขียนว่า"
    "|写道|寫道|書きました|のメール|のメッセージ|작성|작성했습니다"
)
_CLOSING_VERB = re.compile(rf"(?:{VERBS})(?:[aа]|[(/]\w{{1,2}}\)?)? ?(?::|：|\.\.\.|-{{3,}})$")
_BARE_VERB = re.compile(rf"(?:(?:a|ha|đã) )?(?:{VERBS})\S{{0,3}} ?[:：]")
_INNER_VERB = re.compile(rf"\b(?:{_VERBS_BEFORE_NAME})")
_AFTER_ADDRESS = re.compile(rf">\)? ?(?:(?:a|ha) )?(?:{VERBS}) ?: ")
_NAME_AND_VERB = re.compile(
    r"(?:On [^,]{1,30}, )?[\w.'-]++(?: [A-Z][\w.'-]*+){0,2}"
    r"(?<!\bI)(?<!\b[HW]e)(?<!\b(?:You|She))(?<!\bThey) wrote:"
)
_ENDINGS = (":", "：", "...", "---")

_YEAR = r"(?<!\d)(?:19|20|25)\d\d(?!\d)"  # 25 for the Thai calendar.
NUMERIC_DATE = r"(?<!\d)\d{1,4}[./-]\d\d?[./-]\d{1,4}"
TIME = re.compile(r"(?<!\d)\d\d?[:.h]\d\d(?!\d)")
DATE = re.compile(rf"{_YEAR}|{NUMERIC_DATE}")
_ADDRESS = re.compile(r"\w@[\w-]")
_ADDRESS_IN_ANGLES = re.compile(r"<[^<>@]{1,130}@[^<>]{1,130}>")
_ADDRESS_FIRST = re.compile(r"<? ?[^\s@]++@[^\s>]++ ?>")
_OPENER = re.compile(
    r"[-> ]*+(?:(?:on|at|am|le|el|il|op|em|no dia|den|på|dne|dňa|dnia|w dniu|în|pe|pada|vào|στις"
    r"|في|בתאריך|в|у|на) |[在于於])"
)
_DATE_FIRST = re.compile(
    rf"(?:[^\W\d]{{1,12}}\.?, |[^\W\d]{{2,4}}\.? )?"
    rf"(?:{NUMERIC_DATE}|{_YEAR}[年년.]|\d\d?\.? (?:de )?[^\W\d]{{3,}}|[a-z]{{3,9}}\.? \d\d?, )"
)


def is_quoted(line: str) -> bool:
    return f"{line.strip()} ".startswith((">", "＞", "| "))


def attribution_length(lines: Sequence[str], start: int) -> int:
    """How many lines the attribution at `start` takes, or 0 if there is none."""
    first = lines[start].strip()
    if _NAME_AND_VERB.fullmatch(first) or _runs_into_old_mail(first[:_LONGEST].lower()):
        return 1
    text = ""
    for end in range(start, min(start + 4, len(lines))):
        line = lines[end].strip().lower()
        if not line or len(text) + len(line) > _LONGEST:
            break
        if text and not _continues(text, line):
            break
        text = f"{text} {line}" if text else line
        if text.endswith(_ENDINGS):
            if _is_certain(text) or (_quote_is_next(lines, end + 1) and _is_likely(text, first)):
                return end + 1 - start
            break
    return 0


def _runs_into_old_mail(line: str) -> bool:
    """Yahoo goes on with the old mail right behind the colon."""
    verb = _AFTER_ADDRESS.search(line)
    return verb is not None and _is_dated(line[: verb.start()]) and _opens(line)


def _opens(text: str) -> bool:
    """Whether it starts as only an attribution does."""
    address = _ADDRESS_IN_ANGLES.search(text)
    if address and (_INNER_VERB.search(text, address.end()) or _is_dated(text)):
        return True
    if _OPENER.match(text):
        return bool(DATE.search(text) or TIME.search(text))
    return bool(_DATE_FIRST.match(text)) and _is_dated(text)


def _is_dated(text: str) -> bool:
    return bool(DATE.search(text) and TIME.search(text))


def _continues(text: str, line: str) -> bool:
    """Whether `line` is the wrapped rest of `text`, and not a line of its own."""
    if is_quoted(line):
        return line.startswith(">") and text.count("<") > text.count(">") and _opens(text)
    is_loose_end = bool(_ADDRESS_FIRST.match(line) or _BARE_VERB.fullmatch(line))
    if is_loose_end and (text.endswith((" <", ">")) or _is_dated(text)):
        return True
    if not (line.endswith(_ENDINGS) or "<" in line or ">" in line) or not _opens(text):
        return False
    # A German date, broken off after "schrieb am", looks like the start of another attribution.
    return not _opens(line) or not (DATE.search(text) or _ADDRESS.search(line))


def _is_certain(text: str) -> bool:
    """Whether we are sure enough to cut all below it, though that has no quote marks."""
    if _CLOSING_VERB.search(text):
        return bool(
            _opens(text)
            or _is_dated(text)
            or _ADDRESS_IN_ANGLES.search(text)
            or _is_address_alone(text)
        )
    if not text.endswith((":", "：")) or not _opens(text):
        return False
    return bool(_INNER_VERB.search(text) or (text[-2] == ">" and TIME.search(text)))


def _is_address_alone(text: str) -> bool:
    name, _, rest = text.partition(" ")
    return bool(_ADDRESS.search(name) and _BARE_VERB.fullmatch(rest))


def _is_likely(text: str, first_line: str) -> bool:
    """Whether we are sure enough to drop it when a quote comes next."""
    if _CLOSING_VERB.search(text):
        # A name has capitals or is one word; in `signup bob wrote:` the verb is a password.
        return not first_line[0].islower() or text.count(" ") == 1
    if not text.endswith((":", "：")):
        return False
    has_verb = _INNER_VERB.search(text) and not first_line[0].islower()
    return bool(_is_dated(text) or has_verb or _ADDRESS_IN_ANGLES.search(text))


def _quote_is_next(lines: Sequence[str], start: int) -> bool:
    return is_quoted(next((line for line in lines[start : start + 10] if line), ""))
