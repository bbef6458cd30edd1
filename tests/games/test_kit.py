"""What the kit derives from a game's rules: its notation, refusals, marks and computer."""

import pickle
import random
from dataclasses import replace

import pytest

from tests.games.classics import refusal
from tests.games.playing import after, board
from turnpost import games
from turnpost.games import IllegalMove, UnreadableMove, drawing
from turnpost.games.conformance import ConformanceError
from turnpost.games.conformance.kit import check_state
from turnpost.games.review import review


@pytest.mark.parametrize(
    ("game", "move", "texts"),
    [
        ("hex", "k11", ["K11", "k 11", "K-11.", "\uff4b\uff11\uff11"]),
        ("amazons", "d1-d7/g7", ["d1-d7,g7", "D1-D7 (G7)", "d1d7g7", "d1 \u2192 d7 x g7"]),
        ("amazons", "d1-d7/g7", ["d1 to d7, g7", "d1\u2013d7/g7"]),
        ("go", "pass", ["Pass.", "I pass"]),
        ("fourinarow", "4", ["d", "D", "column 4"]),
    ],
)
def test_a_move_is_read_as_players_type_it(game, move, texts):
    assert {str(after(game).parse(text)) for text in texts} == {move}


@pytest.mark.parametrize("text", ["", "a1 b2", "a123", "a1-", "hello", "1", "a1 " * 5000])
def test_other_text_is_no_move(text):
    with pytest.raises(UnreadableMove, match=r"a column and a row\. For example: f6"):
        after("hex").parse(text)


@pytest.mark.parametrize(
    ("game", "moves", "text", "cause"),
    [
        ("hex", "", "m3", "There is no m3 to play on. The columns are a to k"),
        ("hex", "a1", "a1", "a1 is taken"),
        ("y", "", "a1", "There is no a1 to play on: the board leaves"),
        ("reversi", "", "a1", "would outflank nothing. You can play d3, c4, f5 or e6."),
        ("reversi", "", "pass", "only when you have no move"),
        ("amazons", "", "d1-d7", "not finished. Choose where the arrow lands."),
        ("amazons", "", "d2-d7/g7", "nothing on d2"),
        ("amazons", "", "a7-a8/a9", "amazon on a7 is not yours"),
        ("amazons", "", "d1-h1/h2", "from d1 to h1 is blocked"),
        ("amazons", "", "d1-d7/e9", "An arrow goes along a row"),
        ("fourinarow", "1 1 1 1 1 1", "1", "Column 1 is full"),
        ("fourinarow", "1 2 1 2 1 2 1", "3", "The game is over"),
    ],
)
def test_a_refusal_says_why(game, moves, text, cause):
    assert cause in refusal(game, moves, text)


def test_a_lone_cell_is_refused_with_a_reason_where_one_cell_can_be_a_move():
    start = after("breakthrough")
    removing = type("Removing", (type(start.game),), {"paths": lambda self, state: [("a1",)]})
    with pytest.raises(IllegalMove, match="a8 is not yours"):
        replace(start, game=removing()).parse("a8")
    assert refusal("breakthrough", "", "a8").startswith(start.game.notation)


def test_the_last_move_is_marked_in_the_text_and_told_to_a_screen_reader():
    assert " 7 | B  .  . [W] .  . [#] .  .  B | 7" in board("amazons", "d1-d7/g7")
    svg = drawing.picture_svg(games.find("reversi"), after("reversi", "f5"))
    assert "Black disc: d5, e4, e5, f5. Turned over: e5. Last move: f5." in svg


def test_a_long_list_of_moves_is_left_out():
    assert board("amazons").count("/") == 1


def test_a_position_pickles_small_and_equal():
    position = after("hex", "a1 b2", "-size=19")
    assert pickle.loads(stored := pickle.dumps(position)) == position and len(stored) < 1000


def test_hex_exports_sgf():
    record = {"board": 1, "options": [], "players": ["alice", "bob"], "moves": ["a1", "k11"]}
    record |= {"move_times": [], "status": "active", "reason": None, "swapped": True}
    assert games.find("hex").record_file(record)[1] == (
        "(;FF[4]CA[UTF-8]GM[11]SZ[11]GN[Board 1]PB[alice]PW[bob]"
        "GC[The players swapped sides after the first move.]\n;B[a1] ;W[k11])\n"
    )


@pytest.fixture
def think(monkeypatch):
    """Time is a count of the looks at the clock, so a busy machine thinks as far as an idle one."""
    ticks = iter(range(10**9))
    for module in ("search", "tree_search", "review", "kit.game"):
        monkeypatch.setattr(f"turnpost.games.{module}.perf_counter", lambda: next(ticks))
    random.seed(0)


@pytest.mark.parametrize(
    ("game", "options", "moves", "ticks", "best"),
    [
        ("hex", "-size=7", "d1 a1 d2 a3 d3 a5 d4 g1 d5 c7 d6", 600, "d7"),
        ("hex", "-size=19", " ".join(f"s{n} a{n}" for n in range(2, 19)) + " s19", 0, "s1"),
        ("y", "-size=5", "d4 e2 e4 e1 c4 b5 c5 a5", 50, "b4 c3 d3"),
        ("havannah", "-size=4", "a1 d4 b1 g7 c1", 300, "d1"),
        ("gomoku", "", "h8 a1 h9 a3 h10", 200, "h7 h11"),
        ("fourinarow", "", "4 4 3", 600, "2 5"),
    ],
)
def test_the_computer_finds_what_is_urgent(think, game, options, moves, ticks, best):
    assert str(games.find(game).choose(after(game, moves, options), ticks)) in best.split()


def test_amazons_openings_are_told_apart_even_if_time_runs_out_among_them(think):
    verdicts = games.find("amazons").analyse(after("amazons"), 300)
    assert len(verdicts) == 2176 and len({verdict.estimate for verdict in verdicts}) > 50


def test_a_search_of_only_the_promising_moves_proves_no_more_than_it_saw(think):
    best = games.find("gomoku").analyse(after("gomoku", "h8 a1 h9 a3 h10 a5"), 300)[0]
    assert best.move in ("h7", "h11") and best.result is None and best.estimate > 0.9


def test_the_only_block_ranks_above_the_moves_that_were_not_searched(think):
    position = after("gomoku", "h8 h7 h9 a1 h10 a3 i11 a5 j11 a7 h11")
    assert games.find("gomoku").analyse(position, 300)[0].move == "h12"


def test_each_size_has_its_own_ratings():
    sizes = [("hex", "-size=11"), ("hex", "-size=7"), ("y", "-size=9"), ("go", "-small")]
    found = [games.find(n).variant(games.find(n).parse_options([o])) for n, o in sizes]
    assert found == ["", "7x7", "size 9", "9x9"]


@pytest.mark.parametrize(
    ("slip", "cause"),
    [
        ({"paths": lambda self, state: state.empty}, "must give tuples"),
        ({"paths": lambda self, state: [("c3", "d3")]}, "longest_path must be at least 2"),
        ({"paths": lambda self, state: [("pass",)]}, "`words` must have it"),
        (
            {"paths": lambda self, state: [("c3", "d3"), ("c3",)]},
            r"\('c3',\) is the start of \('c3', 'd3'\)",
        ),
        ({"evaluate": lambda self, state: 7}, "from -1 to 1"),
        ({"promising": lambda self, state: state.empty}, "must give legal paths"),
    ],
)
def test_the_check_names_an_authors_slip(slip, cause):
    start = games.find("y").replay(["-size=5"], ())
    with pytest.raises(ConformanceError, match=cause):
        check_state(replace(start, game=type("Slip", (type(start.game),), slip)()))


def test_a_review_takes_a_move_that_was_not_listed(think):
    go, moves = games.find("go"), ["c3", "pass", "pass", "dead:c3", "agree"]
    steps = review(go, after("go", "", "-size=5"), moves, 60)
    assert [step.played.move for step in steps] == moves
