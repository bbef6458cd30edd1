"""How players write a move. Whether it is legal is for others to say."""

import re
from collections.abc import Collection
from typing import NamedTuple

from turnpost.games.backgammon.checkers import BAR, OFF, SIDES, CheckerStep, Steps
from turnpost.games.backgammon.moves import Answer, Call, Opener, Resignation, Roll
from turnpost.games.notation import fold

_LONGEST = 200
_I = r"(?:i(?:['\u2019]ll| will)? )?"
_CUBE = r"(?:the|your) (?:cube|double)"
_CALLS = {
    Call.ROLL: re.compile(rf"{_I}roll(?: the dice)?|no double(?:,? {_I}roll)?"),
    Call.DOUBLE: re.compile(rf"{_I}(?:re-?)?double"),
    Call.TAKE: re.compile(rf"{_I}take(?: it)?|{_I}(?:take|accept) {_CUBE}"),
    Call.DROP: re.compile(rf"{_I}drop|{_I}(?:drop|reject|pass) {_CUBE}"),
}
_PASS = re.compile(rf"{_I}pass")
_RESIGNATION = r"(?: (?:the |your )?resignation)?"
# Unless a double or a resignation waits for one of them, these words are the server's, or chat.
_ANSWERS: dict[Call | Answer, re.Pattern[str]] = {
    Call.TAKE: re.compile(rf"yes|{_I}accept"),
    Call.DROP: re.compile(rf"no|{_I}(?:reject|decline|pass|fold)"),
    Answer.ACCEPT: re.compile(rf"yes|{_I}accept{_RESIGNATION}"),
    Answer.REJECT: re.compile(rf"no|{_I}(?:reject|refuse|decline){_RESIGNATION}"),
}
_RESIGN = rf"{_I}(?:offer to )?(?:resign|concede|give up)[-:,(_ ]*(?:(?:an?|the|this) )?"
_AMOUNTS = {1: r"game|(?:single|normal)(?: game)?", 2: "gammon", 3: r"back[- ]?gammon"}
# The server may have cut the last bracket off.
_RESIGNATIONS = {
    Resignation(times): re.compile(rf"{_RESIGN}(?:{amount})\)?")
    for times, amount in _AMOUNTS.items()
}
_ROLL = re.compile(r"roll: ?([1-6])-?([1-6])")
_OPENERS = {str(Opener(side)): Opener(side) for side in range(len(SIDES))}

_NUMBER = r"(?:2[0-5]|[01]?[0-9])(?![0-9])"
_LINK = r"(?: ?(?:/|-{1,2}>?|>) ?| to )"
_OFF = r"(?:off|home|h)\b"
_HIT = r"(?: ?\*)?"
_PATH = re.compile(
    rf"(?:from )?(?P<points>(?:(?:the )?bar|b|{_NUMBER})"
    rf"(?:{_LINK}(?:{_NUMBER}|{_OFF}){_HIT}| ?off\b)+)"
    # The server may have cut the last bracket off.
    rf"(?: ?(?:\( ?|[x\u00d7] ?)(?P<times>[1-9])(?: ?\))?| (?P<twice>twice))?{_HIT}"
    r"(?:$|(?: ?[,;&] ?|\.? )(?:and )?(?:then )?)"
)
_POINT = re.compile(r"[0-9]+|bar|b|off|home|\bh")
_POINT_NAMES = {"bar": BAR, "b": BAR, "off": OFF, "home": OFF, "h": OFF}
_LEADING_ROLL = re.compile(r"(?:([1-6])-?([1-6]) ?: ?|([1-6])([1-6]) (?=[0-9b]))")


class Written(NamedTuple):
    """A turn of the checkers as it was typed. One leg may take several dice, as 24/13 does."""

    legs: Steps
    #: The roll that the player put before it, if any.
    roll: Roll | None = None
    #: How many hits the player marked.
    stars: int = 0


Said = Written | Call | Resignation | Answer | Roll | Opener


def read(text: str, awaited: Collection[Call | Answer] = ()) -> Said | None:
    """What the text spells; None if it is not in the notation.

    `awaited` are the decisions that are open, which say what a word such as `yes` stands for.
    """
    if len(text) > _LONGEST:
        return None
    text = fold(text).rstrip("! ")
    if written := _read_turn(text):
        return written
    if rolled := _ROLL.fullmatch(text):
        return _roll_of(rolled)
    phrases: list[tuple[Said, re.Pattern[str]]] = [*_CALLS.items(), *_RESIGNATIONS.items()]
    phrases += [(answer, pattern) for answer, pattern in _ANSWERS.items() if answer in awaited]
    for move, pattern in phrases:
        if pattern.fullmatch(text):
            return move
    return Written(()) if _PASS.fullmatch(text) else _OPENERS.get(text)


def _read_turn(text: str) -> Written | None:
    leading = _LEADING_ROLL.match(text)
    at = leading.end() if leading else 0
    legs: list[CheckerStep] = []
    while path := _PATH.match(text, at):
        points = [_point(name) for name in _POINT.findall(path["points"])]
        times = 2 if path["twice"] else int(path["times"] or 1)
        legs += [*map(CheckerStep, points, points[1:])] * times
        at = path.end()
    if not legs or at < len(text):
        return None
    return Written(tuple(legs), _roll_of(leading) if leading else None, text.count("*"))


def _point(name: str) -> int:
    return int(name) if name.isdigit() else _POINT_NAMES[name]


def _roll_of(found: re.Match[str]) -> Roll:
    low, high = sorted(int(die) for die in found.groups() if die)
    return Roll(high, low)
