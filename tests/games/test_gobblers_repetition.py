import random
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import pytest

from tests.benchmarks.gobblet_solve import after_repeating
from tests.games.playing import after
from turnpost import games
from turnpost.games import Verdict
from turnpost.games.gobblet.cache import prepared_table
from turnpost.games.gobblet.position import GobbletPosition
from turnpost.games.gobblet.table import END, Table

pytestmark = pytest.mark.usefixtures("gobblers_table")

GOBBLET = games.find("gobblet")
#: 4-2 would win, but for the boards that have already come up twice.
WIN_UNDONE = "L6 S4 L4 L5 M3 L3 M7 3-8 4-1 8-3 1-4 3-8"


def verdict(position: GobbletPosition, move: str, seconds: float = 60) -> Verdict:
    return next(v for v in GOBBLET.analyse(position, seconds) if v.move == move)


def afresh(position: GobbletPosition) -> GobbletPosition:
    return replace(position, earlier=())


@pytest.mark.parametrize(
    ("moves", "move", "without_the_past", "with_it"),
    [
        ("M6 L9 L3 L2 6-5 2-7 5-6 7-2 6-5 2-7 5-6", "7-2", "loses in 4", "draws"),
        ("L5 L6 L4 M2 M7 6-2 5-8 2-6 8-5 6-2 5-8 2-6", "8-5", "wins in 5", "draws"),
        ("M6 L6 M5 M9 L9 L5 9-2 5-4 2-9 4-5 9-2 5-4", "2-3", "loses in 4", "draws"),
        (WIN_UNDONE, "4-2", "wins in 5", "draws"),
        ("L9 M8 M3 L3 L8 3-6 9-4 6-3 4-9 3-6 9-4", "6-5", "loses in 4", "loses in 6"),
        ("S3 L6 M1 M3 L3 L2 L7 2-9 7-4 9-2 4-7 2-9", "7-1", "wins in 5", "wins in 7"),
    ],
)
def test_the_past_changes_a_verdict(
    moves: str, move: str, without_the_past: str, with_it: str
) -> None:
    position = after("gobblet", moves)
    assert str(verdict(afresh(position), move)) == without_the_past
    assert str(verdict(position, move)) == with_it


def test_the_computer_saves_a_lost_game_by_repeating() -> None:
    position = after("gobblet", "S1 S8 L3 L1 M8 L4 3-7 1-8 7-3 8-1 3-7 1-8 7-3")
    assert GOBBLET.analyse(afresh(position))[0].result == "loss"
    assert position.play(GOBBLET.choose(position)).outcome.winner is None


def test_with_no_time_to_follow_a_repetition_the_verdict_is_an_estimate() -> None:
    assert verdict(after("gobblet", WIN_UNDONE), "4-2", seconds=0).result is None


def wins_within(table: Table, position: GobbletPosition, side: int, plies: int) -> bool:
    """By the ordinary rules. The table only cuts off lines that are too slow even with no past."""
    if position.outcome:
        return position.outcome.winner == side and plies >= 0
    score = table.score(position.layers, position.turn)
    if (score if position.turn == side else -score) < END - plies:
        return False
    if not position.earlier:
        return True
    lines = (wins_within(table, position.play(move), side, plies - 1) for move in position.moves())
    return any(lines) if position.turn == side else all(lines)


def repeating(count: int) -> Iterator[GobbletPosition]:
    random.seed(0)
    return islice(after_repeating(), count)


def test_verdicts_after_repeating_agree_with_playing_every_line_out() -> None:
    table, horizon, changed = prepared_table(), 8, 0
    for position in repeating(150):
        verdicts = GOBBLET.analyse(position, 60)
        changed += verdicts != GOBBLET.analyse(afresh(position))
        for said in verdicts:
            then = position.play(position.parse(said.move))
            for result, side in ("win", position.turn), ("loss", then.turn):
                if said.result == result and said.plies <= horizon:
                    assert wins_within(table, then, side, said.plies - 1)
                    assert not wins_within(table, then, side, said.plies - 2)
                else:
                    assert not wins_within(table, then, side, horizon - 1)
    assert changed > 20


def test_the_move_chosen_after_repeating_is_one_of_the_best() -> None:
    for position in repeating(100):
        ranks = {said.move: said.rank for said in GOBBLET.analyse(position, 60)}
        assert ranks[str(GOBBLET.choose(position, 60))] == max(ranks.values())
