"""What players type, and what they are told when it is wrong."""

import re

import pytest

from tests.games.backgammon_positions import OPENED, set_up
from tests.games.playing import after, then
from turnpost.games import IllegalMove, UnreadableMove
from turnpost.games.backgammon.checkers import BAR
from turnpost.games.backgammon.match import Match

FIVE_TWO = after("backgammon", "roll:52")
FOURS = after("backgammon", f"{OPENED} roll:44")
ASKED = after("backgammon", OPENED, "-points=5")
DOUBLED = then(ASKED, "double")
ON_THE_BAR = set_up({BAR: 1, 13: 2}, {5: 1, 6: 2}, "52")
BEARING_OFF = set_up({6: 2, 5: 1, 2: 2}, {1: 2}, "61")
BLOT_ON_18 = set_up({24: 1, 6: 2}, {7: 1}, "65")


@pytest.mark.parametrize(
    "text",
    [
        *("13/11,13/8", "13/8 13/11", "13-8, 13-11", "13 to 8, 13 to 11", "13-8 and 13-11"),
        *("52: 13/8 13/11", "2-5: 13/8 13/11", "52 13/8 13/11", "13 / 8; 13 / 11.", "13/8 13/11!"),
        *("From 13 to 8 and then from 13 to 11", "13\u20138 13\u219211", "13/8* 13/11"),
    ],
)
def test_ways_to_write_one_play(text):
    assert str(FIVE_TWO.parse(text)) == "13/11,13/8"


@pytest.mark.parametrize(
    ("position", "texts", "canonical"),
    [
        (FIVE_TWO, ["13/8/6", "13/6", "13-11-6", "8/6 13/8"], "13/11,11/6"),
        (FOURS, ["8/4(2) 13/9(2)", "13/9 (2), 8/4(2", "13/9x2 8/4 twice"], "13/9,13/9,8/4,8/4"),
        (FOURS, ["13/5(2)", "13/9/5(2)", "13/5 13/9 9/5"], "13/9,13/9,9/5,9/5"),
        (ON_THE_BAR, ["bar/20* 13/11", "B-20 13-11", "25/20 13/11", "13/11 b/20"], "bar/20,13/11"),
        (BEARING_OFF, ["6/off 6/5", "6/0 6/5", "6-H 6-5", "6 off, 6 to 5"], "6/5,6/off"),
        (BLOT_ON_18, ["24/18*/13", "24/18 18/13"], "24/18,18/13"),
        (set_up({5: 1, 2: 1}, {1: 2}, "61"), ["5/off", "5/4/off"], "5/4,4/off"),
        (set_up({8: 1, 7: 1}, {1: 2}, "44"), ["8/off 7/off"], "8/4,7/3,4/off,3/off"),
        (set_up({BAR: 2}, {1: 2}, "55"), ["bar/15(2)"], "bar/20,bar/20,20/15,20/15"),
        (set_up({BAR: 1}, {6: 2}, "66"), ["pass", "I pass"], "pass"),
        (ASKED, ["roll", "Roll.", "no double", "I'll roll", "No double, roll"], "roll"),
        (ASKED, ["double", "I double!", "redouble"], "double"),
        (
            DOUBLED,
            ["take", "Yes", "I take", "accept", "I accept the cube", "I\u2019ll take it"],
            "take",
        ),
        (DOUBLED, ["drop", "reject", "pass", "I pass", "I drop"], "drop"),
    ],
)
def test_other_notation(position, texts, canonical):
    assert [str(position.parse(text)) for text in texts] == [canonical] * len(texts)


@pytest.mark.parametrize("position", [FIVE_TWO, ASKED, DOUBLED, after("backgammon")])
def test_chat_is_unreadable_and_never_repeated(position):
    chat = "resign|draw|undo|good luck|take care|nice roll|double trouble|bar|off"
    figures = "52|13 8|555-1234|50/50|13/8 was bad|13/|13/813/11|roll:77|b/hello|Tr0ub4dor&3"
    huge = ["13/8 " * 100_000, "9" * 100_000 + "/8", "1/" * 99 + "x"]
    refusals = set()
    for text in ["", *chat.split("|"), *figures.split("|"), *huge]:
        with pytest.raises(UnreadableMove) as refusal:
            position.parse(text)
        refusals.add(str(refusal.value))
    assert len(refusals) == 1


@pytest.mark.parametrize("word", ["accept", "reject", "decline", "yes", "no", "I fold"])
def test_the_words_of_offers_are_the_servers_unless_a_double_stands(word):
    with pytest.raises(UnreadableMove):
        FIVE_TWO.parse(word)


@pytest.mark.parametrize(
    ("position", "text", "why"),
    [
        (FIVE_TWO, "14/9 13/11", "no checker on point 14"),
        (FIVE_TWO, "bar/20 13/11", "no checker on the bar"),
        (FOURS, "24/20(3) 13/9", "Point 20 is blocked"),
        (BEARING_OFF, "5/4 5/off", "no other checker on point 5"),
        (FIVE_TWO, "24/19 13/11", "Point 19 is blocked"),
        (set_up({24: 1, 13: 2}, {6: 2, 7: 2}, "65"), "24/13", "The way there is blocked"),
        (ON_THE_BAR, "13/8 13/11", "The bar comes first"),
        (set_up({BAR: 2}, {1: 2}, "52"), "bar/18", "The bar comes first"),
        (FIVE_TWO, "6/off", "cannot bear off until"),
        (BEARING_OFF, "5/off 2/1", "only from your highest point"),
        (FIVE_TWO, "13/8", "leaves a 2 unplayed"),
        (FOURS, "13/9(3)", "leaves a 4 unplayed"),
        (set_up({24: 1, 9: 1}, {2: 2, 8: 2, 23: 2}, "61"), "9/3", "another move plays both"),
        (set_up({24: 1}, {12: 2}, "65"), "24/19", "must be the higher, the 6"),
        (FIVE_TWO, "13/9 13/10", "The dice do not fit"),
        (FIVE_TWO, "13/8 13/11 13/11", "too many steps"),
        (FOURS, "13/9(9) " * 20, "no other checker on point 13"),
        (FIVE_TWO, "12/17 12/14", "opponent's numbers.*that move is 13/8 13/11"),
        (ON_THE_BAR, "bar/5 12/14", "that move is bar/20 13/11"),
        (FIVE_TWO, "8/13 6/8", "from higher numbers to lower"),
        (FIVE_TWO, "61: 13/8 13/11", "not your roll"),
        (FIVE_TWO, "pass", "only if you cannot move"),
        (FIVE_TWO, "roll:66", "The server rolls the dice"),
        (FIVE_TWO, "opens:white", "The server rolls the dice"),
        (FIVE_TWO, "roll", "already rolled"),
        (FIVE_TWO, "take", "no double to answer"),
        (FIVE_TWO, "double", "single game has no cube"),
        (then(ASKED, "roll roll:52"), "double", "only before you roll"),
        (then(DOUBLED, "take roll:52"), "double", "opponent owns the cube"),
        (set_up({9: 2}, {9: 2}, "52", Match(3, (0, 2), is_crawford=True)), "double", "Crawford"),
        (set_up({9: 2}, {9: 2}, "52", Match(3, (2, 1))), "double", "gain you nothing"),
    ],
)
def test_a_refusal_says_why_and_gives_a_legal_move(position, text, why):
    with pytest.raises(IllegalMove, match=why) as refusal:
        position.parse(text)
    position.parse(re.search(r"one legal move is (.*)\.$", str(refusal.value))[1])


@pytest.mark.parametrize(
    ("position", "text", "why"),
    [
        (BLOT_ON_18, "24/13*", "Write 24/19 19/13 or 24/18 18/13"),
        (ASKED, "13/8 13/11", "not rolled yet. Send roll"),
        (ASKED, "roll:66", "The server rolls the dice"),
        (DOUBLED, "13/8 13/11", "must answer that first. Send take"),
        (DOUBLED, "double", "must answer that first"),
        (after("backgammon"), "13/8 13/11", "yet to roll"),
        (after("backgammon"), "roll:66", "no double"),
        (set_up({BAR: 1}, {6: 2}, "66"), "bar/19", "the only move is pass"),
    ],
)
def test_other_refusals(position, text, why):
    with pytest.raises(IllegalMove, match=why):
        position.parse(text)
