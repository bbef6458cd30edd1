import re
from typing import Any

import pytest

from tests.games.playing import after, board, legal, perft, vectors
from turnpost import games
from turnpost.games import IllegalMove, Outcome, UnreadableMove

VECTORS = vectors("gobblers")
CLASSIC = "-size=4"
THERE_AND_BACK = " 1-2 9-8 2-1 8-9"
BLUE_HAS_WON = "L1 S4 L2 S5 M3"


def test_the_number_of_move_sequences_is_the_known_one() -> None:
    assert perft(after("gobblet"), 4) == VECTORS["perft"]


@pytest.mark.parametrize("game", VECTORS["games"], ids=lambda game: game["name"])
def test_a_recorded_game_has_its_winner(game: Any) -> None:
    assert after("gobblet", " ".join(game["moves"])).outcome.winner == game["winner"]


def test_solved_positions_have_their_legal_moves_and_their_ends_in_one() -> None:
    for case in VECTORS["positions"]:
        position = after("gobblet", " ".join(case["moves"]))
        assert sorted(legal(position)) == sorted(case["move_values"])
        for text, (value, plies) in case["move_values"].items():
            outcome = position.play(position.parse(text)).outcome
            winner = position.turn if value == "win" else 1 - position.turn
            assert (outcome and outcome.winner) == (winner if plies == 1 else None)


def test_gobblers_is_another_name_and_only_4x4_is_a_variant() -> None:
    game = games.find("Gobblers")
    assert game is games.find("gobblet")
    assert [game.variant(game.parse_options(words)) for words in ([], [CLASSIC])] == ["", "4x4"]


def test_uncovering_a_line_wins_for_its_owner() -> None:
    assert after("gobblet", "S7 S1 L1 S2 S8 M3 1-5").outcome == Outcome(
        1, "Blue uncovered Orange's three in the top row"
    )


def test_a_line_for_both_wins_for_the_mover() -> None:
    assert after("gobblet", "S7 S1 L1 S2 S8 M3 1-9").outcome == Outcome(
        0, "Blue has three in the bottom row"
    )


def test_a_position_is_judged_only_after_the_piece_has_landed() -> None:
    assert after("gobblet", "S7 S1 L1 S2 S8 M3 1-2").outcome is None


@pytest.mark.parametrize("size", ["", CLASSIC])
def test_the_third_occurrence_draws_and_the_second_warns(size: str) -> None:
    assert "A third time draws" in board("gobblet", "L1 L9" + THERE_AND_BACK, size)
    assert after("gobblet", "L1 L9" + THERE_AND_BACK * 2, size).outcome == Outcome(
        None, "the same position has come up three times"
    )


def test_the_same_board_with_the_other_player_to_move_is_another_position() -> None:
    moves = "L1 L9 1-2 9-8 2-3 8-9 3-1 9-8 1-2 8-9 2-1"
    assert after("gobblet", moves).outcome is None
    assert after("gobblet", moves + " 9-8 1-2 8-9 2-1").outcome.winner is None


def test_covered_pieces_tell_positions_apart() -> None:
    # Blue's medium piece goes from under one large piece to under the other.
    start = "M1 L9 L1 9-8 L2 8-9"
    swapped = " 1-4 9-8 2-5 8-9 1-2 9-8 5-2 8-7 4-1 7-9"
    assert after("gobblet", start + swapped).tops == after("gobblet", start).tops
    assert after("gobblet", start + swapped).occurrences == 1


def test_4x4_starts_with_large_pieces_and_each_frees_the_next_size() -> None:
    # Blue's second move: L, M or the piece on the board, to any of 14 squares.
    assert perft(after("gobblet", "", CLASSIC), 3) == [16, 16 * 15, 16 * 15 * 3 * 14]
    assert "Blue's stacks:    LMST MST ST" in board("gobblet", "L1 L16 M2 L15 L7", CLASSIC)


def test_4x4_a_piece_from_a_stack_covers_only_one_of_three_in_a_line() -> None:
    moves = legal(after("gobblet", "L1 L16 M2 M15 S3 S9 T8", CLASSIC))
    occupied = {"1", "2", "3", "8", "9", "15", "16"}
    assert [move for move in moves if move[0].isalpha() and move[1:] in occupied] == [
        "L2",
        "L3",
    ]


def test_4x4_a_piece_on_the_board_covers_any_smaller_piece() -> None:
    assert {"16-2", "16-15"} <= set(legal(after("gobblet", "L1 L16 M2 M15 L7", CLASSIC)))


def test_4x4_takes_four_in_a_line() -> None:
    assert after("gobblet", "L4 L1 L7 L2 L10 M5", CLASSIC).outcome is None
    assert after("gobblet", "L4 L1 L7 L2 L10 M5 M13", CLASSIC).outcome == Outcome(
        0, "Blue has four in the diagonal from the top right"
    )


def test_4x4_a_line_for_both_wins_for_the_opponent() -> None:
    assert after("gobblet", "L1 L13 L5 M16 5-16 L14 M2 L15 M3 S9 16-4", CLASSIC).outcome == Outcome(
        1, "Blue uncovered Orange's four in the bottom row"
    )


@pytest.mark.parametrize("text", ["L5", "l5", "l 5", "Large 5.", "large on 5", "L\u00a0\uff15"])
def test_a_placing_is_read_as_phones_type_it(text: str) -> None:
    assert str(after("gobblet").parse(text)) == "L5"


@pytest.mark.parametrize(
    "between",
    ["-", " - ", "->", " to ", " TO ", " ", "\u2192", "\u2014", "\u2013>", "\u27a1\ufe0f"],
)
def test_a_shift_is_read_as_phones_type_it(between: str) -> None:
    assert str(after("gobblet", "L3 L1").parse(f"3{between}5.")) == "3-5"


@pytest.mark.parametrize("text", ["", "5", "35", "L", "X5", "L5 please", "hunter2", "1-2-3"])
@pytest.mark.parametrize("moves", ["", "L1 L2", BLUE_HAS_WON])
def test_other_text_is_unreadable_and_is_taught_the_notation(moves: str, text: str) -> None:
    position = after("gobblet", moves)
    with pytest.raises(UnreadableMove) as refusal:
        position.parse(text)
    shown = re.findall(r"as in (\S+)\.", str(refusal.value))
    assert shown
    assert position.outcome or set(shown) <= set(legal(position))


@pytest.mark.parametrize(
    ("size", "moves", "text", "why"),
    [
        ("", "", "L10", "they are numbered 1 to 9"),
        ("", "", "0-1", "There is no such square"),
        pytest.param("", "", "L" + "9" * 5000, "There is no such square", id="huge"),
        ("", "", "T5", "This board has no tiny pieces. You can place L, M or S, as in L1."),
        ("", "", "3-5", "Square 3 has no piece to move."),
        ("", "L1", "1-2", "The top piece on square 1 is Blue's."),
        ("", "S1 L1", "1-2", "The top piece on square 1 is Orange's."),
        ("", "L1 L2", "1-1", "A piece must move to another square."),
        ("", "M1", "M1", "cannot cover the medium piece on square 1. That piece can go to 2, 3,"),
        ("", "S1 L2", "1-2", "A small piece cannot cover the large piece on square 2."),
        ("", "L1 S4 L9 S6", "L2", "no large piece left in reserve. You can place M or S, or move"),
        ("", BLUE_HAS_WON, "L9", "The game is over"),
        (CLASSIC, "", "M1", "None of your stacks has a medium piece on top."),
        (CLASSIC, "L1 L16 M2", "L2", "unless it covers one of three Blue pieces in a line"),
        (CLASSIC, "L1 L16 M2 L15", "L2", "A piece from a stack goes on an empty square"),
        (CLASSIC, "L1 L16 M2 L15 S3", "L1", "A large piece cannot cover the large piece"),
    ],
)
def test_an_illegal_move_is_told_why(size: str, moves: str, text: str, why: str) -> None:
    with pytest.raises(IllegalMove, match=re.escape(why)):
        after("gobblet", moves, size).parse(text)
