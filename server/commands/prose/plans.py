"""Puts the plan of a sentence into the words of the command `queue`: moves, `if` and `then`."""

from collections.abc import Sequence
from itertools import pairwise

from turnpost.server.commands.prose.sentences import Sentence
from turnpost.server.commands.prose.spans import Role, Span

_OPENINGS = {Role.IF: "if", Role.IF_ANY: "if any"}
#: In some games these belong to the move that they touch.
_SIGNS = ("+", "=", "(+)")
#: Only these may stand between a line's move and an `if` that goes on with it.
_GOING_ON = " ,+#=!()"


def lines_in(sentence: Sentence, text: str) -> list[str]:
    """None at all unless its plan says just that, and we know where each line ends."""
    if not sentence.has_whole_plan:
        return []
    plan, lines = sentence.plan, [list[Span]()]
    for before, span in pairwise([plan[0], *plan]):
        if span.role in _OPENINGS and lines[-1]:
            last_move = next((each for each in reversed(lines[-1]) if each.mention), before)
            gap = text[last_move.end : span.start]
            if "." in gap:  # The full stop behind a move such as `5` looks like that of a number.
                lines.append([])
            elif gap.strip(_GOING_ON):  # After `and` or `;` it may go on, or be another line.
                return []
        lines[-1].append(span)
    return [_in_our_words(line, text) for line in lines]


def _in_our_words(spans: Sequence[Span], text: str) -> str:
    written, link, end_of_move = "", " ", -1
    is_numbered = spans[0].role is Role.LATER_MOVE
    for span in spans:
        if span.role in _OPENINGS:
            written += f" {_OPENINGS[span.role]}"
            link = " " if span.role is Role.IF else " then "
        elif span.mention:
            written += link + " ".join(text[span.start : span.end].split())
            link, end_of_move = " ", span.end
        elif span.text in _SIGNS and span.start == end_of_move:
            written += span.text
        elif span.role is Role.PAUSE:
            link = ", " if span.text == "," and span.start == end_of_move else link
        elif not (is_numbered or span.text.isdigit() or written.endswith(" if")):
            link = " then "
    return written.strip()
