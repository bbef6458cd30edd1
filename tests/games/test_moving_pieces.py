"""What the vectors miss in Breakthrough, Checkers, Draughts, Lines of Action and Morris."""

from dataclasses import replace

import pytest

from tests.games.classics import refusal
from tests.games.playing import after, board, legal, perft, then
from turnpost.games import IllegalMove, UnreadableMove

DOUBLE_JUMP = "d6-c5 g3-h4 h6-g5 h2-g3 b6-a5 c3-b4 a5xc3"
BEFORE_A_MILL = "d1 a7 d2 b4"


def set_up(game, first, second, options="", **fields):
    """The first side is to move. A K before a square makes its piece a king."""
    sides = first.split(), second.split()
    pieces = {cell.lstrip("K"): side for side, cells in enumerate(sides) for cell in cells}
    if kings := frozenset(cell[1:] for cell in sides[0] + sides[1] if cell[0] == "K"):
        fields["kings"] = kings
    start = after(game, "", options)
    return replace(start, state=replace(start.state, board=pieces, **fields))


def turns_until_drawn(position):
    """Both sides keep out of captures, and repeat as little as they can."""

    def harm(option):
        state = option.state
        return not state.earlier, bool(getattr(state, "captures", None)), state.occurrences

    turns = 0
    while not position.outcome:
        position = min(map(position.play, position.moves()), key=harm)
        turns += 1
    assert position.outcome.winner is None
    return turns


@pytest.mark.parametrize(
    ("game", "counts"),
    [("checkers", [7, 49, 302, 1469]), ("draughts", [9, 81, 658, 4265]), ("loa", [36, 1244])],
)
def test_the_openings_have_the_known_numbers_of_moves(game, counts):
    assert perft(after(game), len(counts)) == counts


@pytest.mark.parametrize(
    ("game", "moves", "text", "meant"),
    [
        ("breakthrough", "", "E2F", "e2-e3"),
        ("breakthrough", "", "e2 l", "e2-d3"),
        ("breakthrough", "e2f", "C7R", "c7-b6"),
        ("checkers", "", "10-14", "d6-c5"),
        ("checkers", "", "09 - 13", "b6-a5"),
        ("checkers", DOUBLE_JUMP, "B2-B6", "b2xd4xb6"),
        ("checkers", DOUBLE_JUMP, "25x18x9", "b2xd4xb6"),
        ("draughts", "", "H4-G5", "34-29"),
        ("draughts", "32-28 19-23 28x19", "14-23", "14x23"),
        ("loa", "", "c1:a3", "c1xa3"),
        ("nmm", BEFORE_A_MILL, "D3 x A7", "d3xa7"),
    ],
)
def test_a_move_is_read_as_players_write_it(game, moves, text, meant):
    assert str(after(game, moves).parse(text)) == meant


@pytest.mark.parametrize("game", ["checkers", "draughts"])
def test_a_number_alone_is_no_move(game):
    with pytest.raises(UnreadableMove):
        after(game).parse("11")


@pytest.mark.parametrize(
    ("game", "moves", "text", "reason"),
    [
        ("breakthrough", "", "a2l", "leave the board"),
        ("breakthrough", "", "a2-a4", "one square forward"),
        ("breakthrough", "a2f a7f a3f a6f", "a4f", "only diagonally"),
        ("checkers", "", "d6-d5", "no dark square d5"),
        ("checkers", "", "d6-b4", "one square diagonally forward"),
        ("checkers", DOUBLE_JUMP, "a3-b4", "must capture"),
        ("checkers", DOUBLE_JUMP, "b2xd4", "must jump again"),
        ("draughts", "", "32-51", "from 1 to 50"),
        ("draughts", "32-28 19-23", "31-27", "as many pieces as you can, which is 1"),
        ("loa", "", "b1-b2", "here 2"),
        ("loa", "", "pass", "only when you have no move"),
        ("loa", "b1-b3", "a3-d3", "not over the other's"),
        ("morris", BEFORE_A_MILL, "d3", "choose a man to take"),
        ("morris", BEFORE_A_MILL, "g1xa7", "only a new mill"),
        ("morris", BEFORE_A_MILL, "d3xd1", "has no man on d1"),
        ("morris", "d1 a7 d2 a4 g4 a1xg4 g7 b4", "d3xa7", "is in a mill"),
    ],
)
def test_a_refusal_names_the_rule(game, moves, text, reason):
    assert reason in refusal(game, moves, text)


def test_crowning_ends_a_move_in_checkers():
    position = then(set_up("checkers", "c3", "d2 f2"), "c3xe1")
    assert position.state.kings == {"e1"} and position.turn == 1


def test_a_man_that_passes_the_far_row_in_draughts_stays_a_man():
    assert not then(set_up("draughts", "12", "8 9 35"), "12x3x14").state.kings


def test_a_round_trip_in_draughts_is_one_move_whichever_way_it_goes():
    position = set_up("draughts", "38", "32 22 23 33")
    assert len(legal(position)) == 1
    for text in ("38x27x18x29x38", "38x29x18x27x38", "38x38"):
        assert position.parse(text) == position.moves()[0]


def test_two_ends_that_fit_two_captures_are_asked_about():
    with pytest.raises(IllegalMove, match="More than one capture"):
        set_up("checkers", "d6", "c5 e5 c3 e3").parse("d6xd2")


def test_a_piece_that_was_jumped_still_blocks_a_flying_king():
    assert {len(move) for move in set_up("draughts", "K28", "23 37").moves()} == {2}


@pytest.mark.parametrize(("options", "winner"), [("", 0), ("-reverse", 1), ("-misere", 1)])
def test_taking_the_last_piece_wins_unless_the_game_is_reversed(options, winner):
    assert then(set_up("checkers", "d6", "c5", options), "d6xb4").outcome.winner == winner
    assert ("lose all" in board("checkers", "", options)) == bool(options)


@pytest.mark.parametrize(
    ("first", "second", "turns"),
    [
        ("K47 K48", "K3 K4", 50),
        # The count against a lone king starts with the first move, as if that had brought it about.
        ("K47 K48 K49", "K3", 1 + 32),
        ("K47 K48", "K3", 1 + 10),
    ],
)
def test_kings_that_get_nowhere_in_draughts_draw(first, second, turns):
    assert turns_until_drawn(set_up("draughts", first, second)) == turns


def test_a_capture_does_not_start_the_count_against_a_lone_king_again():
    position = set_up("draughts", "K46", "K28 15 25", countdown=3)
    assert then(position, "46x23").state.countdown == 2


def test_checkers_is_drawn_after_forty_moves_each_by_kings():
    assert turns_until_drawn(set_up("checkers", "Kb8", "Kg1", earlier=(None,) * 76)) == 4


def test_morris_is_drawn_after_fifty_moves_each_with_no_mill():
    men = "a1 d2 e4 b6", "g7 d5 b4 f2"
    position = set_up("morris", *men, in_hand=(0, 0), earlier=(None,) * 96)
    assert turns_until_drawn(position) == 4


@pytest.mark.parametrize(
    ("position", "moves"),
    [
        (set_up("checkers", "Kb8", "Kg1"), "b8-a7 g1-h2 a7-b8 h2-g1 "),
        (after("loa"), "b1-b3 h2-f2 b3-b1 f2-h2 "),
        (
            set_up("morris", "a1 d2 e4", "g7 d5 b4", in_hand=(0, 0)),
            "a1-b6 g7-f2 b6-a1 f2-g7 ",
        ),
    ],
)
def test_the_third_repetition_is_a_draw(position, moves):
    assert "three times" in then(position, moves * 2).outcome.reason


@pytest.mark.parametrize(("black", "winner"), [("a1 d2", 0), ("a1 h8", 1)])
def test_a_capture_that_connects_the_other_side_loses_unless_it_connects_both(black, winner):
    assert then(set_up("loa", black, "c1 f5"), "a1xc1").outcome.winner == winner


def test_a_side_with_no_move_in_lines_of_action_passes():
    assert legal(set_up("loa", "a1 h8", "a2 b1 b2 g7 g8 h7")) == ["pass"]


def test_the_colours_alternate_in_scrambled_eggs():
    black = after("loa", "", "-scrambled").state.cells_of(0)
    assert " ".join(sorted(black)) == "a3 a5 a7 b1 c8 d1 e8 f1 g8 h2 h4 h6"


def test_the_rows_of_the_morris_board_are_numbered_in_line():
    rows = [line for line in board("morris").splitlines() if line.strip()[:1].isdigit()]
    assert [line[0] for line in rows] == list("7654321")
