"""The rules of the games, and the interface that a new game implements.

The names below are public; docs/game-interface.md describes them.
"""

from turnpost.games.errors import BadOption, GameError, IllegalMove, UnknownGame, UnreadableMove
from turnpost.games.interface import Game, Outcome, Position, ShownMove
from turnpost.games.notation import either, fold, read_number, tidy
from turnpost.games.options import Halves, Lot, Number, OneOf, Options, Switch
from turnpost.games.registry import find, installed
from turnpost.games.search import require_unfinished
from turnpost.games.verdicts import Level, Verdict

__all__ = [
    "BadOption",
    "Game",
    "GameError",
    "Halves",
    "IllegalMove",
    "Level",
    "Lot",
    "Number",
    "OneOf",
    "Options",
    "Outcome",
    "Position",
    "ShownMove",
    "Switch",
    "UnknownGame",
    "UnreadableMove",
    "Verdict",
    "either",
    "find",
    "fold",
    "installed",
    "read_number",
    "require_unfinished",
    "tidy",
]
