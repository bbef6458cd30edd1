"""A position of Liar's Dice, with everyone's dice."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from turnpost.games.errors import IllegalMove, UnreadableMove
from turnpost.games.interface import Outcome
from turnpost.games.liarsdice.notation import LIAR, Bid, Move, Roll, read_move
from turnpost.games.liarsdice.rules import FACES, SIDES, WILD, Hand, Showdown, all_bids, rolls
from turnpost.games.notation import either
from turnpost.games.search import require_unfinished


class Claim(NamedTuple):
    side: int
    bid: Bid


@dataclass(frozen=True)
class LiarsDicePosition:
    #: By side, how many dice it has.
    counts: tuple[int, ...]
    #: By side, this round's dice; empty until they are rolled.
    hands: tuple[Hand, ...]
    round: int = 1
    opener: int = 0
    #: This round's bids.
    claims: tuple[Claim, ...] = ()
    #: The sides without dice, in the order of going out.
    out: tuple[int, ...] = ()
    #: The latest showdown, and the sides that have dropped out since.
    showdown: Showdown | None = None
    dropped: tuple[int, ...] = ()

    @classmethod
    def start(cls, players: int, dice: int) -> Self:
        return cls(counts=(dice,) * players, hands=((),) * players)

    @property
    def turn(self) -> int:
        if unrolled := self._unrolled():
            return unrolled[0]
        return self._next_with_dice(self.claims[-1].side + 1 if self.claims else self.opener)

    @property
    def outcome(self) -> Outcome | None:
        if len(self.out) < len(self.counts) - 1:
            return None
        winner = self._next_with_dice(0)
        order = [winner, *reversed(self.out)]
        places = tuple(order.index(side) + 1 for side in range(len(order)))
        return Outcome(winner, f"{SIDES[winner]} is the last with dice", places)

    @property
    def is_rolling(self) -> bool:
        return bool(self._unrolled()) and not self.outcome

    def raises(self) -> tuple[Bid, ...]:
        """The legal bids, from the lowest."""
        if self._unrolled() or self.outcome:
            return ()
        bids = all_bids(sum(self.counts))
        return bids[bids.index(self.claims[-1].bid) + 1 :] if self.claims else bids

    def moves(self) -> tuple[Move, ...]:
        return (*self.raises(), LIAR) if self.claims and not self.outcome else self.raises()

    def parse(self, text: str) -> Move:
        move = read_move(text)
        if move is None:
            lesson = "A bid is a number of dice and a face: 3x4 means three fours."
            raise UnreadableMove(f"{lesson} {self._choices()}".strip())
        require_unfinished(self)
        if fault := self._fault_while_rolling(move) if self.is_rolling else self._fault(move):
            raise IllegalMove(f"{fault} {self._choices()}".strip())
        return move

    def play(self, move: Move) -> Self:
        if isinstance(move, Roll):
            side = self.turn
            return replace(self, hands=(*self.hands[:side], move.dice, *self.hands[side + 1 :]))
        if isinstance(move, Bid):
            return replace(self, claims=(*self.claims, Claim(self.turn, move)))
        bidder, bid = self.claims[-1]
        showdown = Showdown(bid, bidder, self.turn, self.hands)
        loser = showdown.loser
        after = self._with_dice(loser, self.counts[loser] - 1)._unrolled_again()
        return replace(after, round=self.round + 1, opener=loser, showdown=showdown, dropped=())

    def without(self, side: int) -> Self:
        """The position once that side has dropped out."""
        require_unfinished(self)
        if side not in range(len(self.counts)) or side in self.out:
            raise IllegalMove("Only a player who has dice can drop out.")
        after = replace(self._with_dice(side, 0), dropped=(*self.dropped, side))
        # If that ends the game, the round stays as it was, for the final board to show.
        return after if after.outcome else after._unrolled_again()

    def _with_dice(self, side: int, count: int) -> Self:
        counts = (*self.counts[:side], count, *self.counts[side + 1 :])
        return replace(self, counts=counts, out=self.out if count else (*self.out, side))

    def _unrolled_again(self) -> Self:
        return replace(self, hands=((),) * len(self.counts), claims=())

    def _unrolled(self) -> list[int]:
        return [side for side, count in enumerate(self.counts) if count and not self.hands[side]]

    def _next_with_dice(self, first: int) -> int:
        seats = len(self.counts)
        return next(at % seats for at in range(first, first + seats) if self.counts[at % seats])

    def _fault_while_rolling(self, move: Move) -> str | None:
        if not isinstance(move, Roll):
            return "The dice for this round have not all been rolled yet."
        count = self.counts[self.turn]
        if all(move != roll for roll, _ in rolls(count)):
            return f"{SIDES[self.turn]}'s roll is {_dice(count)}, from 1 to 6 in ascending order."
        return None

    def _fault(self, move: Move) -> str | None:
        """Why a player may not make this move. It rests on nobody's dice."""
        if isinstance(move, Roll):
            return "The server rolls the dice."
        if not isinstance(move, Bid):
            return None if self.claims else "There is no bid to challenge yet."
        if move.face == WILD:
            return "Ones are wild: they count as every face, and are not bid."
        if move.face not in FACES:
            return "A bid is the number of dice first, and then a face from 2 to 6."
        if move.number < 1:
            return "A bid is for at least one die."
        if move.number > sum(self.counts):
            return f"There are only {sum(self.counts)} dice in play."
        if self.claims and move <= (last := self.claims[-1]).bid:
            return (
                f"{move} does not raise the last bid of {last.bid}."
                " A raise has more dice, or as many of a higher face."
            )
        return None

    def _choices(self) -> str:
        if not self.moves():
            return ""
        if not self.claims:
            return f"Open with any bid from {self.raises()[0]} to {self.raises()[-1]}."
        if lowest := self.raises()[: len(FACES)]:
            higher = ", or higher" if self.raises()[len(FACES) :] else ""
            return f"You can bid {either(lowest)}{higher}, or say liar to challenge."
        return "No bid is higher, so the only move is liar."


def _dice(count: int) -> str:
    return "1 die" if count == 1 else f"{count} dice"
