"""The text that a mail client would show: which parts, and how each is decoded."""

import re
from collections.abc import Iterator

from turnpost.server.config.settings import Limits, Settings
from turnpost.server.intake.reading.charsets import clean, decode
from turnpost.server.intake.reading.html_text import html_to_text
from turnpost.server.intake.reading.line_breaks import first_line, has_glued_header, runs_on
from turnpost.server.intake.reading.mime import Part

_TAGS_TO_COMPARE = 200
_META_CHARSET = re.compile(rb"<meta[^<>]{0,200}?charset=[\"']?([\w-]{1,40})", re.IGNORECASE)
_LINE_BREAK = re.compile(r"\r\r?\n?|[\u2028\u2029]")


def shown_text(mail: Part, settings: Settings) -> str:
    """The mail's text with its quotes still in it, free of control characters."""
    limits = settings.limits
    room = limits.text_bytes
    texts = []
    prefer_html = bool(mail.children) and _has_lost_breaks(mail, limits)
    for part in _shown_parts(mail, room, prefer_html, is_mail=True):
        data, cut = part.content(room)
        if part.type == "text/html":
            texts.append(html_to_text(_markup(part, data, cut), limits.html_tags))
            break  # Its quote containers may go on in the next part, where we would miss them.
        texts.append(_plain(part, data, cut))
        room -= len(data)
        if cut:
            break
    return clean("\n".join(texts))


def _shown_parts(part: Part, limit: int, prefer_html: bool, *, is_mail: bool = False) -> list[Part]:
    """The parts that hold text, in order. There are several if a picture stands in the text."""
    if part.is_attachment:
        return []
    if not part.children or not part.type.startswith("multipart/"):
        # A multipart with no parts has a broken boundary, and clients show it as it is.
        is_text = part.type in {"text/plain", "text/html"} or part.type.startswith("multipart/")
        return [part] if is_text and (is_mail or not part.file_name) else []
    shown = [_shown_parts(child, limit, prefer_html) for child in part.children]
    shown = [parts for parts in shown if parts]
    if part.type == "multipart/alternative":
        shown.sort(key=lambda parts: parts[0].type == "text/html", reverse=prefer_html)
        written = (parts for parts in shown if any(_has_text(one, limit) for one in parts))
        return next(written, [])
    return [leaf for parts in shown for leaf in parts]


def _has_lost_breaks(mail: Part, limits: Limits) -> bool:
    """Whether the first plain part runs together what the first HTML part keeps apart."""
    first = {part.type: part for part in reversed(list(mail.own_parts()))}
    plain, html = first.get("text/plain"), first.get("text/html")
    if not plain or not html:
        return False
    text = clean(_plain(plain, *plain.content(limits.text_bytes)))
    if has_glued_header(text):
        return True
    line, markup = first_line(text), _markup(html, *html.content(limits.text_bytes))
    # Most first lines stand in the markup as they are, which spares us parsing it.
    if line in markup:
        return False
    return runs_on(line, first_line(clean(html_to_text(markup, _TAGS_TO_COMPARE))))


def _has_text(part: Part, limit: int) -> bool:
    data, _ = part.content(limit)
    return bool(clean(decode(data, part.parameters.get("charset", ""))).strip())


def _markup(part: Part, data: bytes, cut: bool) -> str:
    charset = part.parameters.get("charset", "")
    if not charset and (meta := _META_CHARSET.search(data, 0, 2048)):
        charset = meta[1].decode()
    markup = decode(data, charset)
    return markup[: max(markup.rfind("<"), markup.rfind("\n"), 0)] if cut else markup


def _plain(part: Part, data: bytes, cut: bool) -> str:
    text = _LINE_BREAK.sub("\n", decode(data, part.parameters.get("charset", "")))
    if cut:
        text = text.rpartition("\n")[0]  # Half a line could be another command.
    if part.parameters.get("format", "").lower() == "flowed":
        return "\n".join(_unflow(text, part.parameters.get("delsp", "").lower() == "yes"))
    return text


def _unflow(text: str, delete_space: bool) -> Iterator[str]:
    """Join the lines that the client broke (RFC 3676, 4)."""
    pieces: list[str] = []
    open_depth = 0
    for line in text.split("\n"):
        unquoted = line.lstrip(">")
        depth = len(line) - len(unquoted)
        content = unquoted.removeprefix(" ")
        is_signature = content in {"-- ", "- -- "}  # PGP escapes the dashes.
        if pieces and (depth != open_depth or is_signature or not content):
            yield "".join(pieces)
            pieces = []
        if not pieces:
            pieces, open_depth = [">" * depth], depth
        flows = content.endswith(" ") and not is_signature
        pieces.append(content[:-1] if flows and delete_space else content)
        if not flows:
            yield "".join(pieces)
            pieces = []
    yield "".join(pieces)
