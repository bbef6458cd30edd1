"""Finds the words of a text that are in a game's notation."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from turnpost.server.identity.tokens import REMOVED

#: Of some texts, those in the game's notation: each with its canonical text, or None if illegal.
Reader = Callable[[tuple[str, ...]], Mapping[str, str | None]]

_LONGEST_MOVE = 9  # In words.
#: Past so many words, only whole lines are tried.
_MOST_WORDS = 300
#: The group is empty for a link, an address, and the mark where a secret stood. A symbol counts
#: as a word, since a piece or a suit may be part of a move.
_WORD = re.compile(
    rf"{re.escape(REMOVED)}|(?<!\S)\S*(?:://|\w@\w+\.)\S*|(\w+(?:['\u2019]\w+)*|[\u2600-\u26ff])"
)
# As in a time, a date or a path.
_GLUED_BEFORE = re.compile(r"(?:\d[.:]|\w[/-])$")
_GLUED_AFTER = re.compile(r"[.:/-]\d|[./][a-z]")
_MOVE_NUMBER = re.compile(r"\s?#\s?[0-9]+")


@dataclass(frozen=True)
class Mention:
    #: The index of its line.
    line: int
    before: str
    text: str
    after: str
    #: Its canonical text; None if it is not legal.
    move: str | None


def mentions_in(lines: Sequence[str], read: Reader) -> list[Mention]:
    """The longest at each place."""
    spans = list(_spans(lines))
    found = read(tuple(dict.fromkeys(lines[at][start:end] for at, start, end in spans)))
    mentions, done_to = [], (0, 0)
    for at, start, end in spans:
        line = lines[at]
        if (at, start) >= done_to and line[start:end] in found:
            move = found[line[start:end]]
            end = number.end() if (number := _MOVE_NUMBER.match(line, end)) else end
            mentions.append(Mention(at, line[:start], line[start:end], line[end:], move))
            done_to = (at, end)
    return mentions


def _spans(lines: Sequence[str]) -> Iterator[tuple[int, int, int]]:
    """Each run of words that could be a move, from the left and then the longest first."""
    room = _MOST_WORDS
    for at, line in enumerate(lines):
        words = [word for word in _WORD.finditer(line) if word[1]]
        room -= len(words)
        if 0 < len(words) <= _LONGEST_MOVE and line[-1] not in ".!?,":
            yield at, 0, len(line)  # A notation may start or end with a sign.
        for first, word in enumerate(words if room >= 0 else ()):
            if not _GLUED_BEFORE.search(line, max(word.start() - 2, 0), word.start()):
                for last in reversed(words[first : first + _LONGEST_MOVE]):
                    if not _GLUED_AFTER.match(line, last.end()):
                        yield at, word.start(), last.end()
