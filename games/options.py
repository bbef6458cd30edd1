"""Options as a game declares them, and as players write them: `-num_dice=30`, `-win_own`."""

import random
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from turnpost.games.errors import BadOption

# Phones turn a typed hyphen into any of these.
DASHES = str.maketrans(dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212", "-"))
_TO_BE_DRAWN = "to be drawn"


@dataclass(frozen=True)
class Number:
    """`-name=n`, a whole number from `low` to `high`. With `square`, `8x8` is read as 8."""

    name: str
    default: int
    low: int
    high: int
    square: bool = False
    #: What a form calls it.
    label: str = field(default="", kw_only=True)
    #: What a board's description says of it, such as "match to {} points".
    phrase: str = field(default="", kw_only=True)
    phrase_for_one: str = field(default="", kw_only=True)
    #: Flags that stand for a number, as `("small", 9)` makes `-small` mean 9.
    named: tuple[tuple[str, int], ...] = field(default=(), kw_only=True)

    @property
    def spellings(self) -> tuple[str, ...]:
        return (self.name, *dict(self.named))

    @property
    def usage(self) -> str:
        return " | -".join([f"-{self.name}={self.low}..{self.high}", *dict(self.named)])

    def read(self, spelling: str, value: str | None) -> int:
        if spelling != self.name:
            _refuse_value(spelling, value)
            return dict(self.named)[spelling]
        digits = re.fullmatch(r"0*(\d{1,9})(?:[x\u00d7]\1)?", value or "", re.ASCII)
        plain = self.square or (value or "").isdigit()
        if not (digits and plain and self.low <= int(digits[1]) <= self.high):
            raise BadOption(
                f"-{spelling} needs a whole number from {self.low} to {self.high},"
                f" as in -{spelling}={self.default}."
            )
        return int(digits[1])

    def write(self, value: int | str) -> str:
        return f"-{self.name}={value}"


@dataclass(frozen=True)
class Halves:
    """`-name=6.5`, a number in steps of a half. When it is not given, the game decides."""

    name: str
    low: int
    high: int
    default: str = field(default="", init=False)
    label: str = field(default="", kw_only=True)
    phrase: str = field(default="", kw_only=True)

    @property
    def spellings(self) -> tuple[str, ...]:
        return (self.name,)

    @property
    def usage(self) -> str:
        return f"-{self.name}={self.low}..{self.high}"

    def read(self, spelling: str, value: str | None) -> str:
        text = (value or "").replace(",", ".")
        is_number = re.fullmatch(r"-?(\d{1,9}(\.[05]0?)?|\.5)", text, re.ASCII)
        if not (is_number and self.low <= float(text) <= self.high):
            raise BadOption(
                f"-{spelling} needs a whole or half number from {self.low} to {self.high},"
                f" as in -{spelling}=6.5."
            )
        return f"{float(text):zg}"

    def write(self, value: int | str) -> str:
        return f"-{self.name}={value}" if value else ""


@dataclass(frozen=True)
class OneOf:
    """Flags that exclude each other, like `-win_own` and `-win_enemy`. The first is the default."""

    name: str
    spellings: tuple[str, ...]
    label: str = field(default="", kw_only=True)
    #: What a form calls each of the spellings.
    labels: tuple[str, ...] = field(default=(), kw_only=True)

    @property
    def default(self) -> str:
        return self.spellings[0]

    @property
    def usage(self) -> str:
        return " | ".join(f"-{flag}" for flag in self.spellings)

    def read(self, spelling: str, value: str | None) -> str:
        _refuse_value(spelling, value)
        return spelling

    def write(self, value: int | str) -> str:
        return f"-{value}"


@dataclass(frozen=True)
class Switch:
    """`-name`, off unless given."""

    name: str
    default: bool = field(default=False, init=False)
    label: str = field(default="", kw_only=True)
    phrase: str = field(default="", kw_only=True)
    #: Other flags that mean the same.
    aliases: tuple[str, ...] = field(default=(), kw_only=True)

    @property
    def spellings(self) -> tuple[str, ...]:
        return (self.name, *self.aliases)

    @property
    def usage(self) -> str:
        return f"-{self.name}"

    def read(self, spelling: str, value: str | None) -> bool:
        _refuse_value(spelling, value)
        return True

    def write(self, value: int | str) -> str:
        return f"-{self.name}" if value else ""


@dataclass(frozen=True)
class Lot:
    """`-name`, off unless given: each board draws a number below `count`. `-name=n` names one."""

    name: str
    count: int
    default: str = field(default="", init=False)
    label: str = field(default="", kw_only=True)
    aliases: tuple[str, ...] = field(default=(), kw_only=True)

    @property
    def spellings(self) -> tuple[str, ...]:
        return (self.name, *self.aliases)

    @property
    def usage(self) -> str:
        return f"-{self.name}[=0..{self.count - 1}]"

    def read(self, spelling: str, value: str | None) -> int | str:
        if value is None:
            return _TO_BE_DRAWN
        return Number(spelling, self.count // 2, 0, self.count - 1).read(spelling, value)

    def write(self, value: int | str) -> str:
        if isinstance(value, int):
            return f"-{self.name}={value}"
        return f"-{self.name}" if value else ""


@dataclass(frozen=True)
class MovesInDays:
    """`-name=10/50`, off unless given. It is the server's, for a time control."""

    name: str
    most_moves: int
    most_days: int
    default: str = field(default="", init=False)
    label: str = field(default="", kw_only=True)

    @property
    def spellings(self) -> tuple[str, ...]:
        return (self.name,)

    @property
    def usage(self) -> str:
        return f"-{self.name}=moves/days"

    def read(self, spelling: str, value: str | None) -> str:
        if value == "0":
            return ""
        pair = re.fullmatch(r"(\d{1,9}) */ *(\d{1,9}) *(?:d|days?)?", value or "", re.ASCII)
        moves, days = map(int, pair.groups()) if pair else (0, 0)
        if not (0 < moves <= self.most_moves and 0 < days <= self.most_days):
            raise BadOption(
                f"-{spelling} needs 1 to {self.most_moves} moves and 1 to {self.most_days} days,"
                f" as in -{spelling}=10/50 for ten moves in fifty days."
            )
        return f"{moves}/{days}"

    def write(self, value: int | str) -> str:
        return f"-{self.name}={value}" if value else ""


Option = Number | Halves | OneOf | Switch | Lot | MovesInDays


@dataclass(frozen=True)
class Options:
    """A value for every declared option. `words` is the canonical text, defaults included."""

    words: tuple[str, ...]
    values: Mapping[str, int | str] = field(compare=False, repr=False)

    def number(self, name: str) -> int:
        return int(self.values[name])

    def halves(self, name: str, default: float) -> float:
        return float(self.values[name] or default)

    def choice(self, name: str) -> str:
        return str(self.values[name])

    def is_on(self, name: str) -> bool:
        return bool(self.values[name])

    def lot(self, name: str) -> int | None:
        """None if the option is off. BadOption if its number has yet to be drawn."""
        value = self.values[name]
        if value == _TO_BE_DRAWN:
            raise BadOption(f"-{name} needs its number here, as in -{name}=1.")
        return None if value == "" else int(value)

    def only(self, declared: Sequence[Option]) -> "Options":
        """The part of these options that `declared` names."""
        return _with_defaults(declared, self.values)


def read_options(declared: Sequence[Option], words: Iterable[str]) -> Options:
    """Read options as players write them, or raise BadOption with the cause and the choices."""
    by_spelling = {spelling: option for option in declared for spelling in option.spellings}
    given: dict[str, int | str] = {}
    try:
        for word in words:
            spelling, text = _split(word)
            if (option := by_spelling.get(spelling)) is None:
                raise BadOption(f"There is no option -{spelling[:30]}.")
            value = option.read(spelling, text)
            if (earlier := given.setdefault(option.name, value)) != value:
                raise BadOption(
                    f"{option.write(earlier)} and {option.write(value)} cannot both hold."
                )
    except BadOption as error:
        offered = ", ".join(option.usage for option in declared)
        choices = f"The options are: {offered}." if declared else "This game has no options."
        raise BadOption(f"{error} {choices}") from None
    return _with_defaults(declared, given)


def with_lots_drawn(
    declared: Sequence[Option], words: Iterable[str], chance: random.Random
) -> tuple[str, ...]:
    """Canonical words, with a number for each lot that has none."""
    lots = {option.write(_TO_BE_DRAWN): option for option in declared if isinstance(option, Lot)}
    return tuple(
        lot.write(chance.randrange(lot.count)) if (lot := lots.get(word)) else word
        for word in words
    )


def _split(word: str) -> tuple[str, str | None]:
    word = unicodedata.normalize("NFKC", word).translate(DASHES).strip().lower()
    if not word.startswith("-"):
        raise BadOption("An option starts with a dash.")
    name, equals, value = word.lstrip("-").removesuffix(".").partition("=")
    return name.replace("-", "_"), value if equals else None


def _refuse_value(spelling: str, value: str | None) -> None:
    if value is not None:
        raise BadOption(f"-{spelling} takes no value.")


def _with_defaults(declared: Sequence[Option], given: Mapping[str, int | str]) -> Options:
    values = {option.name: given.get(option.name, option.default) for option in declared}
    words = (option.write(values[option.name]) for option in declared)
    return Options(tuple(filter(None, words)), values)
