"""The facts of the game that need no position: sides, rolls, bids and how a bid is counted."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import combinations_with_replacement
from math import factorial, prod

from turnpost.games.liarsdice.notation import Bid, Roll

#: No two start with the same letter, which is what a badge shows.
SIDES = ("Red", "Blue", "Green", "Yellow", "Purple", "White")
MOST_DICE = 5
WILD = 1
#: The faces that can be bid.
FACES = range(2, 7)

Hand = tuple[int, ...]


@cache
def rolls(dice: int) -> tuple[tuple[Roll, int], ...]:
    """Each roll of so many dice, with the number of ways in which it can fall."""
    return tuple(
        (Roll(hand), factorial(dice) // prod(factorial(hand.count(face)) for face in set(hand)))
        for hand in combinations_with_replacement((WILD, *FACES), dice)
    )


@cache
def all_bids(dice: int) -> tuple[Bid, ...]:
    """With so many dice in play, from the lowest."""
    return tuple(Bid(number, face) for number in range(1, dice + 1) for face in FACES)


def matches(dice: Iterable[int], face: int) -> int:
    """How many of these dice count towards a bid on that face."""
    return sum(die in (face, WILD) for die in dice)


@dataclass(frozen=True)
class Showdown:
    """A challenged bid, and the dice that were then shown to all."""

    bid: Bid
    bidder: int
    challenger: int
    #: By side; empty for one that was out.
    hands: tuple[Hand, ...]

    @property
    def found(self) -> Bid:
        """What the dice showed of the bid's face."""
        return Bid(sum(matches(hand, self.bid.face) for hand in self.hands), self.bid.face)

    @property
    def held(self) -> bool:
        return self.found >= self.bid

    @property
    def loser(self) -> int:
        return self.challenger if self.held else self.bidder

    @property
    def was_last_die(self) -> bool:
        return len(self.hands[self.loser]) == 1
