"""What the sender wrote this time: the text less its quotes, old mail, signature and notices."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from turnpost.server.intake.reading.attributions import attribution_length, is_quoted
from turnpost.server.intake.reading.footers import is_link, without_footer
from turnpost.server.intake.reading.line_breaks import with_breaks
from turnpost.server.intake.reading.notices import without_notices, without_proofpoint
from turnpost.server.intake.reading.old_mail import starts_old_mail
from turnpost.server.intake.reading.pgp import without_armour
from turnpost.server.intake.reading.unmarked_quotes import (
    QUOTE,
    is_full_attribution,
    unmarked_quote_start,
)

_RULE = re.compile(r" *+[-_=]{5,}")


@dataclass(frozen=True, repr=False)
class NewText:
    #: A blank line stands wherever something was cut from between them.
    lines: tuple[str, ...] = ()
    unmarked_quote_from: int | None = None


def new_text(text: str, is_reply: bool) -> NewText:
    text = without_armour(without_proofpoint(text))
    marked = without_notices(_unquoted(with_breaks(text)))
    lines = _with_gaps(marked)
    # A rule at the end stood above an old mail.
    while lines and (not lines[-1] or _RULE.fullmatch(lines[-1])):
        lines.pop()
    doubted = unmarked_quote_start(marked, is_reply) if len(lines) > 1 else None
    if doubted is not None:
        doubted = len(_with_gaps(marked[:doubted]))
    return NewText(tuple(lines), doubted if doubted is not None and doubted < len(lines) else None)


def _unquoted(lines: Sequence[str]) -> list[str]:
    """The lines without signatures and footers, and with QUOTE for each quote or old mail."""
    kept: list[str] = []
    in_signature = below_footer = False
    # How much was kept at an attribution that no quoted line has followed yet.
    before_attribution: int | None = None
    text_below = False
    index = 0
    while index < len(lines):
        line = lines[index]
        step = 1
        if not line:
            below_footer = False
            if not in_signature:
                kept.append(line)
        elif is_quoted(line):
            # Further down an unmarked old mail, a bar is more likely the edge of a board.
            if before_attribution is not None and line.lstrip().startswith("|") and text_below:
                break
            before_attribution, in_signature = None, False
            _mark_quote(kept)
        elif starts_old_mail(lines, index):
            break
        elif length := attribution_length(lines, index):
            if before_attribution is not None:
                break  # It is the old mail's own, and so is any quote below it.
            before_attribution, step, text_below = len(kept), length, False
        elif line.lstrip() == "--":  # RFC 3676, 4.3; many clients lose the space.
            in_signature = True
        elif not in_signature and not (below_footer and is_link(line)):
            own = without_footer(line)
            below_footer = own != line
            if own:
                kept.append(own)
                text_below = True
        index += step
    if index < len(lines) or before_attribution is not None:
        return [*kept[:before_attribution], QUOTE]
    return kept


def _mark_quote(kept: list[str]) -> None:
    """Whatever its wording, a line of who and when just above a quote is its attribution."""
    if kept and kept[-1] == QUOTE:
        return
    above = len(kept) - (1 if kept and kept[-1] else 2)
    if above >= 0 and is_full_attribution(kept[above]) and "<" in kept[above]:
        del kept[above:]
    kept.append(QUOTE)


def _with_gaps(marked: Sequence[str]) -> list[str]:
    """The lines with a blank one for each quote, and none at the start."""
    lines: list[str] = []
    for line in marked:
        if line and line != QUOTE:
            lines.append(line)
        elif lines and (lines[-1] or not line):
            lines.append("")
    return lines
