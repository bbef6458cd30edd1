"""A move's safety: the chance that someone else, and not the mover, loses this round's die.

It works out each rival's likely hands from their bids in this round, by the model in `habits.py`.
For a bid, it then looks at the next player's challenge or raise, and at its own best answer to a
raise. With more than two players, it still models only the next player's answer.
"""

import numpy as np

from turnpost.games.liarsdice.habits import Chances, Habits, at_least, habits, mean, sum_of
from turnpost.games.liarsdice.notation import LIAR, Move
from turnpost.games.liarsdice.rules import FACES, all_bids, matches
from turnpost.games.liarsdice.view import LiarsDiceView

#: The safety of a second bid of ours that is raised again. We look no further.
_UNDECIDED = 0.5
#: The chance that a further player passes the bidding on, and does not challenge.
_PASSING_ON = 0.6


def safeties(view: LiarsDiceView, me: int, *, reads_bids: bool) -> dict[Move, float]:
    """For each legal move of `me`, the view's reader and mover, in the order of `moves()`."""
    order = [*range(me + 1, len(view.seats)), *range(me)]
    rivals = [side for side in order if view.seats[side].count]
    models = [habits(view.seats[side].count, view.in_play) for side in rivals]
    beliefs = [
        _belief(view, side, model) if reads_bids else model.prior
        for side, model in zip(rivals, models, strict=True)
    ]
    holds = _holds(view, me, models, beliefs)
    coming_back = _PASSING_ON ** (len(rivals) - 1)
    of_bids = _safety_of_bids(models[0], beliefs[0], holds, coming_back)

    lowest = len(of_bids) - len(view.raises)
    found: dict[Move, float] = dict(zip(view.raises, of_bids[lowest:].tolist(), strict=True))
    if view.claims:
        found[LIAR] = float(mean(beliefs[0], 1 - holds)[lowest - 1])
    return found


def _belief(view: LiarsDiceView, side: int, model: Habits) -> Chances:
    """The chance of each hand for that side, by Bayes' rule from its bids in this round."""
    belief, bids = model.prior, all_bids(view.in_play)
    standing = None
    for claim in view.claims:
        made = bids.index(claim.bid)
        if claim.side == side:
            share = 1 / model.appeal.sum(axis=1) if standing is None else model.raising[:, standing]
            belief = belief * share * model.appeal[:, made]
            belief /= belief.sum()
        standing = made
    return belief


def _holds(view: LiarsDiceView, me: int, models: list[Habits], beliefs: list[Chances]) -> Chances:
    """The chance that each bid holds, for each hand of the next player."""
    mine = view.seats[me].dice
    needed = [bid.number - matches(mine, bid.face) for bid in all_bids(view.in_play)]
    missing = np.array(needed) - models[0].support
    holds = np.empty(missing.shape)
    for column in range(len(FACES)):
        spreads = [
            np.bincount(model.support[:, column], belief).astype(float)
            for model, belief in zip(models[1:], beliefs[1:], strict=True)
        ]
        of_this_face = np.s_[:, column :: len(FACES)]
        holds[of_this_face] = at_least(sum_of(spreads), missing[of_this_face])
    return holds


def _safety_of_bids(model: Habits, belief: Chances, holds: Chances, coming_back: float) -> Chances:
    """The next player challenges our bid or raises it. To a raise, we give our safest answer."""
    raising = belief[:, None] * model.raising

    def after_raises(safety: Chances) -> Chances:
        """By our bid and their raise: the chance of that raise, times our safety after it."""
        return np.triu(mean(raising, model.appeal * safety), 1)

    best_answer = after_raises(1 - holds)
    second_bid = model.challenges * holds + (1 - model.challenges) * _UNDECIDED
    for step in range(1, len(FACES) + 1):  # The lowest raise on each face.
        shifted = np.zeros_like(second_bid)
        shifted[:, :-step] = second_bid[:, step:]
        best_answer = np.maximum(best_answer, after_raises(shifted))

    raised = mean(belief, 1 - model.challenges)
    if_raised = coming_back * best_answer.sum(axis=1) + (1 - coming_back) * raised
    safety: Chances = mean(belief, model.challenges * holds) + if_raised
    return safety
