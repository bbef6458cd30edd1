"""What a reader of a Liar's Dice board is shown, and what not."""

import re
from xml.etree import ElementTree

import pytest

from tests.games.playing import after
from turnpost import games
from turnpost.games import GameError, drawing

GAME = games.find("liarsdice")
FIRST_ROUND = "roll:13446 roll:22356 roll:25566 2x4 2x6 4x4 liar"
SECOND_ROLL = "roll:12345 roll:13356 roll:2246"


def table(moves):
    return after("liarsdice", moves, "-players=3")


def all_shown(position, side):
    refusals = []
    for text in ("hello", "1x2", "2x1", "99x2", "roll:13356"):
        with pytest.raises(GameError) as refusal:
            position.parse(text)
        refusals.append(str(refusal.value))
    return [
        GAME.view_for(position, side),
        position.moves(),
        refusals,
        drawing.board_text(GAME, position, viewer=side),
        drawing.picture_svg(GAME, position, picking=side == position.turn, viewer=side),
        drawing.effect_text(GAME, position, side),
        drawing.goal_text(GAME, position, side),
    ]


def label(position, viewer):
    return ElementTree.fromstring(drawing.picture_svg(GAME, position, viewer=viewer)).get(
        "aria-label"
    )


@pytest.mark.parametrize("reader", [None, 0, 1, 2])
@pytest.mark.parametrize("changed", [0, 1, 2])
def test_dice_change_only_what_their_owner_is_shown(reader, changed):
    rolls = SECOND_ROLL.split()
    others = [*rolls[:changed], re.sub(r"\d", "6", rolls[changed]), *rolls[changed + 1 :]]
    one, other = (table(f"{FIRST_ROUND} {' '.join(each)} 2x3 3x3") for each in (rolls, others))
    assert (all_shown(one, reader) != all_shown(other, reader)) == (reader == changed)
    assert all_shown(one, reader)[1:3] == all_shown(other, reader)[1:3]
    assert GAME.view(one) != GAME.view(other)


def test_a_roll_is_a_mark_a_die_to_all_but_its_owner():
    position = table(f"{FIRST_ROUND} roll:12345 roll:13356")
    roll = position.parse("roll:2246")
    seen = [GAME.move_for(position, roll, side) for side in (None, 0, 2)]
    assert seen == ["roll:????", "roll:????", "roll:2246"]
    position = position.play(roll)
    assert GAME.move_for(position, position.parse("2x3"), None) == "2x3"


def test_the_showdown_stays_beside_the_next_round():
    position = table(f"{FIRST_ROUND} {SECOND_ROLL} 1x2 2x3 3x3")
    text = " ".join(drawing.board_text(GAME, position, viewer=1).split())
    assert "Green bid 4x4, and Red doubted it. * Red: [1] 3 [4][4] 6 * Blue (you): 2 2 3" in text
    assert "That makes three fours. * The bid failed, so Green lost a die." in text
    assert "* Red: ? ? ? ? ? * Blue (you): 1 3 3 5 6 * Green: ? ? ? ?" in text
    assert "* Green: 1x2 * Red: 2x3 * Blue (you): 3x3 (three threes)" in text
    assert "Green had 2 5 5 6 6. That made three fours, so Green lost a die." in label(position, 1)
    assert "Red: 5 dice. Blue (you): 1 3 3 5 6. Green: 4 dice." in label(position, 1)


def test_a_board_that_ends_within_a_round_shows_that_round_s_dice():
    position = table(f"{FIRST_ROUND} out:1 roll:13356 roll:2246 2x2 out:3")
    text = " ".join(drawing.board_text(GAME, position, viewer=drawing.EVERYTHING).split())
    assert "* Blue: won, with 5 dice (1 3 3 5 6) * Green: out, 2nd (2 2 4 6)" in text


@pytest.mark.parametrize(
    ("moves", "effect"),
    [
        ("", "and the dice showed three fours for a bid of 4, so Green lost a die"),
        ("roll:12345", ""),
        (f"{SECOND_ROLL} 2x2", ""),
        ("out:1", "so the round is rolled again"),
        (f"{SECOND_ROLL} 2x2 out:1", "so the round is rolled again"),
        ("out:1 roll:12345", ""),
        ("out:1 out:2", ""),
    ],
)
def test_only_a_challenge_or_a_dropping_out_has_an_effect(moves, effect):
    assert drawing.effect_text(GAME, table(f"{FIRST_ROUND} {moves}")) == effect


def test_a_reader_who_knows_the_game_or_must_wait_gets_a_shorter_board():
    position = table(f"{FIRST_ROUND} {SECOND_ROLL} 2x2")
    for teaching in (True, False):
        for choosing in (True, False):
            text = drawing.board_text(GAME, position, teaching=teaching, choosing=choosing)
            assert ("Ones are wild" in text, "as in 2x3" in text) == (teaching, choosing)


def test_the_fullest_table_fits_a_phone_and_every_bid_can_be_tapped():
    ones = "roll:11111 " * 3
    moves = f"{ones} {ones} 27x3 28x3 liar roll:11111 roll:11111 roll:1111 {ones}"
    position = after("liarsdice", moves, "-players=6")
    assert max(map(len, drawing.board_text(GAME, position, viewer=3).splitlines())) <= 45
    svg = ElementTree.fromstring(drawing.picture_svg(GAME, position, picking=True, viewer=2))
    assert int(svg.get("height")) < 1.1 * int(svg.get("width"))
    spots = svg.findall(".//*[@data-move]")
    assert {spot.get("data-move") for spot in spots} == set(map(str, position.moves()))
    # The picture is 660 wide, and a phone shows it at half of that.
    assert min(int(spot[0].get(length)) for spot in spots for length in ("width", "height")) >= 76
