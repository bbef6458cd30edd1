"""Who of a pair moves first, where no schedule says."""

from turnpost.server.club.competition.formats.interface import Pair, SoFar
from turnpost.server.store import Entrant


def claim_to_first(so_far: SoFar, entrant: Entrant) -> int:
    """Above zero they are due to move first, and below it second.

    As in FIDE's Swiss rules, 1 is a wish to alternate, and 2 a wish to even the count. 3 or more is
    a need: they would otherwise have one side three times running, or lead with it by three.
    """
    played = (meeting for meeting in so_far.of[entrant] if meeting.second)
    owed = [-1 if meeting.first is entrant else 1 for meeting in played]
    balance = sum(owed)
    if abs(balance) > 1:
        return 2 * balance
    if len(owed) > 1 and owed[-1] == owed[-2]:
        return 3 * owed[-1]
    return 2 * balance or sum(owed[-1:])


def with_sides(so_far: SoFar, higher: Entrant, lower: Entrant) -> Pair:
    """The stronger claim wins. Between equal ones, the higher of the two has their wish."""
    claim, other = claim_to_first(so_far, higher), claim_to_first(so_far, lower)
    if claim != other:
        is_first = claim > other
    elif claim:
        is_first = claim > 0
    else:  # With no games behind them, the odd seeds move first.
        is_first = so_far.seed[higher] % 2 == 1
    return (higher, lower) if is_first else (lower, higher)
