"""What the sender wrote this time: the text less its quotes, old mail, signature and notices."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from turnpost.server.intake.reading.attributions import (
    attribution_length,
    introduces_quote,
    is_quoted,
)
from turnpost.server.intake.reading.footers import is_link, without_footer
from turnpost.server.intake.reading.notices import without_marked_banner, without_notices
from turnpost.server.intake.reading.old_mail import LEAD_IN, starts_old_mail, with_breaks
from turnpost.server.intake.reading.pgp import without_armour
from turnpost.server.intake.reading.unmarked_quotes import QUOTE, unmarked_quote_start

#: A row of the moves so far, as our mail lists them. In the HTML part it has no bullet of text.
_OUR_MOVES = re.compile(r" *+(?:[-*\u2022] *+)?Moves(?: \d++-\d++: |: \d++\. )")


@dataclass(frozen=True, repr=False)
class NewText:
    #: A blank line stands wherever something was cut from between them.
    lines: tuple[str, ...] = ()
    unmarked_quote_from: int | None = None


def new_text(text: str, is_reply: bool) -> NewText:
    text = without_armour(without_marked_banner(text))
    marked = without_notices(_without_signatures(_unquoted(list(with_breaks(text)))))
    lines = _with_gaps(marked)
    while lines and (not lines[-1] or not lines[-1].strip("-_= ")):
        lines.pop()
    start = unmarked_quote_start(marked, is_reply)
    doubted = len(lines) if start is None else len(_with_gaps(marked[:start]))
    return NewText(tuple(lines), doubted if doubted < len(lines) else None)


def _unquoted(lines: Sequence[str]) -> list[str]:
    """The lines with QUOTE in place of each quoted one, and of an old mail that has no marks."""
    kept: list[str] = []
    index = 0
    while index < len(lines):
        line, length = lines[index], 1
        if is_quoted(line):
            # A row of a table or a board is left out too, but it is no sign of where old text ends.
            kept.append("" if line.lstrip().startswith("|") and line.endswith(" |") else QUOTE)
        elif _OUR_MOVES.match(line):
            kept.append("")
        elif starts_old_mail(lines, index):
            while kept and (not kept[-1] or LEAD_IN.fullmatch(kept[-1])):
                kept.pop()
            return [*kept, QUOTE]
        elif attribution := attribution_length(lines, index):
            length = attribution
            if not _quote_is_next(lines, index + length):
                if not _quote_is_further_down(lines, index + length):
                    return [*kept, QUOTE]
                # The text down to the quote is new if there is none above. Or else it may be old,
                # and the attribution stays to cast doubt on it.
                kept += lines[index : index + length] if any(kept) else []
        elif not (line and _quote_is_next(lines, index + 1) and introduces_quote(line)):
            kept.append(line)
        index += length
    return kept


def _quote_is_next(lines: Sequence[str], start: int) -> bool:
    return is_quoted(next(filter(None, lines[start : start + 10]), ""))


def _quote_is_further_down(lines: Sequence[str], start: int) -> bool:
    """One with an attribution of its own is part of the old mail, and a bar may edge a board."""
    for index in range(start, len(lines)):
        if lines[index].lstrip().startswith(">"):
            return True
        if starts_old_mail(lines, index) or introduces_quote(lines[index]):
            break
        if attribution_length(lines, index):
            break
    return False


def _without_signatures(lines: Sequence[str]) -> list[str]:
    """Less each app's footer, and all between `--` and the next quote."""
    kept = []
    in_signature = below_footer = False
    for line in lines:
        # RFC 3676, 4.3 has a space behind the dashes, but many clients lose it.
        in_signature = line.lstrip() == "--" or (in_signature and line != QUOTE)
        if in_signature or (below_footer and is_link(line)):
            continue
        own = without_footer(line)
        below_footer = own != line
        if own or not line:
            kept.append(own)
    return kept


def _with_gaps(marked: Sequence[str]) -> list[str]:
    """The lines with a blank one for each quote, and none at the start."""
    lines: list[str] = []
    for line in marked:
        if line and line != QUOTE:
            lines.append(line)
        elif lines and (lines[-1] or not line):
            lines.append("")
    return lines
