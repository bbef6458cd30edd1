"""Finds the rows and the columns in a list of members, as a spreadsheet saves it."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from turnpost.server.club.saved_text import text_of
from turnpost.server.club.transaction.refusal import Refusal

MOST_BYTES = 2_000_000
MOST_ROWS = 10_000
#: The columns, in the order of a file without a header. Each takes the first of its headings that
#: the file has, so that "E-mail" wins over a postal "Address".
_HEADINGS = {
    "userid": ("userid", "username", "user", "login", "nickname", "player", "name"),
    "address": ("email", "emailaddress", "mail", "mailaddress", "address"),
    "game": ("game", "games"),
    "rating": ("rating", "elo"),
}
#: A cell often has a comma in it and seldom a tab, so the tab wins a tie.
_SEPARATORS = "\t;,"
_SEPARATOR_LINE = re.compile(r'"?sep=([\t;,|:])', re.I)
#: How .xlsx and .ods files start, and how .xls files do.
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_LINES_TO_TRY = 20


@dataclass(frozen=True)
class Row:
    line: int
    userid: str
    address: str
    game: str = ""
    rating: str = ""


@dataclass(frozen=True)
class Sheet:
    rows: list[Row]
    has_header: bool
    ignored_headings: list[str]


def read_sheet(raw: bytes) -> Sheet:
    lines = _lines_of(raw)
    if named := _SEPARATOR_LINE.match(lines[0]):
        separator, lines[0] = named[1], ""
    else:
        separator = max(_SEPARATORS, key=lambda each: _fit(lines, each))
    records = list(_records(lines, separator))
    first, header = next(((n, cells) for n, cells in records if _columns_in(cells)), (0, []))
    if not any("@" in "".join(cells) for _, cells in records):
        raise Refusal("The file has no mail address. It must be CSV, with a member on each row.")
    if not header:
        _require_member_first(records)
    columns = _columns_in(header) or {name: at for at, name in enumerate(_HEADINGS)}
    rows = [
        Row(line, **{name: cells[at] if at < len(cells) else "" for name, at in columns.items()})
        for line, cells in records
        # A title may stand above the header.
        if any(cells) and cells != header and (line > first or "@" in "".join(cells[1:]))
    ]
    ignored = [cell for at, cell in enumerate(header) if cell and at not in columns.values()]
    return Sheet(rows, bool(header), ignored)


def _require_member_first(records: Sequence[tuple[int, list[str]]]) -> None:
    """Under headings that we do not know, every row would be blamed for them."""
    line, cells = next((line, cells) for line, cells in records if any(cells))
    if "@" not in "".join(cells):
        raise Refusal(
            f"Line {line} has no mail address, and its headings are not known:"
            f" {', '.join(repr(cell[:30]) for cell in cells[:10] if cell)}."
            " Head the columns Userid and E-mail, and any others Game and Rating."
        )


def bare(name: str) -> str:
    """Only its letters and digits, in lower case."""
    return "".join(filter(str.isalnum, name.lower()))


def _lines_of(raw: bytes) -> list[str]:
    if raw.startswith(_WORKBOOKS):
        raise Refusal("That is a workbook, such as an .xlsx. Save its sheet as CSV, and give that.")
    if len(raw) > MOST_BYTES:
        raise Refusal(f"A list of members may have {MOST_BYTES // 10**6} MB at most. Split it.")
    lines = [f"{line}\n" for line in text_of(raw).split("\n")]
    if sum(bool(line.strip(f' "\n{_SEPARATORS}')) for line in lines) > MOST_ROWS:
        raise Refusal(f"A list of members may have {MOST_ROWS} rows at most. Split it.")
    return lines


def _fit(lines: Sequence[str], separator: str) -> tuple[bool, int]:
    """Whether it makes a header of an early line, and how often it parts off an address."""
    early = [line[:1000] for line in lines if bare(line)][:_LINES_TO_TRY]
    rows = list(csv.reader(early, delimiter=separator, skipinitialspace=True))
    return any(map(_columns_in, rows)), sum("@" in "".join(cells[1:]) for cells in rows)


def _records(lines: Sequence[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """The cells of each row, with the number of the line on which it starts."""
    reader, start = csv.reader(lines, delimiter=separator, skipinitialspace=True), 0
    try:
        for cells in reader:
            if len(own := lines[start : reader.line_num]) > 1:
                # A quotation mark that is never closed would swallow the rows below it.
                list(csv.reader(own, delimiter=separator, skipinitialspace=True, strict=True))
            yield start + 1, [cell.strip() for cell in cells]
            start = reader.line_num
    except csv.Error as error:
        raise Refusal(
            f"Line {start + 1} cannot be read ({error}). Look for a quotation mark left open."
        ) from None


def _columns_in(cells: Sequence[str]) -> dict[str, int]:
    """Where each column is. It is empty unless the cells are a header."""
    headings, columns = [bare(cell) for cell in cells], {}
    for name, known in _HEADINGS.items():
        if found := [headings.index(heading) for heading in known if heading in headings]:
            columns[name] = found[0]
    return columns if {"userid", "address"} <= columns.keys() else {}
