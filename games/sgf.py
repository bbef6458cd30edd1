"""A board's record in the Smart Game Format (FF[4]), which Go and Hex programs read."""

import re
import textwrap
from collections.abc import Iterable, Mapping
from typing import Any

from turnpost.games.records import Clock, Ending, Heading

_WON_BY = {Ending.RESIGNED: "R", Ending.TIMED_OUT: "T", Ending.FORFEITED: "F"}


def write(
    record: Mapping[str, Any],
    setup: Mapping[str, object],
    moves: Iterable[tuple[str, str]],
    margin: str = "",
) -> str:
    """Each move is "B" or "W" and its point. `margin` is by how much the winner won."""
    heading = Heading.of(record)
    clock = heading.clock or Clock()
    root = {
        "FF": 4,
        "CA": "UTF-8",
        **setup,
        "GN": heading.title,
        "EV": heading.tournament,
        "PC": heading.club,
        "SO": heading.url,
        "DT": heading.day,
        **dict(zip(("PB", "PW"), heading.players, strict=False)),
        **dict(zip(("BR", "WR"), heading.ratings, strict=False)),
        "TM": clock.total or None,
        "OT": _overtime(clock),
        "RE": _result(heading, margin),
        "GC": f"{heading.swap_remark} {heading.end_remark}".strip(),
    }
    known = {name: value for name, value in root.items() if value not in (None, "")}
    properties = "".join(_property(name, value) for name, value in known.items())
    nodes = " ".join(f";{_property(colour, point)}" for colour, point in moves)
    return f"(;{properties}\n{textwrap.fill(nodes, 80)})\n"


def _overtime(clock: Clock) -> str:
    """SGF leaves the words free. Go servers write an increment as `86400 fischer`."""
    parts = (
        clock.increment and f"{clock.increment} fischer",
        clock.moves and f"{clock.total} more after each {clock.moves} moves",
        clock.per_move and f"{clock.per_move} per move",
    )
    return ", ".join(part for part in parts if part)


def _result(heading: Heading, margin: str) -> str:
    if heading.ending is Ending.RUNNING:
        return ""
    if heading.ending is Ending.CANCELLED:
        return "Void"
    if heading.winner is None:
        return "0"
    return f"{'BW'[heading.winner]}+{margin or _WON_BY.get(heading.ending, '')}"


def _property(name: str, value: object) -> str:
    values = value if isinstance(value, list) else [value]
    escaped = (re.sub(r"[\]\\]", r"\\\g<0>", str(each)) for each in values)
    return name + "".join(f"[{each}]" for each in escaped)
