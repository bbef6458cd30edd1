"""The searching player at 4x4, and what the levels share at both sizes."""

import random
from itertools import count

import pytest

from tests.games.playing import after, legal
from turnpost import games
from turnpost.games import Level
from turnpost.games.gobblet.classic import evaluate, key
from turnpost.games.gobblet.position import GobbletPosition

GOBBLET = games.find("gobblet")
BLUE_HAS_THREE = "L1 L16 L2 L14 L3"


@pytest.fixture(autouse=True)
def counted_time(monkeypatch: pytest.MonkeyPatch) -> None:
    """A second is 10,000 looks at the clock, so a busy machine changes no result."""
    ticks = count()
    monkeypatch.setattr("turnpost.games.search.perf_counter", lambda: next(ticks) / 10_000)


def classic(moves: str = "") -> GobbletPosition:
    return after("gobblet", moves, "-size=4")


@pytest.mark.usefixtures("gobblers_table")
@pytest.mark.parametrize("size", [3, 4])
@pytest.mark.parametrize("level", Level)
def test_every_level_takes_a_win_in_one_even_with_no_time(level: Level, size: int) -> None:
    random.seed(0)
    for _ in range(20):
        position = after("gobblet", options=f"-size={size}")
        while not position.outcome:
            following = [position.play(move) for move in position.moves()]
            if any(then.outcome and then.outcome.winner == position.turn for then in following):
                move = GOBBLET.choose(position, 0, level)
                assert position.play(move).outcome.winner == position.turn
                break
            position = random.choice(following)


def test_the_opening_is_only_estimated() -> None:
    verdicts = GOBBLET.analyse(classic(), 0.3)
    assert sorted(verdict.move for verdict in verdicts) == sorted(legal(classic()))
    assert all(verdict.result is None and abs(verdict.estimate) < 1 for verdict in verdicts)


def test_ignoring_three_in_a_line_is_proved_to_lose_and_the_computer_does_not() -> None:
    position = classic(BLUE_HAS_THREE)
    verdicts = GOBBLET.analyse(position)
    assert {v.move for v in verdicts if str(v) != "loses in 2"} == {"L4", "M4", "14-4", "16-4"}
    assert GOBBLET.choose(position, 0.5).target == 4


@pytest.mark.slow
def test_a_double_threat_is_proved_to_win() -> None:
    position = classic("L5 L11 M4 L10 L16 L8 L3 M14 S9 S13")
    best = GOBBLET.analyse(position, 2)[0]
    assert (best.move, str(best)) == ("16-1", "wins in 3")
    assert str(GOBBLET.choose(position, 2)) == "16-1"


def test_a_third_repetition_is_proved_to_draw() -> None:
    position = classic("L1 L16 1-2 16-15 2-1 15-16 1-2 16-15 2-1")
    verdicts = {verdict.move: verdict.result for verdict in GOBBLET.analyse(position, 0.1)}
    assert verdicts["15-16"] == "draw"


def test_boards_are_alike_only_with_the_same_past() -> None:
    assert key(classic("L1 L16 L2")) == key(classic("L2 L16 L1"))
    assert key(classic("L1 L16")) != key(classic("L1 L16 1-2 16-15 2-1 15-16"))


def test_an_open_three_is_worth_more_than_a_blocked_one() -> None:
    open_line, blocked = classic(BLUE_HAS_THREE + " L9"), classic(BLUE_HAS_THREE + " L4")
    assert evaluate(open_line) > 0.8 > evaluate(blocked)


def test_three_in_a_line_is_no_win_without_a_piece_large_enough_for_the_fourth_square() -> None:
    assert evaluate(classic(BLUE_HAS_THREE + " M4")) < 0.8
    assert evaluate(classic("L1 L16 L2 L14 M3 M9 L10 M4")) > 0.8
