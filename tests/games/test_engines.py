"""The adapters for other programs: against a scripted one, and against the real ones."""

import os
import shlex
from dataclasses import replace

import pytest

from tests.games.chess_positions import played
from tests.games.playing import after, legal
from tests.services import installed
from turnpost import games
from turnpost.games import IllegalMove
from turnpost.games.backgammon.checkers import Layout
from turnpost.games.backgammon.match import Match
from turnpost.games.backgammon.moves import Roll
from turnpost.games.backgammon.position import BackgammonPosition, Phase
from turnpost.games.chess.state import ChessState
from turnpost.games.engines import program
from turnpost.games.engines.finding import GAME_FOLDERS
from turnpost.games.engines.program import EngineFault

CHESS = games.find("chess")
MATE_IN_TWO = played("7k/8/8/8/8/8/R7/1R4K1 w - - 0 1")
FOUR_MOVES = played("k7/8/8/8/8/8/7P/7K w - - 0 1")
#: It notes its process id and what it hears. Its arguments answer a glance and a deep search.
SCRIPT = r"""
echo $$ > "$0.heard"
while read -r line; do
    echo "$line" >> "$0.heard"
    case $line in
        uci) echo "option name UCI_Variant type combo var xiangqi"; echo uciok ;;
        isready) echo readyok ;;
        "go depth"*) eval "$1" ;;
        go*) eval "$2" ;;
    esac
done
"""


def thinking(name):
    game = games.find(name)
    return game.with_engine(installed(game.engine_programs[0], *GAME_FOLDERS))


def scores(**by_move):
    lines = (
        f"info multipv {place} score {score} nodes 9 pv {move} a8a7\\n"
        for place, (move, score) in enumerate(by_move.items(), start=1)
    )
    return f"printf '{''.join(lines)}bestmove none\\n'"


def read(verdicts):
    return [f"{verdict.move} {verdict}" for verdict in verdicts]


@pytest.fixture
def scripted(tmp_path):
    script = tmp_path / "an engine"
    script.write_text(SCRIPT)
    return lambda glance, deep="", name="chess": games.find(name).with_engine(
        shlex.join(["sh", str(script), glance, deep or glance])
    )


def is_running(tmp_path):
    try:
        os.kill(int((tmp_path / "an engine.heard").read_text().split()[0]), 0)
    except ProcessLookupError:
        return False
    return True


def test_an_engine_is_told_the_moves_that_could_repeat_and_ends_with_its_use(scripted, tmp_path):
    game = scripted(scores(f3g1="cp 0"))
    assert str(game.choose(after("chess", "e4 e5 Nf3 Nc6"), 5)) == "Ng1"
    heard = (tmp_path / "an engine.heard").read_text()
    assert " w KQkq - 0 2 moves g1f3 b8c6\ngo movetime " in heard
    assert is_running(tmp_path)
    del game
    assert not is_running(tmp_path)


def test_scores_become_verdicts(scripted):
    game = scripted(scores(h2h4="mate 3", h2h3="cp 300", h1g1="cp -100", h1g2="mate -2"))
    expected = ["h4 wins in 5", "h3 about +0.50", "Kg1 about -0.25", "Kg2 loses in 4"]
    assert read(game.analyse(FOUR_MOVES, 5)) == expected


def test_a_move_that_was_only_glanced_at_never_overtakes_one_that_was_searched(scripted):
    glance = scores(h2h4="cp 900", h2h3="cp 300", h1g1="cp -300")
    game = scripted(glance, scores(h2h3="cp 100", a1a2="cp 50"))
    expected = ["h3 about +0.25", "h4 about +0.25", "Kg1 about -0.50", "Kg2 about -0.50"]
    assert read(game.analyse(FOUR_MOVES, 5)) == expected
    assert str(game.choose(FOUR_MOVES, 0)) == "h4"  # There is no time for more than the glance.


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ("exit 3", "it exited"),
        (scores(e2e5="cp 0"), "no legal move"),
        ("echo bestmove", "no legal move"),
        (":", "did not answer in time"),
        ("while :; do echo info; done", "did not answer in time"),
    ],
)
def test_a_broken_engine_gives_the_cause(scripted, monkeypatch, answer, cause):
    game = scripted(answer)
    if "time" in cause:
        monkeypatch.setattr(program, "PATIENCE", 0.05)
    with pytest.raises(EngineFault, match=cause):
        game.choose(after("chess"), 0)


def test_a_missing_engine_or_one_for_another_game_does_not_start(scripted, tmp_path):
    with pytest.raises(EngineFault, match="cannot be started"):
        CHESS.with_engine(str(tmp_path / "absent"))
    with pytest.raises(EngineFault, match="does not play shogi"):
        scripted(":", name="shogi")


def test_an_engine_is_not_asked_about_a_finished_game(scripted):
    with pytest.raises(IllegalMove, match="game is over"):
        scripted("exit 3").choose(after("chess", "f3 e5 g4 Qh4"))


@pytest.mark.slow
def test_a_perpetual_check_loses_whatever_the_engine_thinks(scripted):
    game = scripted(scores(a10a9="cp 900", a10a1="cp -900"), name="xiangqi")
    position = replace(after("xiangqi"), state=game.state_of("4k4/R8/9/9/9/9/9/9/9/3K5 w"))
    for move in ("a9-a10", "e10-e9", "a10-a9", "e9-e10", "a9-a10", "e10-e9"):
        position = position.play(position.parse(move))
    verdicts = read(game.analyse(position, 0))
    assert (verdicts[0].split()[0], verdicts[-1]) == ("a10-a1", "a10-a9 loses in 2")


@pytest.mark.programs
def test_stockfish_counts_a_mate_in_plies_for_both_sides():
    game = thinking("chess")
    best = game.analyse(MATE_IN_TWO, 0.5)[0]
    answer = game.analyse(MATE_IN_TWO.play(MATE_IN_TWO.parse(best.move)), 0.5)[0]
    assert (str(best), str(answer)) == ("wins in 3", "loses in 2")


@pytest.mark.programs
@pytest.mark.parametrize(
    ("name", "moves", "best"),
    [
        ("chess", "e4 e5 Nf3 Qg5", "Nxg5"),
        ("xiangqi", "h3xh10", "i10xh10"),
        ("shogi", "7g7f 3c3d 8h3c+", "3c"),
    ],
)
def test_a_real_engine_judges_every_move_and_takes_what_hangs(name, moves, best):
    position = after(name, moves)
    verdicts = thinking(name).analyse(position, 0)
    assert sorted(verdict.move for verdict in verdicts) == sorted(legal(position))
    assert best in verdicts[0].move
    assert verdicts[0].estimate > 0.2


@pytest.mark.programs
def test_stockfish_castles_in_chess960():
    state = ChessState.of("3k4/8/8/8/8/8/1r6/R4K2 w A - 0 1", is_960=True)
    position = replace(after("chess"), state=state)
    assert thinking("chess").analyse(position, 0.3)[0].move == "O-O-O"  # It wins the rook.


@pytest.mark.programs
class TestGnuGo:
    #: Two walls, with a dead stone behind each. White is ahead by its komi.
    WALLS = "c1 d1 c2 d2 c3 d3 c4 d4 c5 d5 c6 d6 c7 d7 f4 a3"

    def answer(self, moves):
        return str(thinking("go").choose(after("go", moves, "-size=7"), 0))

    def test_it_names_the_dead_stones_and_agrees_to_a_fair_count_that_it_loses(self):
        assert self.answer(f"{self.WALLS} pass pass") == "dead:a3,f4"
        assert self.answer(f"{self.WALLS} g1 pass pass dead:a3,f4,g1") == "agree"

    def test_it_plays_on_if_its_living_stones_are_called_dead(self):
        assert self.answer(f"{self.WALLS} pass pass dead:d1,a3") == "resume"

    def test_it_captures_the_dead_stones_once_all_would_count_as_alive(self):
        disputed = f"{self.WALLS} pass pass dead:none resume pass pass dead:none resume"
        assert self.answer(disputed) != "pass"

    def test_it_judges_every_move_and_keeps_to_the_ko_rule(self):
        position = after("go", "c4 d4 d5 e5 d3 e3 g7 f4 e4", "-size=7")
        verdicts = thinking("go").analyse(position, 0)
        assert "d4" not in legal(position)
        assert sorted(verdict.move for verdict in verdicts) == sorted(legal(position))
        assert verdicts[0].move != "pass"


def checkers(places):
    counts = [places.get(point, 0) for point in range(26)]
    return (15 - sum(counts), *counts[1:])


@pytest.fixture(scope="module")
def gnubg():
    return thinking("backgammon")


@pytest.mark.programs
class TestGnubg:
    def test_it_knows_the_openings(self, gnubg):
        assert str(gnubg.choose(after("backgammon", "roll:31"), 0.1)) == "8/5,6/5"
        assert str(gnubg.choose(after("backgammon", "roll:31 8/5,6/5 roll:61"), 0)) == "13/7,8/7"

    def test_it_judges_every_play_from_the_bar(self, gnubg):
        position = after("backgammon", "roll:21 13/11,6/5 roll:41 24/20,24/23 roll:33")
        assert sorted(v.move for v in gnubg.analyse(position, 0)) == sorted(legal(position))

    @pytest.mark.parametrize(
        ("match", "point", "call", "answer"),
        [
            # The doubler has one roll to bear off one checker, which from the 4 point is 34 in 36.
            (Match(7), 4, "double", "drop"),
            (Match(7, cube=2, owner=1), 4, "double", "drop"),
            (Match(7), 9, "roll", "take"),
            # After the Crawford game, the side that is behind has nothing to lose.
            (Match(7, score=(6, 0)), 12, "double", "take"),
        ],
    )
    def test_it_doubles_and_takes_by_the_score(self, gnubg, match, point, call, answer):
        layout = Layout(checkers({point: 1}), checkers({1: 1}))
        position = BackgammonPosition(match, layout, turn=1, phase=Phase.CUBE)
        assert str(gnubg.choose(position, 0.1)) == call
        assert str(gnubg.choose(position.play(position.parse("double")), 0.1)) == answer

    def test_its_estimate_is_the_movers_chance_to_win_the_match(self, gnubg):
        layout = Layout(checkers({1: 2}), checkers({6: 5}))
        last_roll = BackgammonPosition(Match(3, (0, 1)), layout, 1, Phase.PLAY, Roll(2, 1))
        (verdict,) = gnubg.analyse(last_roll, 0)
        # It then leads 2-0 in the Crawford game, which tables put at 75%.
        assert verdict.estimate == pytest.approx(0.5, abs=0.02)
