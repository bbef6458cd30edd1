"""Where an old mail may start that has neither quote marks nor a wording that we know.

It goes by shape alone. Such text runs no command but is still passed on as chat, so these rules may
be wider than those that cut.
"""

# ruff: noqa: RUF001 (the patterns are in many scripts)

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

from turnpost.server.intake.reading.attributions import DATE, NUMERIC_DATE, TIME, VERBS

#: The line that stands for a quote or an old mail that was cut.
QUOTE = ">"

_LONGEST = 300
_MOST_PLAIN_WORDS = 8
_MAILTO = re.compile(r"(?<=\w) ?<mailto:[^<>]{1,130}>")
_ADDRESS = re.compile(r"(?<![\w.+=-])[\w.+=-]++@[\w-][\w.-]*+")
_BRACKETED_ADDRESS = re.compile(rf"[<(\[] ?(?:mailto:)?{_ADDRESS.pattern} ?[>)\]]")
_VERB = re.compile(rf"\b(?:{VERBS}|said)(?![a-z])")
_WORD = re.compile(r"[^\W\d_]{2,}+")
_NUMERIC_DATE = re.compile(NUMERIC_DATE)
_DIGIT = re.compile(r"\d")
_PERSONAL = re.compile(
    r"\bI\b|\b(?i:my|me|we|you(?! wrote| said)|please|let's|ich|mein\w*+|je|yo|ik)\b"
)
_COMMAND_START = re.compile(r"[a-z]++ [^\d<(]")

# This is someone's name with a time, or the sender's own word that this was sent before.
_INTRODUCTION = re.compile(
    r"^(?:[A-Z][\w.'-]*+,? ){2,4}\d\d?:\d\d(?: ?[AP]M)?:?$|\b(?:sent|wrote|mailed)\b[^:]{0,40}:$"
)

_ORNAMENT = r"[-_=*~#+<>/\\^—–•·°¯★☆\u2500-\u25ff]"
_RULE = re.compile(rf"(?:{_ORNAMENT} ?){{3,}}+|(?:[.:] ?){{8,}}+")
_TITLED_RULE = re.compile(
    rf"(?:{_ORNAMENT} ?){{2,}}+[^\w]{{0,3}}\w.{{0,100}}{_ORNAMENT} ?{_ORNAMENT}"
    rf"|{_ORNAMENT}{{4,}}+.{{1,100}}"
)
_TITLE_WORD = re.compile(r"[^\W\d_]{4}|[^\W\x00-\x7f]")
_MAIL_TITLE = re.compile(r"origin|forward|previous|earlier|quoted|reply|wrote", re.IGNORECASE)


def unmarked_quote_start(lines: Sequence[str], is_reply: bool) -> int | None:
    """The index of the first line that may head an old mail with no quote marks."""
    written = [index for index, line in enumerate(lines) if line]
    # A reply holds one old mail. If we have found it, a plain rule is the sender's own.
    lacks_quote = is_reply and QUOTE not in lines
    for index, following in pairwise(written):
        line, is_first = lines[index].strip(), index == written[0]
        if QUOTE in (line, lines[following]) or len(line) > _LONGEST:
            continue
        if _RULE.fullmatch(line):
            if lacks_quote and "+--" not in line and not _frames_text(lines, index):
                return index
        elif (
            _is_separator(line, is_reply, is_first)
            or _is_attribution(line, is_reply, is_first)
            or _is_wrapped_attribution(lines, index)
            or (is_reply and _INTRODUCTION.search(line))
        ):
            return index
    return None


def is_full_attribution(line: str) -> bool:
    """Whether the line has an address, a date and a time, and few other words."""
    return (
        len(line) <= _LONGEST
        and "@" in line
        and _is_attribution(line, is_reply=False, is_first=True)
    )


def _frames_text(lines: Sequence[str], index: int) -> bool:
    """Whether the rule is one of a pair that stands around a few lines."""
    for near in (lines[index + 1 : index + 7], lines[max(index - 6, 0) : index][::-1]):
        if lines[index] in near[1:]:
            inside = near[: near.index(lines[index], 1)]
            if any(inside) and not any(":" in line for line in inside):
                return True
    return False


def _is_separator(line: str, is_reply: bool, is_first: bool) -> bool:
    """Whether it is a rule with a title. A player's own heading comes first, or says "my move"."""
    if not _TITLED_RULE.fullmatch(line):
        return False
    if _MAIL_TITLE.search(line):
        return is_reply or not _PERSONAL.search(line)
    is_bold = line.startswith("**") and line[2] not in "* "
    is_heading = is_bold or _PERSONAL.search(line) or (is_first and len(_WORD.findall(line)) < 2)
    return is_reply and not is_heading and _TITLE_WORD.search(line) is not None


def _is_wrapped_attribution(lines: Sequence[str], index: int) -> bool:
    """Who and when may stand on two lines, if neither line would do alone."""
    first, second = lines[index], lines[index + 1]
    if ("@" in first) == ("@" in second) or len(second) > _LONGEST:
        return False
    if first.endswith("<") and is_full_attribution(f"{first}{second}"):
        return True
    if _COMMAND_START.match(first) or _COMMAND_START.match(second):
        return False
    if _is_attribution(second, is_reply=True, is_first=True):
        return False
    dated = second if "@" in first else first
    return bool(DATE.search(dated)) and is_full_attribution(f"{first} {second}")


@dataclass(frozen=True)
class _Signs:
    """What a line has in common with an attribution."""

    address: bool
    address_in_brackets: bool
    date: bool
    time: bool
    verb: bool
    #: An attribution has few words in lower case, and a sentence has many.
    plain_words: int
    is_personal: bool

    @classmethod
    def of(cls, line: str) -> Self:
        rest, addresses = _ADDRESS.subn(" ", line)
        return cls(
            address=addresses > 0,
            address_in_brackets=bool(_BRACKETED_ADDRESS.search(line)),
            date=bool(DATE.search(rest)),
            time=bool(TIME.search(_NUMERIC_DATE.sub(" ", line))),
            verb=bool(_VERB.search(line)),
            plain_words=sum(word.islower() for word in _WORD.findall(rest)),
            is_personal=bool(_PERSONAL.search(rest)),
        )


def _is_attribution(line: str, is_reply: bool, is_first: bool) -> bool:
    """Whether the line says who wrote or when, and little else."""
    if not (_VERB.search(line) or "@" in line or TIME.search(line)):
        return False
    line = _MAILTO.sub("", line)
    signs = _Signs.of(line)
    if _is_senders_own(line, signs):
        return False
    count = signs.address + signs.date + signs.time + signs.verb
    return count >= 3 or (is_reply and _is_enough_in_a_reply(line, signs, is_first))


def _is_senders_own(line: str, signs: _Signs) -> bool:
    """Whether the line reads as a sentence or as a command."""
    if signs.is_personal or signs.plain_words > _MOST_PLAIN_WORDS or line.endswith(("?", "!")):
        return True
    # A command starts in lower case. So may a name, but its address follows at once.
    is_command = bool(_COMMAND_START.match(line)) and "@" not in "".join(line.split()[:3])
    return is_command and not (signs.address_in_brackets and signs.verb)


def _is_enough_in_a_reply(line: str, signs: _Signs, is_first: bool) -> bool:
    """A reply is likely to hold an old mail, so fewer signs will do."""
    says_when = signs.date or signs.time
    if signs.address:
        return says_when or signs.verb or (signs.address_in_brackets and signs.plain_words <= 3)
    if signs.verb:
        ends_in_verb = bool(_VERB.fullmatch(line.rpartition(" ")[2].rstrip(":")))
        return says_when or (ends_in_verb and signs.plain_words <= 2)
    if is_first or signs.plain_words > 4 or line.endswith("."):
        return False
    has_day = signs.date or ("," in line and bool(_DIGIT.search(TIME.sub("", line))))
    return signs.time and has_day
