"""Backgammon from any position."""

import random

from tests.games.playing import after, then
from turnpost import games
from turnpost.games.backgammon.checkers import BAR, CHECKERS, Layout
from turnpost.games.backgammon.match import Match
from turnpost.games.backgammon.position import BackgammonPosition, Phase
from turnpost.games.playouts import any_move

GAME = games.find("backgammon")
SINGLE = Match(1)
OPENED = "roll:31 8/5,6/5"


def set_up(mine, theirs, roll="", match=SINGLE):
    """White is to move. Each side is {point: count} by its own numbers; the rest are off."""
    layout = Layout(
        *(
            (CHECKERS - sum(side.values()), *(side.get(point, 0) for point in range(1, BAR + 1)))
            for side in (mine, theirs)
        )
    )
    position = BackgammonPosition(match, layout, phase=Phase.ROLL)
    return then(position, f"roll:{roll}") if roll else position


def random_positions(seed, options=""):
    """Every position of a random game, the last too."""
    chance, position = random.Random(seed), after("backgammon", "", options)
    yield position
    while not position.outcome:
        position = position.play(any_move(GAME, position, chance))
        yield position
