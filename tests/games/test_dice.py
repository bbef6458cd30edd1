import hashlib
from collections import Counter

import pytest

from tests.rolling import SEED
from turnpost import games
from turnpost.games import dice


def chances_after(name, moves="", options=""):
    game = games.find(name)
    return dice.in_order(game.chances(game.replay(options.split(), moves.split())))


def test_a_roll_follows_the_documented_formula():
    rolls = [f"roll:{high}{low}" for high in range(1, 7) for low in range(1, high + 1)]
    each_of_36 = [roll for roll in rolls for _ in {roll[5:], roll[:4:-1]}]
    chances = chances_after("backgammon", "roll:31 8/5,6/5")

    for number in range(1, 200):
        digest = int.from_bytes(hashlib.sha256(f"{SEED}:{number}".encode()).digest())
        assert dice.roll(SEED, number, chances) == each_of_36[digest * 36 >> 256]


def test_the_order_in_which_a_game_lists_its_rolls_does_not_count():
    listed = [("roll:2", 0.25), ("roll:1", 0.75)]
    assert dice.in_order(listed) == dice.in_order(listed[::-1])


def chi_squared(counts, chances):
    scale = counts.total() / sum(weight for _, weight in chances)
    return sum((counts[text] - w * scale) ** 2 / (w * scale) for text, w in chances)


# The limits are the 99.9th percentiles for 14, 20 and 20 degrees of freedom.
@pytest.mark.parametrize(
    ("game", "moves", "options", "kinds", "limit"),
    [
        ("backgammon", "", "", 15, 36.12),
        ("backgammon", "roll:31 8/5,6/5", "", 21, 45.31),
        ("liarsdice", "", "-dice=2", 21, 45.31),
    ],
)
@pytest.mark.slow
def test_the_dice_pass_a_chi_squared_test(game, moves, options, kinds, limit):
    chances = chances_after(game, moves, options)
    fair = [(text, len(set(text[5:]))) for text, _ in chances]

    counts = Counter(dice.roll(SEED, number, chances) for number in range(1, 7201))

    assert len(chances) == kinds
    assert chi_squared(counts, fair) < limit
    assert chi_squared(counts + Counter({chances[0][0]: 200}), fair) > limit


def test_a_roll_tells_nothing_of_the_next():
    die = dice.in_order((face, 1) for face in "123456")
    rolls = [dice.roll(SEED, number, die) for number in range(1, 7201)]
    pairs = Counter(map(str.__add__, rolls[::2], rolls[1::2]))
    assert chi_squared(pairs, [(a + b, 1) for a in "123456" for b in "123456"]) < 66.62
