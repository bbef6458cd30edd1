"""What players and watchers see, and what they can tap."""

from xml.etree import ElementTree

import pytest

from tests.games.backgammon_positions import GAME, OPENED, random_positions, set_up
from tests.games.playing import after, then
from turnpost.games import IllegalMove
from turnpost.games.backgammon.checkers import BAR
from turnpost.games.backgammon.match import Match
from turnpost.games.drawing import board_text, effect_text, picture_svg

HIT = f"{OPENED} roll:62 24/18,13/11 roll:61 13/7,8/7"


def picture(position, draft="", side=None):
    viewer = position.turn if side is None else side
    svg = picture_svg(GAME, position, picking=True, viewer=viewer, draft=draft)
    return ElementTree.fromstring(svg)


def offered(svg, attribute):
    return [spot.get(attribute) for spot in svg.iterfind(f".//*[@{attribute}]")]


def tapped_out(position, view):
    """The moves at the end of every run of taps. No run may stop short of one."""
    targets = [target for targets in view.targets.values() for target in targets]
    assert targets
    for target in targets:
        if target.ends_turn:
            yield position.parse(target.text)
        else:
            yield from tapped_out(position, GAME.view_of_draft(position, target.text))


@pytest.mark.slow
def test_taps_reach_every_legal_play_and_no_other():
    sample = [
        *(p for p in random_positions(4) if p.roll and len(p.moves()) < 40),
        set_up({24: 1, 9: 1}, {2: 2, 8: 2, 23: 2}, "61"),
        set_up({24: 1}, {12: 2}, "65"),
        set_up({5: 1, 2: 2}, {21: 1}, "61"),
        set_up({5: 1}, {21: 1}, "61"),
        set_up({3: 2, 1: 1}, {1: 2}, "43"),
        set_up({8: 1, 7: 1, 2: 1}, {1: 2}, "44"),
    ]
    for position in sample:
        if str(position.moves()[0]) != "pass":
            view = GAME.view_for(position, position.turn)
            assert set(tapped_out(position, view)) == set(position.moves())


def test_a_draft_shows_its_steps_and_offers_the_next():
    position = after("backgammon", "roll:52")
    first = picture(position)
    assert offered(first, "data-pick") == offered(first, "data-after") == ["24", "13", "8", "6"]
    assert "13/8" in offered(first, "data-draft")
    assert offered(first, "data-move") == ["13/11 11/6"]

    second = picture(position, "13/8")
    assert "Point 13: 4 White. Point 12: 5 Black. Point 8: 4 White" in second.get("aria-label")
    assert offered(second, "data-move") == ["13/8 24/22", "13/8 13/11", "13/8 8/6", "13/8 6/4"]
    dice = GAME.view_of_draft(position, "13/8").dice
    assert [(die.face, die.is_used) for die in dice] == [(5, True), (2, False)]


@pytest.mark.parametrize("draft", ["24/19", "13/9", "13/8 13/8", "hello", "roll", "13/6"])
def test_a_draft_that_starts_no_legal_move_is_refused(draft):
    for moves in ("roll:52", ""):
        with pytest.raises(IllegalMove):
            GAME.view_of_draft(after("backgammon", moves), draft)


def test_the_cube_has_buttons_for_the_player_who_is_asked():
    asked = after("backgammon", OPENED, "-points=3")
    assert offered(picture(asked), "data-move") == ["roll", "double"]
    assert offered(picture(then(asked, "double")), "data-move") == ["take", "drop"]
    assert not offered(picture(asked, side=0), "data-move")


def test_each_side_reads_the_last_play_by_its_own_numbers():
    position = after("backgammon", f"{HIT} roll:52")
    black, white = (board_text(GAME, position, viewer=side) for side in (1, 0))
    assert "* Played: 13/7 8/7\n* On this board: 12/18 17/18\n* It hit on 18." in black
    assert "X Black: 166 pips, 1 on the bar\nBlack moves from 24 down" in black
    assert "* Played: 13/7 8/7\n* It hit on 7." in white
    assert "For example" in black
    assert "For example" not in white


def test_a_watcher_can_follow_blacks_play_on_whites_board():
    shown = board_text(GAME, after("backgammon", f"{OPENED} roll:62 24/18,13/11"))
    assert "White moves from 24 down" in shown
    assert "* Played: 24/18 13/11\n* On this board: 1/7 12/14" in shown


def test_a_board_tells_of_the_turns_that_the_server_made():
    position = then(
        after("backgammon", HIT), "roll:66 pass roll:21 24/23,13/11 roll:55 pass roll:21 8/5"
    )
    shown = board_text(GAME, then(position, "roll:43"), viewer=1)
    assert [line for line in shown.splitlines() if "rolled" in line] == [
        "White rolled 6-1.",
        "Black rolled 6-6 and could not move.",
        "White rolled 2-1.",
        "Black rolled 5-5 and could not move.",
        "White rolled 2-1.",
    ]


def test_the_first_board_of_a_game_tells_how_the_last_one_ended():
    position = after("backgammon", f"{OPENED} double drop opens:black roll:21", "-points=2")
    shown = board_text(GAME, position, viewer=1)
    assert "Match to 2: Black 1, White 0\nCrawford game" in shown
    assert "White dropped the double.\nBlack won a game: 1 point." in shown
    assert not GAME.view_for(position, 1).trail


@pytest.mark.parametrize(
    ("position", "effect"),
    [
        (after("backgammon", HIT), "hitting a checker"),
        (after("backgammon", f"{HIT} roll:52"), ""),
        (after("backgammon", OPENED), ""),
        (then(set_up({BAR: 2}, {1: 1, 2: 1}, "21"), "bar/23,bar/24"), "hitting 2 checkers"),
        (after("backgammon", f"{OPENED} double", "-points=3"), "offering to play for 2 points"),
        (after("backgammon", f"{OPENED} double drop", "-points=3"), "giving up 1 point"),
        (then(set_up({1: 1}, {6: 15}, "21", Match(3)), "1/off"), "winning a gammon for 2 points"),
        (then(set_up({1: 1}, {6: 15}, "21"), "1/off"), ""),
    ],
)
def test_the_effect_of_a_move(position, effect):
    assert effect_text(GAME, position) == effect


@pytest.mark.slow
def test_boards_are_at_most_45_columns_wide():
    for position in random_positions(5, "-points=25"):
        shown = board_text(GAME, position, viewer=position.turn)
        assert max(map(len, shown.splitlines())) <= 45
