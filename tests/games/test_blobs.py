import re
from typing import Any

import pytest

from tests.games.playing import after, board, legal, perft, vectors
from turnpost.games import IllegalMove, Outcome, UnreadableMove

VECTORS = vectors("blobs")
GAMES = {game["name"]: game for game in VECTORS["games"]}
O_COMPLETES_A_WIN_FOR_X = "a1 b1 f2 h4 g5 f7 g8"


@pytest.mark.parametrize("case", VECTORS["perft"], ids=lambda case: " ".join(case["options"]))
@pytest.mark.slow
def test_the_number_of_move_sequences_is_the_known_one(case: Any) -> None:
    assert perft(after("blobs", "", " ".join(case["options"])), 5) == case["counts"]


@pytest.mark.parametrize("game", VECTORS["games"], ids=lambda game: game["name"])
def test_a_recorded_game_has_its_dice_moves_result_and_drawing(game: Any) -> None:
    options = " ".join(game["options"])
    position = after("blobs", "", options)
    dice, counts = [], []
    for text in game["moves"]:
        position = position.play(position.parse(text))
        dice.append(len(position.table.all_dice()))
        counts.append(len(position.moves()))
    assert dice == game["dice_after_each"]
    assert counts == game["legal_count_after_each"]
    assert legal(position) == game["legal_at_end"]
    result = position.outcome and {0: "o", 1: "x", None: "draw"}[position.outcome.winner]
    assert result == game["result"]

    drawing = board("blobs", " ".join(game["moves"]), options).partition("Last move")[0]
    lines = [line.rstrip() for line in re.sub(r"\d", " ", drawing).splitlines()]
    lines = [line for line in lines if line]
    margin = min(len(line) - len(line.lstrip()) for line in lines)
    assert [line[margin:] for line in lines] == game["drawing"]


def test_o_starts_with_a_mixed_face_on_the_only_position() -> None:
    assert after("blobs").turn == 0
    assert legal(after("blobs")) == ["a1", "b1", "c1", "d1"]


def test_positions_are_numbered_in_reading_order() -> None:
    assert " ".join(legal(after("blobs", "a1 d3"))) == "b1 g1 c2 h2 d3 e3 a4 f4 b5 e5 c6 f6"
    assert board("blobs", "a1 d3").splitlines()[:9] == [
        "         1     2",
        "",
        "      +--xxx+xxx--+",
        "      |...xxxxx...|",
        "   3  oo...xxx...oo  4",
        "      ooo.......ooo",
        "      +ooo--+--ooo+",
        "",
        "         5     6",
    ]


def test_a_row_as_wide_as_the_grid_grows_only_up_and_down() -> None:
    assert " ".join(legal(after("blobs", "a1 d3", "-max_grid=2"))) == "b1 g1 c2 h2 b3 e3 c4 f4"


@pytest.mark.parametrize("step", [(0, 1), (0, -1), (1, 0), (-1, 0)])
def test_the_largest_grid_floats_in_every_direction(step: tuple[int, int]) -> None:
    position = after("blobs", "a1", "-max_grid=20")
    while True:
        locate = position.table.locate
        row, column = locate(position.last_dice[0].cell)
        ahead = (row + step[0], column + step[1])
        onward = [m for m in position.moves() if locate(position.cells[m.number - 1]) == ahead]
        if not onward:
            break
        position = position.play(onward[0])
    assert len(position.table.all_dice()) == 20
    assert len(position.cells) == 40


def test_an_auto_move_uses_up_a_die_and_the_board_says_where_it_landed() -> None:
    shown = board("blobs", "a1 b1 f2")
    assert "* Its die is in row 1, column 1.\n* Auto move: e in row 2, column 1." in shown
    assert "Dice left: 44 of 48" in shown


def test_no_auto_move_is_made_without_a_die() -> None:
    position = after("blobs", "a1 b1 f2", "-num_dice=3")
    assert len(position.table.all_dice()) == 3
    assert position.outcome == Outcome(None, "the dice have run out")


def test_the_game_is_drawn_when_no_position_is_left() -> None:
    assert after("blobs", "a1", "-max_grid=1").outcome == Outcome(None, "the grid is full")


def test_completing_a_win_for_the_opponent_loses() -> None:
    assert after("blobs", O_COMPLETES_A_WIN_FOR_X).outcome == Outcome(
        1, "O closed a blob of white inside X's colour, which wins for X"
    )


def test_a_win_for_both_loses_and_the_board_names_both_blobs() -> None:
    moves = " ".join(GAMES["a win for both loses for the mover"]["moves"])
    assert "outranks" in after("blobs", moves).outcome.reason
    assert set(re.findall(r"counts for (.)", board("blobs", moves))) == {"O", "X"}


@pytest.mark.parametrize("way", ["-win_own", "-win_enemy"])
def test_a_white_blob_is_nothing_where_only_coloured_ones_count(way: str) -> None:
    assert after("blobs", O_COMPLETES_A_WIN_FOR_X, way).outcome is None


@pytest.mark.parametrize(
    "text", ["d3", "D3", "3d", "d 3", " 3 D. ", "d\u00a03", "\uff44\uff13", "d03", "d3\u200b"]
)
def test_a_move_is_read_as_phones_type_it(text: str) -> None:
    assert str(after("blobs", "a1").parse(text)) == "d3"


@pytest.mark.parametrize("text", ["", "d", "3", "z3", "d3 thanks", "hunter2", "d-3", "1 2"])
@pytest.mark.parametrize(("moves", "example"), [("a1 d3", "b1"), (O_COMPLETES_A_WIN_FOR_X, "a1")])
def test_other_text_is_unreadable_and_is_taught_the_notation(
    moves: str, example: str, text: str
) -> None:
    with pytest.raises(UnreadableMove) as refusal:
        after("blobs", moves).parse(text)
    assert str(refusal.value) == (
        f"A move is a face from a to h and the number of a position, as in {example}."
    )


@pytest.mark.parametrize(
    ("moves", "text", "why"),
    [
        ("", "e1", "the first die must show both colours. At 1 you can play a, b, c or d."),
        ("", "a2", "The only position is 1"),
        ("a1 d3", "d5", "its top left corner must be O's colour. At 5 you can play b or e."),
        ("a1 d3", "a3", "its top right corner must be white"),
        ("a1 d3", "a0", "The positions are 1 to 6; you could play b1."),
        pytest.param("a1 d3", "a" + "9" * 5000, "There is no such position.", id="huge"),
        (O_COMPLETES_A_WIN_FOR_X, "a1", "The game is over"),
    ],
)
def test_an_illegal_move_is_told_why(moves: str, text: str, why: str) -> None:
    with pytest.raises(IllegalMove, match=re.escape(why)):
        after("blobs", moves).parse(text)
