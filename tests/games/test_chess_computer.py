"""The computer at chess. A count of steps stands in for its clock."""

import itertools
import random

import pytest

from tests.games.chess_positions import played
from tests.games.playing import after, legal
from turnpost import games
from turnpost.games import Level
from turnpost.games.chess.evaluation import evaluate

CHESS = games.find("chess")
MATE_IN_ONE = after("chess", "e4 e5 Bc4 Nc6 Qh5 Nf6")
MATE_IN_TWO = played("7k/8/8/8/8/8/R7/1R4K1 w - - 0 1")


@pytest.fixture
def a_step_a_millisecond(monkeypatch):
    random.seed(0)
    monkeypatch.setattr("turnpost.games.search.perf_counter", itertools.count(0, 0.001).__next__)


@pytest.mark.usefixtures("a_step_a_millisecond")
class TestTheSearch:
    @pytest.mark.parametrize("level", Level)
    def test_every_level_mates_in_one_however_short_the_time(self, level):
        assert str(CHESS.choose(MATE_IN_ONE, 0, level)) == "Qxf7"

    def test_it_proves_a_mate_in_two(self):
        assert str(CHESS.analyse(MATE_IN_TWO, 3)[0]) == "wins in 3"

    def test_one_ply_shows_a_recapture(self):
        position = after("chess", "e4 e5 Qh5 Nc6")
        verdicts = {v.move: v.estimate for v in CHESS.analyse(position, 0.05)}
        assert sorted(verdicts) == sorted(legal(position))
        assert max(verdicts[move] for move in ("Qxe5", "Qxf7", "Qxh7")) < -0.6

    def test_it_takes_a_queen_that_hangs(self):
        assert str(CHESS.choose(after("chess", "e4 e5 Nf3 Qg5"), 0.05)) == "Nxg5"


def test_the_evaluation_favours_neither_colour():
    chance, position = random.Random(2), after("chess")
    while not position.outcome:
        board = position.state.chessboard
        assert evaluate(board) == evaluate(board.mirror())
        position = position.play(chance.choice(position.moves()))


def test_an_exchange_counts_the_piece_behind_the_first():
    def worth(fen):
        return CHESS.evaluate(played(f"{fen} w - - 0 1").state)

    doubled, apart = "3r2k1/8/8/3n4/8/8/3R4/3R2K1", "3r2k1/8/8/3n4/8/8/3R4/4R1K1"
    assert worth(doubled) > worth(apart) + 0.2
