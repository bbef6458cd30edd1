"""The little markup that mail templates are written in, so that one text gives both parts.

    # A heading
    A paragraph, which is wrapped. A blank line ends it.
    * A bullet
    Send: a command, which is never wrapped
    @ Label: https://a.link
    > bob: one line of a player's own text
    ``` on its own line opens and closes a block that stays as it is.
    [picture] on its own line is where the HTML part shows the board.

A command or a player's text always stands behind a label or bullet, so it never runs if the mail
comes back to us.
"""

import textwrap
from collections.abc import Iterable, Iterator
from enum import StrEnum, auto
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

WIDTH = 72
FENCE = "```"


class Kind(StrEnum):
    HEADING = auto()
    PARAGRAPH = auto()
    BULLET = auto()
    COMMAND = auto()
    LINK = auto()
    SPEECH = auto()
    FIXED = auto()
    PICTURE = auto()


class Block(NamedTuple):
    kind: Kind
    text: str = ""
    label: str = ""

    @property
    def width(self) -> int:
        return max(1, *map(len, self.text.split("\n")))


#: Neighbours of one of these kinds have no blank line between them.
_LISTED = {Kind.BULLET, Kind.COMMAND, Kind.LINK, Kind.SPEECH}


def read_blocks(source: str) -> Iterator[Block]:
    lines = iter(source.split("\n"))
    paragraph: list[str] = []
    for line in map(str.strip, lines):
        block = _marked_block(line, lines)
        if line and block is None:
            paragraph.append(line)
            continue
        if paragraph:
            yield Block(Kind.PARAGRAPH, " ".join(paragraph))
            paragraph = []
        if block:
            yield block
    if paragraph:
        yield Block(Kind.PARAGRAPH, " ".join(paragraph))


def _marked_block(line: str, following: Iterator[str]) -> Block | None:
    mark, _, rest = line.partition(" ")
    match mark:
        case "```":
            fixed = takewhile(lambda line: line.strip() != FENCE, following)
            return Block(Kind.FIXED, "\n".join(line.rstrip() for line in fixed))
        case "[picture]":
            return Block(Kind.PICTURE)
        case "#":
            return Block(Kind.HEADING, rest)
        case "*":
            return Block(Kind.BULLET, rest)
        case "Send:":
            return Block(Kind.COMMAND, rest, "Send")
        case "@" | ">":
            label, _, text = rest.partition(":")
            return Block(Kind.LINK if mark == "@" else Kind.SPEECH, text.strip(), label)
    return None


def as_text(blocks: Iterable[Block]) -> str:
    parts: list[str] = []
    previous = None
    for block in blocks:
        if block.kind is Kind.PICTURE:
            continue
        if previous and not (block.kind is previous and previous in _LISTED):
            parts.append("")
        parts.append(_block_text(block))
        previous = block.kind
    return "\n".join(parts) + "\n"


@lru_cache(maxsize=256)  # Wrapping is slow, and most paragraphs come again and again.
def _block_text(block: Block) -> str:
    match block.kind:
        case Kind.HEADING:
            return f"== {block.text} =="
        case Kind.PARAGRAPH:
            return _wrapped(block.text, "", "")
        case Kind.BULLET:
            return _wrapped(block.text, "* ", "  ")
        case Kind.SPEECH:
            return _wrapped(block.text, f"{block.label}: ", f"{block.label}: ")
        case Kind.COMMAND | Kind.LINK:
            return f"{block.label}: {block.text}"
    return block.text


def _wrapped(text: str, first: str, others: str) -> str:
    if len(first) + len(text) <= WIDTH:
        return first + text
    return textwrap.fill(
        text, WIDTH, initial_indent=first, subsequent_indent=others, break_on_hyphens=False
    )
