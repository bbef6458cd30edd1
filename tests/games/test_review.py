import random
from dataclasses import dataclass
from itertools import count, pairwise
from types import SimpleNamespace
from typing import Any

import pytest

from tests.games.brute_force import true_verdicts
from tests.games.mazes import AMPLE, Maze, Mazes, misled
from turnpost import games
from turnpost.games import Verdict, search
from turnpost.games import review as reviewing
from turnpost.games.review import ValuedMove, losing_move, review
from turnpost.games.search import Search
from turnpost.games.verdicts import best_first

#: X's move 12 allows a run of threats. By move 14, which loses at once, nothing helps.
LOST_AT_12 = "d1 h1 b2 f1 f9 a8 c4 d10 f2 d3 c14 d6 f6 b15 b17"


class MisledMazes(Mazes):
    def search(self, position: Maze, seconds: float) -> Search[Maze]:
        return misled(position, seconds)


@pytest.fixture
def counted_time(monkeypatch: pytest.MonkeyPatch) -> None:
    """A second for each position that is searched."""
    clock = count().__next__
    monkeypatch.setattr(search, "perf_counter", clock)
    monkeypatch.setattr(reviewing, "perf_counter", clock)


def walk(seed: int) -> tuple[list[Maze], list[str]]:
    """A random game: the position before each move, and the moves."""
    maze, dice, mazes, moves = Maze(seed), random.Random(seed), [], []
    while not maze.outcome:
        mazes.append(maze)
        maze = maze.play(move := dice.choice(maze.moves()))
        moves.append(str(move))
    return mazes, moves


def about(move: str, estimate: float) -> Verdict:
    return Verdict(move, None, 0, estimate)


def wins(move: str, plies: int) -> Verdict:
    return Verdict(move, "win", plies, 1.0)


def loses(move: str, plies: int) -> Verdict:
    return Verdict(move, "loss", plies, -1.0)


def forced(side: int, verdict: Verdict) -> ValuedMove:
    return ValuedMove(side, verdict, verdict)


@pytest.mark.slow
@pytest.mark.usefixtures("counted_time")
def test_the_blame_falls_where_the_game_was_lost_and_not_where_it_ended() -> None:
    blobs = games.find("blobs")

    steps = review(blobs, blobs.replay([], []), LOST_AT_12.split(), 6400)

    assert losing_move(steps, 1) is steps[11]
    assert steps[11].played.estimate < -0.7 < steps[11].best.estimate
    assert str(steps[13].played) == "loses in 2" and not steps[13].better


@pytest.mark.slow
def test_with_time_enough_a_review_is_exact() -> None:
    for mazes, moves in map(walk, range(10)):
        for maze, step in zip(mazes, review(Mazes(), mazes[0], moves, 100 * AMPLE), strict=True):
            truths = true_verdicts(maze)
            assert step.played in truths and step.best.rank == truths[0].rank


@pytest.mark.slow
@pytest.mark.usefixtures("counted_time")
@pytest.mark.parametrize("positions", [0, 100, 600])
def test_a_hurried_review_proves_only_what_is_true_and_agrees_with_itself(positions: int) -> None:
    for mazes, moves in map(walk, range(20)):
        steps = review(MisledMazes(), mazes[0], moves, positions)

        for maze, step in zip(mazes, steps, strict=True):
            truths = {truth.move: truth for truth in true_verdicts(maze)}
            for said in (step.played, step.best):
                truth = truths[said.move]
                assert not said.result or (
                    said.result == truth.result and said.plies >= truth.plies
                )
        for step, following in pairwise(steps):
            sign = 1 if step.side == following.side else -1
            assert step.played.result or step.played.estimate == sign * following.best.estimate
            if following.best.result in ("win", "loss"):
                assert step.played.estimate == sign * following.best.estimate
                assert step.played.plies <= following.best.plies + 1


def test_a_better_move_that_fails_its_check_gives_way_to_the_next() -> None:
    start = Maze(0, rooms=100)
    played, tempting, sound = start.moves()

    class Scripted(Mazes):
        def analyse(self, position: Maze, seconds: float = 1.0) -> list[Verdict]:
            if position == start:
                guesses = {tempting: 0.5, played: 0.2, sound: 0.1}
                return best_first(about(str(move), guess) for move, guess in guesses.items())
            worth = {played: -0.9, tempting: -0.9, sound: 0.0}[position.room]
            worth *= 1 if position.turn == start.turn else -1
            return [about(str(move), worth) for move in position.moves()]

    (step,) = review(Scripted(), start, [str(played)], 100 * AMPLE)

    assert (step.played, step.better) == (about(str(played), -0.9), about(str(sound), 0.0))


def review_of_script(*script: tuple[int, list[Verdict]]) -> list[ValuedMove]:
    """Each position is its side to move and what a search says. The first move is played."""

    @dataclass(frozen=True)
    class Scripted:
        ply: int = 0
        outcome = None

        @property
        def turn(self) -> int:
            return script[self.ply][0]

        def parse(self, text: str) -> str:
            return text

        def play(self, move: str) -> "Scripted":
            return Scripted(self.ply + 1)

    game: Any = SimpleNamespace(
        analyse=lambda position, _seconds: script[position.ply][1], least_mistake=lambda _: 0.25
    )
    start: Any = Scripted()
    return review(game, start, [verdicts[0].move for _, verdicts in script[:-1]], seconds=0)


@pytest.mark.usefixtures("counted_time")
def test_a_proof_is_carried_back_through_two_moves_by_one_side() -> None:
    first, second = review_of_script(
        (1, [about("a", 0.1), about("b", 0.2)]),
        (0, [about("c", 0.0), about("d", 0.3)]),
        (0, [wins("e", 1)]),
    )

    assert second == forced(0, wins("c", 2))
    assert first == ValuedMove(1, loses("a", 3), about("b", 0.2))


@pytest.mark.usefixtures("counted_time")
def test_a_proof_is_carried_forward_to_a_search_that_missed_it() -> None:
    _, second = review_of_script(
        (0, [wins("a", 5)]), (1, [about("b", -0.5), about("c", 0.0)]), (0, [about("d", 0.5)])
    )

    assert second == forced(1, loses("b", 4))


def test_the_move_that_gave_most_away_is_blamed_and_the_later_of_equals() -> None:
    small, large, again = (
        ValuedMove(0, about("a", low), about("b", 0.0)) for low in (-0.3, -0.6, -0.6)
    )

    assert losing_move([large, small], 0) is large
    assert losing_move([large, again, small], 0) is again


def test_no_move_is_blamed_in_a_lost_position_or_if_the_game_ends_even() -> None:
    assert losing_move([ValuedMove(0, loses("a", 2), about("b", -0.72))], 0) is None
    both_err = [
        ValuedMove(0, about("a", -0.6), about("b", 0)),
        ValuedMove(1, about("c", 0), about("d", 0.6)),
    ]
    assert losing_move(both_err, 0) is None
