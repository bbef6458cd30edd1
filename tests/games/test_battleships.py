"""The rules of Battleships, its secrets and its computer."""

import random

import pytest

from tests.games.classics import refusal
from tests.games.playing import after, board, legal
from turnpost import games
from turnpost.games import IllegalMove, Level, UnreadableMove, drawing
from turnpost.games.classics.battleships.hunting import chances_to_hit

GAME = games.find("battleships")
RED = "b2-f2,h4-h7,b5-b7,d9-f9,e5-e6"
PACKED = "a1-e1,a2-d2,a3-c3,a4-c4,a5-b5"
#: It answers the shots of the tests below as PACKED does.
SPREAD = "j1-j5,a2-d2,f7-h7,e10-g10,a5-b5"


@pytest.mark.parametrize(
    "text",
    [
        "B2 to F2, H4 to H7, B5 to B7, D9 to F9 and E5 to E6.",
        "e6-e5 b7-b5 f9-d9 h7-h4 f2-b2",
        "b2 f2 h4 h7 b5 b7 d9 f9 e5 e6",
        "b2f2 h4h7 b5b7 d9f9 e5e6",
        "My fleet: carrier b2-f2; battleship h4-h7; cruiser b5-b7; sub d9-f9; destroyer e5-e6",
    ],
)
def test_a_fleet_is_read_as_players_type_it(text):
    assert str(after("battleships").parse(text)) == RED


@pytest.mark.parametrize(
    ("moves", "text", "reason"),
    [
        ("", "b2-f2,h4-h7", "must be 5, 4, 3, 3, 2, and not 5, 4."),
        ("", "b2-f3", "b2-f3 is no ship"),
        ("", "b2-f2,c1-c4", "Two ships lie on c2."),
        ("", "h1-l1", "There is no l1"),
        ("", "b2 across, h4 down", "Name the two ends of each ship"),
        ("", "b2h h4v b5v d9h e5v", "Name the two ends of each ship"),
        ("", "e5", "Your fleet must be placed before you shoot."),
        (f"{RED} {PACKED} e5 a1", "e5", "You have already fired at e5."),
    ],
)
def test_a_refusal_names_the_rule(moves, text, reason):
    assert reason in refusal("battleships", moves, text)


@pytest.mark.parametrize("text", ["random", PACKED, "roll:a1-a5", "e5 e6"])
def test_once_the_fleets_are_placed_only_a_shot_is_a_move(text):
    with pytest.raises(UnreadableMove):
        after("battleships", f"{RED} {PACKED}").parse(text)


def test_random_is_the_only_example_and_leaves_each_ship_to_chance():
    assert legal(after("battleships")) == ["random"]
    assert len(GAME.chances(after("battleships", "random"))) == 120
    assert "roll:a1-d1" not in legal(after("battleships", "random roll:a1-a5"))
    assert refusal("battleships", "random", "roll:" + RED.replace(",", "-"))


def test_shots_are_answered_until_a_fleet_is_sunk():
    position, answers = after("battleships", f"{RED} {PACKED}"), []
    targets = [c + str(row) for row, n in enumerate((5, 4, 3, 3, 2), 1) for c in "abcde"[:n]]
    for shot in ["j10", *targets]:
        answers.append(GAME.move_for(position, move := position.parse(shot), None))
        position = position.play(move)
        position = position if position.outcome else position.play(position.moves()[-1])
    assert answers[:2] == ["j10:miss", "a1:hit"]
    assert [text[:2] for text in answers if "sunk" in text] == ["e1", "d2", "c3", "c4", "b5"]
    assert position.outcome == games.Outcome(0, "all of Blue's ships are sunk")


def all_that_is_shown(moves, viewer):
    position = after("battleships", moves)
    shown = [
        GAME.view_for(position, viewer),
        drawing.board_text(GAME, position, viewer=viewer),
        drawing.effect_text(GAME, position, viewer),
        drawing.picture_svg(GAME, position, viewer=viewer, picking=viewer == position.turn),
    ]
    if viewer == position.turn:
        shown.append(GAME.analyse(position))
        shown.append(position.state.is_placing and GAME.view_of_draft(position, "a1 a5"))
        for text in ("?", "a5", "j1", "k1", RED):
            try:
                shown.append(str(position.parse(text)))
            except games.GameError as error:
                shown.append(str(error))
    return shown


@pytest.mark.slow
@pytest.mark.parametrize("moves", ["{}", f"{{}} {RED}", f"{{}} {RED} e5 a5 e6 b5 a1 a2 j9"])
def test_a_fleet_shows_in_nothing_that_the_opponent_or_the_public_gets(moves):
    for viewer in (1, None):
        assert all_that_is_shown(moves.format(PACKED), viewer) == all_that_is_shown(
            moves.format(SPREAD), viewer
        )
    assert all_that_is_shown(moves.format(PACKED), 0) != all_that_is_shown(moves.format(SPREAD), 0)


def test_both_fleets_are_shown_at_the_end_and_the_board_fits_a_phone():
    moves = f"{RED} {PACKED} a10 j10"
    shown = drawing.board_text(GAME, after("battleships", moves), viewer=drawing.EVERYTHING)
    assert shown.count("#") == 2 * 17 + 1  # The legend has one.
    assert max(map(len, board("battleships", moves).splitlines())) <= 45


@pytest.mark.parametrize("draft", ["a1 a4", "a1 a5 a3 d3", "z1", "random", "a1 b2", RED])
def test_a_draft_that_no_taps_lead_to_is_refused(draft):
    with pytest.raises(IllegalMove):
        GAME.view_of_draft(after("battleships"), draft.replace(",", " ").replace("-", " "))


def test_the_count_follows_a_line_of_hits_and_allows_for_ships_that_touch():
    chances = chances_to_hit({"e5": "hit", "f5": "hit", "g5": "miss"})
    assert max(chances, key=chances.get) == "d5"
    # These three are one ship, or the destroyer and the end of another.
    chances = chances_to_hit({"a1": "hit", "b1": "hit", "c1": "sunk"})
    assert chances["a2"] > chances["b2"]


@pytest.mark.slow
@pytest.mark.parametrize(("level", "most"), [(Level.STRONG, 55), (Level.MEDIUM, 75)])
def test_the_computer_sinks_a_fleet_whose_ships_all_touch(level, most):
    random.seed(0)
    position = after("battleships", f"{RED} {PACKED}")
    while not position.outcome:
        position = position.play(GAME.choose(position, 0, level))
        # Blue never fires at the last square of Red's carrier.
        harmless = [move for move in position.moves() if str(move) != "b2"]
        position = position.play(harmless[0]) if harmless else position
    assert len(position.state.answers[1]) <= most
