import random
from collections import Counter
from itertools import count
from typing import Any

import pytest

from tests.games.brute_force import assert_proofs_hold, true_verdicts
from tests.games.mazes import AMPLE, Maze, Mazes, misled
from turnpost.games import IllegalMove, Level, Verdict, search
from turnpost.games.levels import pick


def test_a_game_with_nothing_but_rules_is_analysed_exactly() -> None:
    for seed in range(20):
        maze = Maze(seed, rooms=20)
        assert Mazes().analyse(maze, AMPLE) == true_verdicts(maze)


def test_a_key_and_a_bad_evaluation_change_no_result_or_distance() -> None:
    results: Counter[Any] = Counter()
    for maze in map(Maze, range(25)):
        assert misled(maze, AMPLE).verdicts() == true_verdicts(maze)
        results.update(truth.result for truth in true_verdicts(maze))
    assert set(results) == {"win", "draw", "loss"}


def test_the_best_move_is_the_shortest_win_or_the_longest_loss() -> None:
    for maze in map(Maze, range(25)):
        ranks = {truth.move: truth.rank for truth in true_verdicts(maze)}
        assert ranks[str(misled(maze, AMPLE).best_move())] == max(ranks.values())


def test_a_search_cut_short_claims_only_what_is_true(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(search, "perf_counter", count().__next__)  # A second for each position.
    is_proved = set()
    for maze in map(Maze, range(15)):
        for positions in (0, 30, 150, 400):
            assert_proofs_hold(maze, verdicts := misled(maze, positions).verdicts())
            is_proved |= {bool(verdict.result) for verdict in verdicts}
    assert is_proved == {True, False}


def test_a_full_memory_costs_no_accuracy(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(search, "_MOST_REMEMBERED", 5)
    for seed in range(10):
        maze = Maze(seed, rooms=25)
        assert misled(maze, AMPLE).verdicts() == true_verdicts(maze)


@pytest.mark.parametrize("level", Level)
def test_a_search_that_cannot_finish_still_gives_a_move(level: Level) -> None:
    maze = Maze(0, rooms=10_000)
    assert Mazes().choose(maze, 0.05, level) in maze.moves()


def test_a_finished_game_has_no_move_to_choose_or_analyse() -> None:
    finished = Maze(0, room=40)
    with pytest.raises(IllegalMove, match="The game is over: the maze is left"):
        Mazes().analyse(finished)
    for level in Level:
        with pytest.raises(IllegalMove):
            Mazes().choose(finished, level=level)


def test_a_game_needs_no_preparing_unless_it_says_so() -> None:
    game, reports = Mazes(), list[float]()
    game.prepare(options := game.parse_options([]), reports.append)
    assert not game.needs_preparing(options)
    assert not reports


def share_picked(verdicts: list[Verdict], level: Level) -> float:
    """How often this level picks the first verdict."""
    random.seed(0)
    return sum(pick(verdicts, level) is verdicts[0] for _ in range(1000)) / 1000


@pytest.mark.parametrize("level", Level)
def test_every_level_takes_a_win_in_one(level: Level) -> None:
    verdicts = [Verdict("a", "win", 1, 1), Verdict("b", "win", 3, 1), Verdict("c", None, 0, 0.95)]
    assert share_picked(verdicts, level) == 1


def test_only_the_easy_level_ever_overlooks_a_threat() -> None:
    verdicts = [Verdict("a", "draw", 0, 0), Verdict("b", "loss", 2, -1)]
    assert 0.8 < share_picked(verdicts, Level.EASY) < 1
    assert share_picked(verdicts, Level.MEDIUM) == 1


@pytest.mark.parametrize("worse", [Verdict("b", "loss", 6, -1), Verdict("b", None, 0, -0.3)])
def test_a_higher_level_makes_fewer_mistakes(worse: Verdict) -> None:
    easy, medium, strong = (share_picked([Verdict("a", None, 0, 0), worse], lv) for lv in Level)
    assert 0.5 < easy < medium < strong == 1
