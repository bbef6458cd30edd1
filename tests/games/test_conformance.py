from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import Self

import pytest

from turnpost import games
from turnpost.games.conformance import ConformanceError, check

OPTION_SETS = [
    *((game.name, "") for game in games.installed()),
    ("blobs", "-num_dice=1"),
    ("blobs", "-max_grid=1"),
    ("blobs", "-max_grid=3 -win_white"),
    ("blobs", "-num_dice=20 -win_own"),
    ("blobs", "-num_dice=30 -max_grid=20 -win_enemy"),
    ("gobblet", "-size=4"),
]


@pytest.mark.parametrize(("name", "options"), OPTION_SETS)
def test_every_registered_game_conforms(name: str, options: str) -> None:
    check(games.find(name), options.split(), playouts=3)


@dataclass(frozen=True)
class Walk:
    """A sound game of three steps. Each subclass breaks one promise."""

    steps: int = 0

    @property
    def turn(self) -> int:
        return self.steps % 2

    @property
    def outcome(self) -> games.Outcome | None:
        return games.Outcome(0, "the walk is over") if self.steps >= 3 else None

    def moves(self) -> list[str]:
        return [] if self.outcome else ["left", "right"]

    def parse(self, text: str) -> str:
        if text not in ("left", "right"):
            raise games.UnreadableMove("Go left or right.")
        if self.outcome:
            raise games.IllegalMove("The game is over.")
        return text

    def play(self, move: str) -> Self:
        return replace(self, steps=self.steps + 1)


class Endless(Walk):
    outcome = None


class Stuck(Walk):
    def moves(self) -> list[str]:
        return []


class Spaced(Walk):
    def moves(self) -> list[str]:
        return ["go left"]


class Misreading(Walk):
    def parse(self, text: str) -> str:
        return super().parse("left" if text == "right" else text)


class Telltale(Walk):
    def parse(self, text: str) -> str:
        if text not in self.moves():
            raise games.UnreadableMove(f"{text} is no move.")
        return text


class OnlyOverOnceOver(Walk):
    def parse(self, text: str) -> str:
        return super().parse("left" if self.outcome else text)


class Crashing(Walk):
    def play(self, move: str) -> Self:
        raise KeyError(move)


@dataclass(frozen=True)
class Changing(Walk):
    trail: list[str] = field(default_factory=list)

    def play(self, move: str) -> Self:
        self.trail.append(move)
        return super().play(move)


@dataclass(frozen=True)
class Unrepeatable(Walk):
    luck: int = field(default_factory=count().__next__)


class Walking(games.Game[Walk]):
    name = title = summary = "walk"
    sides = ("Hare", "Tortoise")

    def __init__(
        self, folder: Path, kind: type[Walk] = Walk, board: str = "At: {{ view }}"
    ) -> None:
        self.templates, self.kind = folder, kind
        (folder / "board.txt").write_text(board, encoding="utf-8")
        (folder / "help.txt").write_text("Take three steps.")

    def start(self, options: games.Options) -> Walk:
        return self.kind()


@pytest.mark.parametrize(
    ("kind", "cause"),
    [
        (Endless, "must end within 5000 moves"),
        (Stuck, "there must be moves until the end"),
        (Spaced, "must be one word"),
        (Misreading, "must give that move back"),
        (Telltale, "must not repeat the text"),
        (OnlyOverOnceOver, "must be an UnreadableMove\noptions: none\nmoves: \\w+ \\w+ \\w+$"),
        (Crashing, "it raised KeyError"),
        (Changing, "must leave the old position alone"),
        (Unrepeatable, "must replay to the same position"),
    ],
)
def test_broken_rules_are_caught(tmp_path: Path, kind: type[Walk], cause: str) -> None:
    with pytest.raises(ConformanceError, match=cause):
        check(Walking(tmp_path, kind))


@pytest.mark.parametrize(
    ("board", "cause"),
    [
        ("Steps: \u2192", "must render as ASCII"),
        ("{{ view.stairs }}", "UndefinedError"),
        ("Moves:\n  left", "the line 'left' of board.txt reads as a move"),
        ("walk resign 1 alice", "reads as a move or a command"),
    ],
)
def test_a_broken_board_is_caught(tmp_path: Path, board: str, cause: str) -> None:
    with pytest.raises(ConformanceError, match=cause):
        check(Walking(tmp_path, board=board))


def test_missing_help_is_caught(tmp_path: Path) -> None:
    game = Walking(tmp_path)
    (tmp_path / "help.txt").unlink()
    with pytest.raises(ConformanceError, match=r"must include help\.txt"):
        check(game)


def test_options_that_do_not_read_back_are_caught(tmp_path: Path) -> None:
    class OffByOne(games.Number):
        def write(self, value: int | str) -> str:
            return super().write(int(value) + 1)

    game = Walking(tmp_path)
    game.options = (OffByOne("pace", default=1, low=1, high=9),)
    with pytest.raises(ConformanceError, match="canonical options must read back"):
        check(game)
