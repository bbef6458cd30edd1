"""Two tiny plugins with dice, for two to four. They know nothing of players who drop out."""

from dataclasses import dataclass, replace
from pathlib import Path

from turnpost import games
from turnpost.games import IllegalMove, Outcome, UnreadableMove

ROLLS = [f"roll:{face}" for face in range(1, 7)]
GAINS = {"low": 0, "accept": 10, "high": 20}


@dataclass(frozen=True)
class Table:
    """Each rolls a die, and then has three turns to add to it."""

    players: int
    dice: tuple = ()
    gains: tuple = ()

    @property
    def is_rolling(self):
        return len(self.dice) < self.players

    @property
    def turn(self):
        return -1 if self.is_rolling else len(self.gains) % self.players

    @property
    def outcome(self):
        if len(self.gains) < 3 * self.players:
            return None
        sums = [die + sum(self.gains[side :: self.players]) for side, die in enumerate(self.dice)]
        places = tuple(1 + sum(other > own for other in sums) for own in sums)
        return Outcome(places.index(1) if places.count(1) == 1 else None, "all is said", places)

    def moves(self):
        return [] if self.outcome or self.is_rolling else list(GAINS)

    def parse(self, text):
        if text not in (*ROLLS, *GAINS):
            raise UnreadableMove("Say low, accept or high.")
        if text not in (ROLLS if self.is_rolling else self.moves()):
            raise IllegalMove(f"Not now, with your {self.dice[self.turn :][:1]}.")
        return text

    def play(self, move):
        if self.is_rolling:
            return replace(self, dice=(*self.dice, int(move[-1])))
        return replace(self, gains=(*self.gains, GAINS[move]))


class OpenPot(games.Game):
    name, title, summary = "pot", "Pot", "Add to your die."
    sides = ("North", "East", "South", "West")
    templates = Path(__file__).with_name("plugin_templates")
    options = (games.Number("players", default=3, low=2, high=4),)

    def start(self, options):
        return Table(options.number("players"))

    def view(self, position):
        return {"steps": f"{list(position.dice)} {list(position.gains)}"}

    def chances(self, position):
        return [(roll, 1 / 6) for roll in ROLLS] if position.is_rolling else None


class Pot(OpenPot):
    def view_for(self, position, side):
        dice = tuple(die if owner == side else 0 for owner, die in enumerate(position.dice))
        return self.view(replace(position, dice=dice))

    def move_for(self, position, move, side):
        return "roll:?" if position.is_rolling and side != len(position.dice) else move
