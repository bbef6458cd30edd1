"""What the sentences before and after an act say about it."""

import re
from collections.abc import Sequence

from turnpost.server.commands.prose import english
from turnpost.server.commands.prose.english import STOP, plain

_RETRACTION = re.compile(
    r"(?:^|[.!,;-] *|\b(?:no|oh|hmm+) )(?:wait|hold on|hang on)\b(?! (?:until|till|for|and|to)\b)"
    r"|\b(?:(?:just|only) (?:kidding|joking)|jk|second thoughts?|changed? (?:my mind|that)"
    r"|correction|(?:scratch|ignore|cancel|forget) (?:that|it)|(?:don'?t|do not) (?:play|send)"
    r"|let me (?:think|reconsider)|i meant|take (?:that|it) back)\b"
)
#: A line that ends so goes on in the next one.
_DANGLING = re.compile(
    r"(?:,|\.\.\.|\u2026|(?<![\w'])(?:play|played|playing|go|try|about|of|as|with|is|was|be|or|not"
    r"|than|like|maybe|perhaps|this))$"
)
_OF_MY_MOVE = re.compile(r"\b(?:move|answer|reply|response|go|goes|play|turn|here|take this)\b")


def is_taken_back(after: Sequence[str]) -> bool:
    """`after` is the rest of the act's own line, and then the lines below it."""
    if any(_RETRACTION.search(plain(line).strip()) for line in after):
        return True
    line = english.first_written(after[1:])
    first = next((part for part in STOP.split(line) if english.words_of(part)), "")
    if first and not re.match(r"(?:oh no|why not|how|never mind)\b", first):
        return english.hedges(first) and english.has_no_topic(first)
    return line.startswith("?")


def is_put_in_doubt(above: Sequence[str], before: str) -> bool:
    """By the line above the act, or by the words `before` it on its own."""
    last, before = english.first_written(reversed(above)), plain(before)
    if not english.words_of(before) and (last.endswith(":") or _DANGLING.search(last)):
        clause = re.split("[,.!?]", last.rstrip(",.: "))[-1]
        if english.hedges(clause) or english.is_of_another_time(clause):
            return True
        if last.endswith(":") and not _OF_MY_MOVE.search(clause):  # It is quoted, as in `He said:`.
            return True
    if before.rstrip().endswith("?"):  # It answers the writer's own question.
        return True
    earlier = [part for part in STOP.split(f"{last}.{before}")[:-1] if english.words_of(part)]
    return bool(earlier) and english.doubts(earlier[-1]) and english.has_no_topic(earlier[-1])


def is_in_signature(above: Sequence[str], names: frozenset[str]) -> bool:
    """Whether a line comes straight below a name and a firm or a street, as a room number does."""
    block = list(above[-2:])
    return len(block) == 2 and all(
        re.fullmatch(r"(?:[A-Z0-9][\w&'\u2019.-]*(?: |$)){1,5}(?<![.])", line)
        and not english.is_courtesy(plain(line), names - {plain(line)})
        for line in block
    )
