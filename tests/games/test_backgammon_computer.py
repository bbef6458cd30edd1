"""The computer's judgement. tests/benchmarks/backgammon_strength.py measures its strength."""

import itertools
import random
from dataclasses import replace

import pytest

from tests.games.backgammon_positions import GAME, OPENED, random_positions, set_up
from tests.games.playing import after, legal, then
from turnpost.games import IllegalMove, Level, Verdict
from turnpost.games.backgammon import equity, thinking
from turnpost.games.backgammon.checkers import BAR, START, plays
from turnpost.games.backgammon.match import Match
from turnpost.games.backgammon.moves import ROLLS
from turnpost.games.backgammon.position import Phase
from turnpost.games.backgammon.prospects import Prospects, inputs
from turnpost.games.backgammon.traits import traits_of
from turnpost.games.backgammon.weights import WEIGHTS

#: So long that the clock decides nothing.
AMPLE = 60
LONG_MATCH = Match(15)


def best(position):
    return GAME.analyse(position, AMPLE)[0].move


def asked(mine, theirs, match=LONG_MATCH):
    return replace(set_up(mine, theirs, match=match), phase=Phase.CUBE)


@pytest.mark.parametrize(("roll", "play"), [("31", "8/5,6/5"), ("61", "13/7,8/7")])
def test_it_makes_a_good_point_with_an_opening_roll(roll, play):
    assert best(after("backgammon", f"roll:{roll}")) == play


def test_a_blunder_costs_a_quarter_and_a_choice_of_opening_does_not():
    must_hit = set_up({13: 1, 6: 4, 5: 2, 4: 2, 3: 2, 2: 2, 1: 2}, {16: 1, 2: 7, 1: 7}, "41")
    verdicts = GAME.analyse(must_hit, AMPLE)
    assert then(must_hit, verdicts[0].move).layout.mine[BAR] == 1
    assert verdicts[0].estimate - verdicts[-1].estimate > 0.25
    first, second, *_ = GAME.analyse(after("backgammon", "roll:43"), AMPLE)
    assert first.estimate - second.estimate < 0.05


@pytest.mark.parametrize("level", Level)
def test_every_level_takes_the_last_checkers_off(level):
    position = set_up({5: 1, 2: 1}, {1: 1}, "52")
    assert str(GAME.choose(position, AMPLE, level)) == "5/off,2/off"
    assert GAME.analyse(position, AMPLE)[0] == Verdict("5/off,2/off", "win", 1, 1.0)


@pytest.mark.parametrize(
    ("their_pips", "call", "answer"),
    [(90, "roll", "take"), (99, "double", "take"), (115, "double", "drop")],
)
def test_the_cube_in_a_race_of_90_pips(their_pips, call, answer):
    position = asked(
        {6: 15}, {6: 13, 7: 1, their_pips - 85: 1} if their_pips < 105 else {8: 14, 3: 1}
    )
    assert (best(position), best(then(position, "double"))) == (call, answer)


def test_the_trailer_doubles_at_once_after_the_crawford_game():
    position = replace(after("backgammon", OPENED), match=Match(5, (4, 1)), phase=Phase.CUBE)
    assert best(position) == "double"


def test_it_takes_any_double_rather_than_lose_the_match():
    doubled = then(asked({1: 2}, {6: 9}, Match(5, (2, 0), cube=2, owner=0)), "double")
    assert best(doubled) == "drop"
    assert best(replace(doubled, match=Match(5, (3, 0), cube=2, owner=0))) == "take"


def test_the_two_sides_chances_add_up_at_any_score():
    seen = Prospects(0.62, 0.2, 0.08)
    for score, (cube, owner) in itertools.product(
        itertools.product(range(7), repeat=2), [(1, None), (2, 0), (4, 1)]
    ):
        match = Match(7, score, cube, owner)
        mine = equity.in_a_game(match, 0, seen)
        assert 0 < mine < 1
        assert mine + equity.in_a_game(match, 1, seen.turned()) == pytest.approx(1)


def test_it_counts_the_rolls_that_hit():
    for position in itertools.islice(random_positions(6), 0, 60, 2):
        layout, hitting = position.layout, 0
        for roll, weight in ROLLS:
            left = plays(layout, roll.dice)
            hitting += weight * any(new.theirs[BAR] > layout.theirs[BAR] for new in left)
        assert traits_of(layout.turned())[0].shots == hitting / 36


def test_there_is_a_weight_for_each_input():
    assert len(WEIGHTS) == len(inputs(START))


@pytest.mark.parametrize("readings", [0, 10, 400])
def test_it_stops_when_the_time_is_up_with_a_verdict_on_every_move(monkeypatch, readings):
    clock = itertools.count()
    monkeypatch.setattr(thinking, "perf_counter", lambda: next(clock))
    for moves in ("roll roll:22", "", "double"):
        position, began = after("backgammon", f"{OPENED} {moves}", "-points=3"), next(clock)
        verdicts = GAME.analyse(position, readings)
        assert next(clock) - began <= readings + 5
        assert sorted(verdict.move for verdict in verdicts) == sorted(legal(position))
        assert all(-1 < verdict.estimate < 1 for verdict in verdicts)


def test_the_lower_the_level_the_more_it_gives_away():
    random.seed(0)
    position = after("backgammon", "roll:42")
    worth = {verdict.move: verdict.estimate for verdict in GAME.analyse(position, AMPLE)}
    easy, medium = (
        sum(worth[str(GAME.choose(position, AMPLE, level))] for _ in range(50)) / 50
        for level in (Level.EASY, Level.MEDIUM)
    )
    assert easy < medium < max(worth.values())


def test_it_has_no_move_for_chance_or_after_the_end():
    for position in (after("backgammon"), then(set_up({1: 1}, {1: 1}, "21"), "1/off")):
        for think in (GAME.analyse, GAME.choose):
            with pytest.raises(IllegalMove):
                think(position)


@pytest.mark.parametrize(
    ("loser", "winner", "match", "least"),
    [
        ({6: 10}, {2: 3}, LONG_MATCH, "game"),
        ({6: 15}, {6: 3, 5: 3}, LONG_MATCH, "game"),
        ({12: 5, 6: 10}, {3: 3, 2: 3}, LONG_MATCH, "gammon"),
        ({24: 2, 13: 5, 8: 8}, {6: 3, 5: 3, 4: 3, 3: 3, 2: 3}, LONG_MATCH, "gammon"),
        ({12: 5, 6: 10}, {3: 3, 2: 3}, Match(5, (0, 4)), "game"),
        ({24: 4, 6: 11}, {2: 2}, LONG_MATCH, "backgammon"),
    ],
)
def test_it_accepts_a_resignation_only_for_as_much_as_it_may_win(loser, winner, match, least):
    position = set_up(loser, winner, "65", match)
    answers = {
        str(offer): str(GAME.choose(position.play(offer), AMPLE, Level.EASY))
        for offer in position.resignations
    }
    accepted = [offer for offer, answer in answers.items() if answer == "accept"]
    assert accepted == list(answers)[list(answers).index(f"resign:{least}") :]
