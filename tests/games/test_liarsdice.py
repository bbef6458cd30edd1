"""The rules of Liar's Dice, and its notation."""

import pickle
from collections import Counter
from itertools import product

import pytest

from tests.games.playing import after, legal
from turnpost import games
from turnpost.games import IllegalMove, Outcome, UnreadableMove
from turnpost.games.conformance import check

GAME = games.find("liarsdice")
TWO = "roll:13446 roll:22356"
#: For -players=3 -dice=1.
THREE = "roll:2 roll:3 roll:4"


def two(moves=""):
    return after("liarsdice", f"{TWO} {moves}")


def three(moves=""):
    return after("liarsdice", moves, "-players=3 -dice=1")


@pytest.mark.slow
@pytest.mark.parametrize("options", ["-players=2 -dice=2", "-players=3 -dice=1"])
def test_it_conforms(options):
    check(GAME, options.split(), playouts=1)


def test_each_player_is_rolled_for_in_seat_order_before_the_first_bid():
    for side, rolled in enumerate(["", "roll:2", "roll:2 roll:3"]):
        position = three(rolled)
        assert (position.turn, legal(position), len(GAME.chances(position))) == (side, [], 6)
    assert (three(THREE).turn, GAME.chances(three(THREE))) == (0, None)


@pytest.mark.parametrize("dice", range(1, 6))
def test_a_roll_weighs_as_many_ways_as_it_can_fall(dice):
    falls = Counter("roll:" + "".join(sorted(fall)) for fall in product("123456", repeat=dice))
    chances = GAME.chances(after("liarsdice", "", f"-dice={dice}"))
    assert {str(roll): weight for roll, weight in chances} == falls


def test_a_bid_raises_the_number_or_the_face_up_to_the_dice_in_play():
    assert legal(two()) == [f"{number}x{face}" for number in range(1, 11) for face in range(2, 7)]
    assert legal(two("9x4")) == "9x5 9x6 10x2 10x3 10x4 10x5 10x6 liar".split()
    assert legal(two("10x6")) == ["liar"]


@pytest.mark.parametrize(
    ("bid", "counts", "loser"),
    [("2x4", (5, 4), 1), ("3x4", (5, 4), 1), ("4x4", (4, 5), 0), ("3x5", (4, 5), 0)],
)
def test_whoever_is_wrong_with_ones_wild_loses_a_die_and_opens(bid, counts, loser):
    position = two(f"{bid} liar")
    assert (position.counts, position.turn) == (counts, 0)
    for count in counts:
        position = position.play(position.parse("roll:" + "2" * count))
    assert (position.turn, legal(position)[0], legal(position)[-1]) == (loser, "1x2", "9x6")


def test_a_side_without_dice_is_passed_over_and_the_next_opens():
    position = three(f"{THREE} 1x2 2x5 liar roll:6")
    assert (GAME.sides_out(position), position.turn, position.outcome) == ((1,), 2, None)
    turns = [three(f"{THREE} 1x2 2x5 liar roll:6 roll:6 {bids}").turn for bids in ("", "1x2")]
    assert turns == [2, 0]


def test_places_follow_the_order_of_going_out():
    position = three(f"{THREE} 1x2 2x5 liar roll:6 roll:6 2x6 liar")
    assert position.outcome == Outcome(2, "Green is the last with dice", (2, 3, 1))
    assert (legal(position), GAME.chances(position)) == ([], None)
    assert pickle.loads(pickle.dumps(position)) == position


@pytest.mark.parametrize("moment", ["", "roll:2", "roll:2 roll:3", THREE, f"{THREE} 1x2 1x3"])
@pytest.mark.parametrize(("side", "opener"), [(0, 1), (1, 0), (2, 0)])
def test_dropping_out_at_any_moment_has_the_round_rolled_again(moment, side, opener):
    left = f"{moment} out:{side + 1}"
    assert GAME.sides_out(three(left)) == (side,)
    rolled_for = [three(f"{left} {rolls}").turn for rolls in ("", "roll:5")]
    assert rolled_for == [other for other in range(3) if other != side]
    position = three(f"{left} roll:5 roll:6")
    assert (position.turn, legal(position)[0], legal(position)[-1]) == (opener, "1x2", "2x6")


def test_if_the_loser_drops_out_before_opening_the_next_player_opens():
    moves = "roll:22 roll:33 roll:44 1x2 3x5 liar out:2 roll:11 roll:11"
    assert after("liarsdice", moves, "-players=3 -dice=2").turn == 2


@pytest.mark.parametrize("moment", ["", "roll:6", "roll:6 roll:6", "roll:6 roll:6 1x2"])
def test_the_one_who_is_left_has_won(moment):
    position = three(f"{THREE} 1x2 2x5 liar {moment} out:3")
    assert position.outcome == Outcome(0, "Red is the last with dice", (1, 3, 2))
    assert (legal(position), GAME.chances(position)) == ([], None)


@pytest.mark.parametrize(("moves", "side"), [("out:2", 1), ("", 3), ("out:1 out:2", 2)])
def test_only_a_side_that_still_plays_can_drop_out(moves, side):
    with pytest.raises(IllegalMove):
        GAME.drop_out(three(moves), side)


SPELLINGS = {
    "3x4": "3X4|3 x 4|3\u00d74|3*4|3 4s|3 4's|3 4\u2019s|three 4s|3 fours|Three fours.|three-fours"
    "|I bid three fours|I'll raise to 3x4!|bid 3 4|\uff13\uff58\uff14",
    "1x6": "one six|1 six|one 6|a single six|I bid a six",
    "2x2": "two twos",
    "2x5": "a pair of fives|pair of 5s",
    "21x6": "twenty-one sixes|twenty one sixes|21 6s",
    "20x2": "twenty twos",
    "30x6": "thirty sixes",
    "liar": "Liar!|LIAR!!|liar, liar|call|I call|challenge|I challenge|dudo|Bluff!|you're lying"
    "|You\u2019re lying!|I call your bluff|I doubt it",
}


@pytest.mark.parametrize("move", SPELLINGS)
def test_a_move_is_read_as_people_write_it(move):
    position = after("liarsdice", "roll:11111 " * 6 + "1x2", "-players=6")
    for text in SPELLINGS[move].split("|"):
        assert str(position.parse(text)) == move, text


@pytest.mark.parametrize(
    "position", [two("2x2"), after("liarsdice"), two("out:1")], ids=["bidding", "rolling", "over"]
)
def test_chat_is_no_move_and_is_not_repeated(position):
    chat = (
        "resign|draw|undo|pass|yes|no|34|34s|3 4|1 2|3-4|a six|three four|twenty-two|call me|liar?"
        "|liar's dice|a challenge|nice bluff|1920x1080|the ones|my sixes|roll|roll:?????|out:1"
        "|\u0663x\u0664|hunter2x4"
    )
    refusals = set()
    for text in ["", *chat.split("|")]:
        with pytest.raises(UnreadableMove) as refusal:
            position.parse(text)
        refusals.add(str(refusal.value))
    (message,) = refusals
    assert "3x4 means three fours" in message


@pytest.mark.parametrize(
    ("bids", "text", "why", "advice"),
    [
        ("", "liar", "no bid to challenge yet", "Open with any bid from 1x2 to 10x6."),
        ("", "two ones", "Ones are wild", "from 1x2"),
        ("", "3 aces", "Ones are wild", "from 1x2"),
        ("", "3x7", "a face from 2 to 6", "from 1x2"),
        ("", "0x4", "at least one die", "from 1x2"),
        ("", "11x2", "only 10 dice in play", "from 1x2"),
        pytest.param("", "9" * 5000 + "x2", "only 10 dice in play", "from 1x2", id="huge"),
        ("", "roll:66666", "The server rolls the dice", "from 1x2"),
        (
            "3x4",
            "3x4",
            "does not raise the last bid of 3x4",
            "3x5, 3x6, 4x2, 4x3 or 4x4, or higher",
        ),
        ("3x4", "2x6", "does not raise", "or say liar"),
        ("10x5", "9x6", "does not raise", "You can bid 10x6, or say liar"),
        ("10x6", "11x6", "only 10 dice", "the only move is liar"),
        ("3x4 liar", "1x2", "not all been rolled", ""),
        ("3x4 liar", "liar", "not all been rolled", ""),
        ("3x4 liar", "roll:1234", "Red's roll is 5 dice", "ascending"),
        ("3x4 liar", "roll:12347", "from 1 to 6", "ascending"),
        ("3x4 liar", "roll:54321", "from 1 to 6", "ascending"),
        ("3x4 out:1", "liar", "The game is over", "Blue is the last with dice"),
    ],
)
def test_a_refusal_says_why_and_what_can_be_played(bids, text, why, advice):
    with pytest.raises(IllegalMove, match=f"{why}.*{advice}"):
        two(bids).parse(text)
