"""What a reply to a board's mail asks for."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum, auto

from turnpost.server.commands.prose.english import EMOJI
from turnpost.server.identity.tokens import REMOVED


class Word(StrEnum):
    """What a reply can say in place of a move."""

    YES = auto()
    NO = auto()
    #: Neither yes nor no: the text that we asked about is dropped.
    CANCEL = auto()
    RESIGN = auto()
    PROPOSE = auto()
    UNDO = auto()
    ACCEPT = auto()
    REJECT = auto()
    DECLINE = auto()
    SWAP = auto()
    PASS = auto()
    CONFIRM = auto()
    REMATCH = auto()
    HINT = auto()
    BOARD = auto()
    RULES = auto()
    HELP = auto()
    STOP = auto()


@dataclass(frozen=True, repr=False)
class Meaning:
    """With no act, the reply is chat."""

    #: A `Word`, or the text of a move.
    act: str | None = None
    is_sure: bool = False
    #: The text without the words of the act.
    rest: str = ""
    #: For a `Word`: the part of `rest` that shared its line.
    beside: str = ""


def chat_of(lines: Iterable[str]) -> str:
    """What is left of a text once an act is cut out, if that still says something."""
    text = "\n".join(lines).strip()
    labels = rf"(?im)^\W*(?:(?:my )?(?:pass ?word|pass|pw)(?: is)?\W*)?{re.escape(REMOVED)}\W*$"
    text = re.sub(labels, "", text).strip()
    return text if re.search(rf"[^\W\d_]|[{EMOJI}]", text) else ""
