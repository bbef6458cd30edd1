"""Kalah and Oware, where their vectors say nothing."""

from dataclasses import replace

import pytest

from tests.games.classics import refusal
from tests.games.playing import after, legal, then
from turnpost import games
from turnpost.games import drawing


def with_seeds(game, own, other, stores=(0, 0)):
    """South is to move. Each row is given from its owner's left."""
    start = after(game)
    return replace(start, state=replace(start.state, seeds=(*own, stores[0], *other, stores[1])))


@pytest.mark.parametrize("text", ["3", " 3. ", "Pit 3", "house3", "\uff13"])
def test_a_pit_is_read_as_people_type_it(text):
    assert str(after("kalah").parse(text)) == "3"


@pytest.mark.parametrize("text", ["36", "3 6", "a3", "south"])
def test_nothing_else_is_taken_for_a_pit(text):
    with pytest.raises(games.UnreadableMove):
        after("kalah").parse(text)


def test_a_refusal_names_the_pit():
    assert refusal("kalah", "3", "3") == "Your pit 3 is empty. You can play 1, 2, 4, 5 or 6."
    assert refusal("kalah", "", "7").startswith("There is no pit 7.")


@pytest.mark.parametrize(
    ("side", "row"),
    [
        (0, "|     |  4 |  4 |[ 0]|  5 |  5 |[ 0]|South|"),
        (1, "|     |  5 |  5 |  5 |  5 |  4 |  4 |North|"),
    ],
)
def test_each_player_has_their_own_row_nearest(side, row):
    lines = drawing.board_text(games.find("kalah"), after("kalah", "3 6"), viewer=side).split("\n")
    assert (lines[4], lines[6]) == (row, "         1    2    3    4    5    6")


def test_a_whole_lap_in_kalah_ends_in_its_own_pit_and_captures():
    position = then(with_seeds("kalah", (13, 0, 0, 0, 0, 0), (1, 1, 1, 1, 1, 4)), "1")
    assert position.state.seeds == (2, 2, 2, 2, 2, 0, 0, 0, 1, 1, 1, 1, 1, 7)
    assert drawing.effect_text(games.find("kalah"), position) == "capturing 6"


def test_kalah_with_six_seeds_is_rated_apart():
    kalah = games.find("mancala")
    assert sum(after("kalah", "", "-seeds=6").state.seeds) == 72
    assert [kalah.variant(kalah.parse_options(o)) for o in ([], ["-seeds=6"])] == ["", "6 seeds"]


def test_a_long_sowing_in_oware_skips_its_own_pit():
    position = then(with_seeds("oware", (12, 0, 0, 0, 0, 0), (4,) * 6), "1")
    assert position.state.seeds == (5, 5, 5, 5, 5, 5, 0, 0, 2, 1, 1, 1, 1, 0)


@pytest.mark.parametrize(("last_pit", "captured"), [(0, 0), (1, 5)])
def test_a_move_that_would_capture_all_captures_nothing(last_pit, captured):
    position = then(with_seeds("oware", (1, 0, 0, 0, 0, 2), (1, 2, 0, 0, 0, last_pit)), "6")
    assert position.state.captured == captured


def test_an_empty_row_must_be_fed():
    position = with_seeds("oware", (5, 5, 0, 0, 1, 1), (0,) * 6)
    assert legal(position) == ["2", "6"]
    with pytest.raises(games.IllegalMove, match="North has no seeds, so your move must reach"):
        position.parse("1")


def test_if_it_cannot_be_fed_each_keeps_their_own_row():
    position = then(with_seeds("oware", (0, 0, 0, 0, 0, 1), (0, 2, 0, 0, 0, 0), (24, 21)), "6")
    assert position.outcome == games.Outcome(None, "both sides have 24 seeds")
    assert drawing.effect_text(games.find("oware"), position) == "leaving a row that cannot be fed"


def test_a_position_that_returns_ends_the_game():
    start = with_seeds("oware", (0, 0, 0, 0, 0, 1), (0, 0, 0, 0, 0, 1), (24, 22))
    position = then(start, "6 6 1 1 2 2 3 3 4 4 5")
    assert not position.outcome
    position = then(position, "5")
    assert position.outcome == games.Outcome(0, "South has 25 seeds to 23")
    assert drawing.effect_text(games.find("oware"), position) == "repeating a position"
