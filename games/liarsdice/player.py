"""The computer's verdicts and choices. It is given the mover's view, and so cannot peek.

It chooses at random among the safest moves (`safety.py`), and the safer a move is, the more often
it is chosen. Its bluffs come from that choice. No level misses a challenge that its own dice prove
right, or makes one that they prove wrong while it can still bid. It does a fixed amount of work,
however much time it is given.

It does not play an equilibrium, so a player who knows its strategy can exploit it. It learns
nothing about a player from earlier rounds or games.
"""

import random
from math import comb, exp
from statistics import fmean
from typing import NamedTuple

from turnpost.games.liarsdice.notation import LIAR, Move
from turnpost.games.liarsdice.rules import matches
from turnpost.games.liarsdice.view import LiarsDiceView
from turnpost.games.verdicts import Level, Verdict, best_first


class _Style(NamedTuple):
    reads_bids: bool
    #: A move that is this much less safe than another is made e times less often.
    looseness: float


_STYLES = {
    Level.STRONG: _Style(reads_bids=True, looseness=0.05),
    Level.MEDIUM: _Style(reads_bids=False, looseness=0.05),
    Level.EASY: _Style(reads_bids=False, looseness=0.2),
}
#: Only so many of the safest moves are considered, or the many absurd bids would add up.
_SHORTLIST = 8
#: Only a proof is worth a whole point.
_SUREST_GUESS = 0.99


def choose(view: LiarsDiceView, level: Level) -> Move:
    mix = strategy(view, level)
    return random.choices(list(mix), list(mix.values()))[0]


def strategy(view: LiarsDiceView, level: Level) -> dict[Move, float]:
    """How often each move is made. Always to make the safest would give the dice away."""
    assert view.mover is not None
    challenge_wins = _sure_challenge(view, view.mover)
    if challenge_wins or not view.raises:
        return {LIAR: 1.0}
    style = _STYLES[level]
    safety = _safeties(view, view.mover, reads_bids=style.reads_bids)
    if challenge_wins is False:
        del safety[LIAR]
    shortlist = sorted(safety, key=safety.__getitem__, reverse=True)[:_SHORTLIST]
    weights = {move: exp(safety[move] / style.looseness) for move in shortlist}
    return {move: weight / sum(weights.values()) for move, weight in weights.items()}


def verdicts(view: LiarsDiceView) -> list[Verdict]:
    """An estimate is the place to expect, from -1 for the last to 1 for the first.

    So a die counts for more as the dice run out. The only proof is of a challenge that ends the
    game, and that the mover's own dice settle.
    """
    me = view.mover
    assert me is not None
    counts = [seat.count for seat in view.seats]
    rivals = [side for side, count in enumerate(counts) if count and side != me]
    if_lost = _standing(counts, me, loser=me)
    if_safe = fmean(_standing(counts, me, loser=rival) for rival in rivals)

    def verdict(move: Move, safety: float) -> Verdict:
        if move is LIAR and len(rivals) == 1 and (wins := _sure_challenge(view, me)) is not None:
            winner, loser = (me, rivals[0]) if wins else (rivals[0], me)
            if counts[loser] == 1:
                return Verdict.final(str(move), winner, me)
        estimate = safety * if_safe + (1 - safety) * if_lost
        return Verdict(str(move), None, 0, _SUREST_GUESS * estimate)

    return best_first(verdict(*pair) for pair in _safeties(view, me, reads_bids=True).items())


def _safeties(view: LiarsDiceView, me: int, *, reads_bids: bool) -> dict[Move, float]:
    # It is imported here, so that only a process that plays this game pays for NumPy.
    from turnpost.games.liarsdice.safety import safeties

    return safeties(view, me, reads_bids=reads_bids)


def _sure_challenge(view: LiarsDiceView, me: int) -> bool | None:
    """Whether a challenge wins, if the mover's own dice settle that."""
    if not view.claims:
        return None
    bid, seat = view.claims[-1].bid, view.seats[me]
    missing = bid.number - matches(seat.dice, bid.face)
    if missing > view.in_play - seat.count:
        return True
    return False if missing <= 0 else None


def _standing(counts: list[int], me: int, loser: int) -> float:
    """The place to expect once `loser` has lost a die, if all later rounds are toss-ups."""
    left = [count - (side == loser) for side, count in enumerate(counts)]
    others = (count for side, count in enumerate(left) if side != me)
    return 2 * fmean(_outlasts(left[me], theirs) for theirs in others) - 1


def _outlasts(mine: int, theirs: int) -> float:
    if not theirs:
        return 1.0
    # So many lost dice put exactly one of the two out.
    losses = mine + theirs - 1
    return sum(comb(losses, my_share) for my_share in range(mine)) / (1 << losses)
