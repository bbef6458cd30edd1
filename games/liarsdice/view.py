"""What one reader sees of a Liar's Dice table. The templates and the computer get nothing else."""

from dataclasses import dataclass

from turnpost.games.liarsdice.notation import Bid
from turnpost.games.liarsdice.position import Claim, LiarsDicePosition
from turnpost.games.liarsdice.rules import SIDES, Hand, Showdown


@dataclass(frozen=True)
class Seat:
    name: str
    count: int
    #: Empty while they are hidden from the reader, or not rolled.
    dice: Hand
    #: From 1, once the side is out or has won.
    place: int | None


@dataclass(frozen=True)
class LiarsDiceView:
    """A side is an index of `seats`."""

    seats: tuple[Seat, ...]
    #: None for the public, and for one who sees every die.
    reader: int | None
    round: int
    in_play: int
    claims: tuple[Claim, ...]
    #: The latest showdown, and the sides that have dropped out since.
    showdown: Showdown | None
    dropped: tuple[int, ...]
    #: True from a challenge or a dropping out until the next roll.
    is_between_rounds: bool
    #: None while the dice are rolled, and at the end.
    mover: int | None
    #: The mover's legal bids, from the lowest.
    raises: tuple[Bid, ...]
    winner: int | None


def view_of(
    position: LiarsDicePosition, reader: int | None, *, reveals_all: bool = False
) -> LiarsDiceView:
    outcome, players = position.outcome, len(position.counts)
    places = {side: players - earlier for earlier, side in enumerate(position.out)}
    if outcome:
        places = dict(enumerate(outcome.places))
    seats = (
        Seat(SIDES[side], count, hand if reveals_all or side == reader else (), places.get(side))
        for side, (count, hand) in enumerate(zip(position.counts, position.hands, strict=True))
    )
    return LiarsDiceView(
        seats=tuple(seats),
        reader=reader if reader in range(players) else None,
        round=position.round,
        in_play=sum(position.counts),
        claims=position.claims,
        showdown=position.showdown,
        dropped=position.dropped,
        is_between_rounds=not any(position.hands),
        mover=None if outcome or position.is_rolling else position.turn,
        raises=position.raises(),
        winner=outcome.winner if outcome else None,
    )
