"""Where an old mail may start, though we are not sure enough to cut it.

Such text runs no command but is still passed on as chat, so these rules are wider than those that
cut.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from turnpost.server.intake.reading.attributions import (
    BRACKETED_ADDRESS,
    DATE,
    LONGEST,
    PERSONAL,
    TIME,
    attribution_length,
    count_signs,
    ends_in_verb,
    is_sentence,
    is_stamp,
)
from turnpost.server.intake.reading.old_mail import FIELD, FROM

#: The line that stands for a quote or an old mail that was cut.
QUOTE = ">"

_ORNAMENT = r"[-_=*~#+<>/\\^\u2013\u2014•·\u2500-\u25ff]"
_RULE = re.compile(rf"(?!\+--)(?>(?:{_ORNAMENT} ?){{3,}})|(?>(?:[.:] ?){{8,}})")
# Two stars next to a word are bold type, and no rule.
_TITLED_RULE = re.compile(
    rf"(?!\*\*\w)(?>(?:{_ORNAMENT} ?){{2,}}).*(?:[^\W\d_]{{4}}|[^\W\0-\x7f]).*"
)
_MAIL_TITLE = re.compile(r"origin|forward|previous|earlier|quoted|repl|wrote", re.IGNORECASE)
_SENT_BEFORE = re.compile(r"\b(?:sent|wrote|said|mailed)\b[^:]{0,40}:$")
_NAME_AND_TIME = re.compile(rf"[A-Z][^,]*+,.*{TIME.pattern}(?: ?[AP]M)?:?")


def unmarked_quote_start(lines: Sequence[str], is_reply: bool) -> int | None:
    """The index of the first line that may head an old mail."""
    written = [index for index, line in enumerate(lines) if line]
    # A reply holds one old mail. If we have found it, a plain rule is the sender's own.
    lacks_quote = is_reply and QUOTE not in lines
    for index, following in pairwise(written):
        line = lines[index].strip()[:LONGEST]
        if QUOTE in (line, lines[following]):
            continue
        if (
            _is_head(lines, index)
            or (is_reply and _is_head_in_a_reply(line, is_first=index == written[0]))
            or (lacks_quote and _RULE.fullmatch(line) and not _frames_text(lines, index))
        ):
            return index
    return None


def _is_head(lines: Sequence[str], index: int) -> bool:
    """Whether the line looks like the start of an old mail, even in a mail that is no reply."""
    near = [line.strip()[:LONGEST] for line in lines[index : index + 3]]
    line, pair = near[0], " ".join(near[:2])
    if _TITLED_RULE.fullmatch(line):
        return bool(_MAIL_TITLE.search(line))
    if len(near) == 3 and all(map(FIELD.match, near)):
        return bool(FROM.match(line) or count_signs(pair) >= 2)
    is_addressed = BRACKETED_ADDRESS.search(line) is not None
    if attribution_length(lines, index) or (is_stamp(line) and (is_addressed or line[-1] == ":")):
        return True
    # Who and when may stand on two lines.
    text = pair if count_signs(line) and count_signs(near[1]) < 3 else line
    if count_signs(text) >= 3 and not is_sentence(text):
        return True
    return ends_in_verb(line) and (is_addressed or (line.endswith(":") and not is_sentence(line)))


def _is_head_in_a_reply(line: str, is_first: bool) -> bool:
    """A reply is likely to hold an old mail, so fewer signs will do."""
    if _SENT_BEFORE.search(line):
        return True
    if _TITLED_RULE.fullmatch(line):
        return not PERSONAL.search(line) and not (is_first and len(line.split()) <= 3)
    if is_sentence(line):
        return False
    is_only_when = count_signs(line) == 2 and DATE.search(line) and TIME.search(line)
    if is_only_when or _NAME_AND_TIME.fullmatch(line):
        return not is_first and not line.endswith(".")
    return count_signs(line) >= 2 or ends_in_verb(line) or bool(BRACKETED_ADDRESS.search(line))


def _frames_text(lines: Sequence[str], index: int) -> bool:
    """Whether the rule is one of a pair that stands around a few lines of the sender's."""
    for near in (lines[index + 1 : index + 7], lines[max(index - 6, 0) : index][::-1]):
        if lines[index] in near[1:]:
            inside = near[: near.index(lines[index], 1)]
            if any(inside) and not any(":" in line for line in inside):
                return True
    return False
