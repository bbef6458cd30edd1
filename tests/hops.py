"""A tiny plugin with a short name, moves that are everyday words, runs, and a swap."""

from dataclasses import dataclass
from pathlib import Path

from turnpost import games
from turnpost.games import IllegalMove, Number, OneOf, UnreadableMove, Verdict

MOVES = dict(zip("123456abcdef", "123456" * 2, strict=True)) | {"pass": "pass"}


@dataclass(frozen=True)
class Track:
    """An even hop earns another. No one may hop 6 straight after a 6."""

    steps: tuple = ()
    turn: int = 0
    outcome = None

    def moves(self):
        return [move for move in (*"123456", "pass") if (*self.steps[-1:], move) != ("6", "6")]

    def parse(self, text):
        if (move := MOVES.get(text.lower())) is None:
            raise UnreadableMove("A hop is 1 to 6.")
        if move not in self.moves():
            raise IllegalMove("A 6 cannot follow a 6.")
        return move

    def play(self, move):
        return Track((*self.steps, move), self.turn if move in "246" else 1 - self.turn)


class Hops(games.Game):
    name, title, summary, sides = "hop", "Hop Till You Drop", "Hop on.", ("Hare", "Hound")
    templates = Path(__file__).with_name("plugin_templates")
    moves_again = swaps_by_default = True

    def start(self, options):
        return Track()

    def analyse(self, position, seconds=1.0):
        """Its computer thinks an opening 5 strong, a 3 even, and a 1 weak."""
        if not position.steps:
            estimates = {"5": 0.8, "3": 0.1, "1": -0.8}
        elif position.steps[-1] in "24":
            estimates = {"1": 0.5}
        else:
            estimates = {"2": 0.5}
        return [Verdict(move, None, 0, estimate) for move, estimate in estimates.items()]

    def choose(self, position, seconds=1.0, level=None):
        return self.analyse(position)[0].move


class TunedHops(Hops):
    """Its options have names that the server has taken up since."""

    options = (Number("increment", 2, 1, 6), OneOf("control", ("loose", "tight")))
