from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import Self

import pytest

from tests.games.classics import KIT_GAMES
from tests.pot import OpenPot, Pot, Table
from turnpost import games
from turnpost.games.conformance import ConformanceError, check
from turnpost.server.cli.doctor.game_checks import check_games
from turnpost.server.config.settings import Settings

OPTION_SETS = [
    *((game.name, "") for game in games.installed() if game not in KIT_GAMES),
    ("blobs", "-num_dice=1"),
    ("blobs", "-max_grid=1"),
    ("blobs", "-max_grid=3 -win_white"),
    ("blobs", "-num_dice=20 -win_own"),
    ("blobs", "-num_dice=30 -max_grid=20 -win_enemy"),
    ("gobblet", "-size=4"),
]


@pytest.mark.parametrize(("name", "options"), OPTION_SETS)
@pytest.mark.slow
def test_every_game_with_its_own_pictures_conforms(name: str, options: str) -> None:
    check(games.find(name), options.split(), playouts=1)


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
        ("At:\n{{ view.stairs }}", r"UndefinedError.*\ntemplate: .*board\.txt, line 2\n"),
        ("At:\n\n{% if %}", r"template: .*board\.txt, line 3\n"),
        ("Moves:\n  left", "the line 'left' of board.txt reads as a move"),
        ("walk resign 1 alice", "reads as a move or a command"),
    ],
)
def test_a_broken_board_is_caught(tmp_path: Path, board: str, cause: str) -> None:
    with pytest.raises(ConformanceError, match=cause):
        check(Walking(tmp_path, board=board))


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("help.txt", "Walk.\n{{ board('sideways') }}", r"template: .*help\.txt, line 2\n"),
        ("badge.svg", "<svg>", r"badge\.svg must render as XML"),
    ],
)
def test_the_template_at_fault_is_named(tmp_path: Path, name: str, text: str, cause: str) -> None:
    game = Walking(tmp_path)
    (tmp_path / name).write_text(text)
    with pytest.raises(ConformanceError, match=cause):
        check(game)


def test_a_winner_who_was_said_to_have_no_chance_is_caught(tmp_path: Path) -> None:
    class Gloomy(Walking):
        def can_win(self, position: Walk, side: int) -> bool:
            return position.steps != 1

    with pytest.raises(ConformanceError, match="can_win"):
        check(Gloomy(tmp_path))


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


class ShowsThePublic(Pot):
    def view_for(self, position, side):
        return self.view(position) if side is None else super().view_for(position, side)


class ShowsOnceAllHaveRolled(Pot):
    def view_for(self, position, side):
        return super().view_for(position, side) if position.is_rolling else self.view(position)


class TellsEveryone(Pot):
    move_for = games.Game.move_for


class TellsThePublic(Pot):
    def move_for(self, position, move, side):
        return move if side is None else super().move_for(position, move, side)


class TellsAllToThePublic(ShowsThePublic, TellsThePublic):
    pass


class Weightless(OpenPot):
    def chances(self, position):
        return position.is_rolling and [("roll:1", 1), ("roll:2", 0)]


class LetsPlayersRoll(OpenPot):
    class Loaded(Table):
        def parse(self, text):
            return text if text.startswith("roll:") else super().parse(text)

    def start(self, options):
        return self.Loaded(2)


class PlaysResign(OpenPot):
    class Resigning(Table):
        def parse(self, text):
            return super().parse("low" if text == "resign" else text)

    def start(self, options):
        return self.Resigning(2)


class FailsWithFour(OpenPot):
    def start(self, options):
        return Table(min(options.number("players"), 3))


class KeepsAskingTheAbsent(OpenPot):
    def sides_out(self, position):
        return [0] if position.gains else []


@pytest.mark.parametrize("kind", [Pot, OpenPot])
def test_a_sound_game_with_dice_for_a_table_conforms(kind) -> None:
    check(kind())


@pytest.mark.parametrize(
    ("kind", "cause"),
    [
        (ShowsThePublic, "the view for the public gives away a secret"),
        (ShowsOnceAllHaveRolled, "the view for .* gives away a secret"),
        (TellsEveryone, "the move text for the public gives away a secret roll"),
        (TellsThePublic, "move text .*gives away a secret roll"),
        (TellsAllToThePublic, "the public move text gives away a secret roll"),
        (Weightless, "each weight must be above zero"),
        (LetsPlayersRoll, "must not be able to send a roll"),
        (PlaysResign, "resign is the server's word"),
        (FailsWithFour, "one for each side of the board\noptions: -players=4"),
        (KeepsAskingTheAbsent, "a side that is out must get no turn"),
    ],
)
def test_a_fault_with_dice_secrets_or_a_table_is_caught(kind, cause: str) -> None:
    with pytest.raises(ConformanceError, match=cause):
        check(kind(), playouts=1)


class Nameless(OpenPot):
    name = "Two Words"


class Lonely(OpenPot):
    sides = ("North",)


class Uncounted(OpenPot):
    options = ()


class Overbooked(OpenPot):
    options = (games.Number("players", default=2, low=2, high=5),)


class Homeless(OpenPot):
    templates = Path(__file__).parent


class Untitled(games.Game):
    name = "untitled"
    start = None


MALFORMED = {
    "Nameless": "a name must be one lower-case word",
    "Lonely": "sides must be 2 to 6 names",
    "Uncounted": "it must declare Number('players', ...)",
    "Overbooked": "must lie between 2 and the number of sides",
    "Homeless": "its templates must include board.txt",
    "Untitled": "it must have the member `title`",
    "Walk": "it must be a subclass of turnpost.games.Game",
}


@pytest.mark.slow
def test_a_malformed_game_is_not_loaded_and_the_reason_is_given(install_game, caplog) -> None:
    others = [game.name for game in games.installed()]

    for kind in MALFORMED:
        install_game(f"{__name__}:{kind}", kind)

    assert [game.name for game in games.installed()] == others
    findings = (finding for finding in check_games(Settings()) if finding.check == "games")
    found = {finding.found.split()[0]: finding.found for finding in findings}
    assert found.keys() == MALFORMED.keys()
    for kind, reason in MALFORMED.items():
        assert reason in caplog.text
        assert reason in found[kind]


class Namesake(OpenPot):
    name = "backgammon"


def test_a_plugin_keeps_a_name_that_a_built_in_game_has_too(install_game) -> None:
    install_game(f"{__name__}:Namesake", "backgammon")
    assert type(games.find("backgammon")) is Namesake
