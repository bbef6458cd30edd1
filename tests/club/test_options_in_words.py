"""Options as pages and mail say them."""

import pytest

from turnpost import games
from turnpost.games.options import Halves, Number
from turnpost.server.outgoing.option_words import in_words

USUAL = "21 days a move, 14 days for the first"


@pytest.mark.parametrize(
    ("game", "words", "said"),
    [
        ("backgammon", "-points=5 -force", f"Match to 5 points, {USUAL}"),
        ("backgammon", "-rolloff -forfeittime=1", "Who starts: the higher die, 1 day a move"),
        ("go", "-small -komi=0 -unrated", f"9x9 board, a komi of 0, {USUAL}, unrated"),
        ("chess", "-960", f"Chess960 by lot, {USUAL}"),
        ("chess", "-960=0 -nagtime=0", f"Chess960 number 0, no reminders, {USUAL}"),
        ("hex", "-noswap", f"{USUAL}, no swap"),
        ("liarsdice", "-players=3 -dice=1", f"3 players, 1 die each, {USUAL}"),
        (
            "blobs",
            "-control=10/50 -increment=1",
            "No limit for a move, 14 days for the first, 50 days for every 10 moves,"
            " 1 day more after each move",
        ),
        ("removed", "-size=3", "-size=3"),
        ("blobs", "-removed", "-removed"),
    ],
)
def test_options_are_said_in_words(game, words, said):
    assert in_words(words.split(), game) == said


def test_every_option_of_every_game_has_words():
    for game in games.installed():
        for option in game.options:
            if isinstance(option, Number | Halves):
                value = option.low if option.default == option.high else option.high
                word = option.write(value)
            else:
                word = f"-{option.spellings[-1]}"
            said = in_words([word], game.name)
            assert said.endswith(f", {USUAL}"), word
            assert not set(said) & set("-=_{}"), word
