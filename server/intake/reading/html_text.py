"""HTML into the lines that a person sees. A quote container becomes one line, `>`."""

import re
from enum import Enum, auto
from itertools import islice

from selectolax.lexbor import LexborHTMLParser, LexborNode

_TAG_START = re.compile(r"<[A-Za-z/!?]")
_WHITE_SPACE = re.compile(r"[ \t\r\n\f]+")
_BLOCK = re.compile(
    "address|article|aside|blockquote|center|d[dlt]|div|fieldset|figure|footer|form|h[1-6r]|header"
    "|li|main|nav|[ou]l|p|pre|section|table|tr"
)
_UNSEEN = {"head", "script", "style", "template", "title", "select", "svg", "iframe", "noframes"}
_HIDDEN_STYLE = re.compile(r"(?:^|;)(?:display:none|visibility:hidden)")

# These match classes and ids. Outlook on the web puts x_ before those of the mail that it shows.
_SIGNATURE = re.compile(
    r"\b(?:x_)?(?:gmail_signature|moz-signature|signature|ms-outlook-mobile-signature"
    r"|protonmail_signature_block|composer_signature)(?!\S)"
)
_QUOTE = re.compile(
    r"\b(?:x_)?(?:gmail_quote|yahoo_quoted|protonmail_quote|tutanota_quote|zmail_extra"
    r"|moz-forward-container|olk_src_body_section|mail-editor-reference-message-container)(?!\S)"
    r"|\wyahoo_quoted\b"
)
_OLD_MAIL_BELOW = re.compile(r"\b(?:x_)?(?:divrplyfwdmsg|stopspelling|zwchr)\b")


class _Role(Enum):
    TEXT = auto()
    PREFORMATTED = auto()
    UNSEEN = auto()
    QUOTE = auto()
    OLD_MAIL_BELOW = auto()


def html_to_text(markup: str, most_tags: int) -> str:
    if excess := next(islice(_TAG_START.finditer(markup), most_tags, None), None):
        markup = markup[: excess.start()]
    body = LexborHTMLParser(markup).body
    output = _Lines()
    # Elements may nest deeper than Python can recurse, so we keep a stack. None closes a block.
    stack: list[tuple[LexborNode | None, bool]] = [(body, False)]
    while stack:
        node, preformatted = stack.pop()
        if node is None:
            output.end_block()
        elif node.tag == "-text":
            output.write(node.text_content or "", preformatted)
        elif node.tag == "br":
            output.end_line()
        elif (role := _role(node)) is _Role.OLD_MAIL_BELOW:
            break
        elif role is _Role.QUOTE:
            output.end_block()
            output.lines.append(">")
        elif role is not _Role.UNSEEN:
            if _BLOCK.fullmatch(node.tag or ""):
                output.end_block()
                stack.append((None, False))
            elif node.tag in {"td", "th"}:
                output.write(" ", preformatted=False)
            preformatted = preformatted or role is _Role.PREFORMATTED
            stack += [(child, preformatted) for child in node.iter(include_text=True)][::-1]
    output.end_block()
    return "\n".join(output.lines)


def _role(node: LexborNode) -> _Role:
    if not node.tag or node.tag.startswith(("-", "_", "!")) or node.tag in _UNSEEN:
        return _Role.UNSEEN
    attributes = node.attributes
    names = f"{attributes.get('class') or ''} {attributes.get('id') or ''}".lower()
    style = (attributes.get("style") or "").lower().replace(" ", "")
    if _OLD_MAIL_BELOW.search(names):
        return _Role.OLD_MAIL_BELOW
    if "hidden" in attributes or _HIDDEN_STYLE.search(style) or _SIGNATURE.search(names):
        return _Role.UNSEEN
    if attributes.get("type") == "cite":
        return _Role.QUOTE
    if node.tag == "blockquote":
        is_gmail_indent = "40px;border:none" in style and "quote" not in names
        return _Role.TEXT if is_gmail_indent else _Role.QUOTE
    if _QUOTE.search(names) and not ("gmail_quote" in names and _frames_a_reply(node)):
        return _Role.QUOTE
    return _Role.PREFORMATTED if node.tag == "pre" or "white-space:pre" in style else _Role.TEXT


def _frames_a_reply(node: LexborNode) -> bool:
    """Gmail keeps answers written between quotes inside the div that holds the blockquotes."""
    return any(child.tag == "blockquote" for child in node.iter())


class _Lines:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self._pieces: list[str] = []

    def write(self, text: str, preformatted: bool) -> None:
        if preformatted:
            *whole_lines, text = text.split("\n")
            for line in whole_lines:
                self._pieces.append(line)
                self.end_line()
        else:
            text = _WHITE_SPACE.sub(" ", text)
            if not self._pieces or self._pieces[-1].endswith(" "):
                text = text.lstrip(" ")
        if text:
            self._pieces.append(text)

    def end_line(self) -> None:
        self.lines.append("".join(self._pieces))
        self._pieces = []

    def end_block(self) -> None:
        if self._pieces:
            self.end_line()
