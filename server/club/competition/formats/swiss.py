"""A set number of rounds, in which players with like scores meet. Buchholz breaks ties."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import chain, combinations

import rustworkx

from turnpost.server.club.competition.formats.interface import (
    Format,
    Pair,
    SoFar,
    Standing,
    ranked,
)
from turnpost.server.club.competition.formats.sides import claim_to_first, with_sides
from turnpost.server.store import Entrant

#: Two places in the standings, the higher first. The place after the last is the bye's.
Places = tuple[int, int]

# What a pair costs for each kind of flaw. Each far outweighs those below it.
_SIDE_NEEDED = 10**16  # A player has one side three times running, or leads with it by three.
_SCORE_GAP = 10**10
_SIDE_WISHED = 10**8  # A player's sides do not alternate.
_PLACE_SKIPPED = 10**4


@dataclass(frozen=True)
class Swiss(Format):
    rounds_asked: int

    name = "swiss"
    title = "Swiss tournament"

    @property
    def summary(self) -> str:
        return (
            f"It has {self.rounds_asked} rounds, or fewer in a small field."
            " Players with like scores meet, never twice."
        )

    def rounds(self, entrants: int) -> int:
        """No pair meets twice, so a few players cannot fill many rounds."""
        return min(self.rounds_asked, entrants - 1 + entrants % 2)

    def next_round(self, so_far: SoFar) -> list[Pair]:
        points = _points(so_far)
        staying = (entrant for entrant in so_far.entrants if not entrant.withdrawal)
        order = sorted(staying, key=lambda entrant: -points[entrant])
        if len(order) < 2:
            return []
        places = [*order, None] if len(order) % 2 else order
        costs = _costs(so_far, order, points)
        is_last = so_far.round + 1 == self.rounds(len(so_far.entrants))
        chosen = (_cheapest if is_last else _cheapest_with_a_sequel)(costs, len(places))
        return [
            with_sides(so_far, order[high], other)
            if (other := places[low])
            else (order[high], None)
            for high, low in chosen
        ]

    def table(self, so_far: SoFar) -> list[Standing]:
        """A bye counts once its round is over, so that it does not put its player ahead early."""
        if not all(meeting.is_over for meeting in so_far.meetings):
            waiting = [
                meeting
                if meeting.second or meeting.round < so_far.round
                else replace(meeting, is_over=False, points={})
                for meeting in so_far.meetings
            ]
            so_far = replace(so_far, meetings=waiting)
        points, lines = _points(so_far), []
        for entrant, meetings in so_far.of.items():
            opponents = (meeting.opponent_of(entrant) for meeting in meetings if meeting.points)
            buchholz = sum(points[opponent] for opponent in opponents if opponent)
            lines.append(Standing(entrant, points[entrant], buchholz, meetings))
        return ranked(lines)


def _points(so_far: SoFar) -> dict[Entrant, float]:
    return {who: sum(each.points.get(who, 0) for each in own) for who, own in so_far.of.items()}


def _costs(
    so_far: SoFar, order: list[Entrant], points: Mapping[Entrant, float]
) -> dict[Places, int]:
    """What each pair that is allowed would cost: those who have not met, and one bye each."""
    halves = [int(2 * points[entrant]) for entrant in order]
    claims = [claim_to_first(so_far, entrant) for entrant in order]
    met = [{meeting.opponent_of(entrant) for meeting in so_far.of[entrant]} for entrant in order]
    group, costs = Counter(halves), {}
    for high, low in combinations(range(len(order)), 2):
        if order[low] in met[high]:
            continue
        if gap := halves[high] - halves[low]:  # The last of one score meets the first of the next.
            cost = _SCORE_GAP * gap**2 + _PLACE_SKIPPED * (low - high)
        else:
            # The top half meets the bottom half. Too near may be two of one half, so it is worse.
            cost = (2 * (low - high - group[halves[high]] // 2) - 1) ** 2
        if claims[high] * claims[low] > 0:  # One of the two will not have their side.
            cost += _SIDE_NEEDED if min(abs(claims[high]), abs(claims[low])) > 2 else _SIDE_WISHED
        costs[high, low] = cost
    bye = len(order)
    for place in range(bye) if bye % 2 else ():
        if None not in met[place]:
            # The bye goes as low as it can. It is a free point, so a score counts for more here.
            above_last = halves[place] - halves[-1]
            costs[place, bye] = _SCORE_GAP * (2 * above_last) ** 2 + _PLACE_SKIPPED * (bye - place)
    return costs


def _cheapest(costs: Mapping[Places, int], size: int) -> list[Places]:
    """The cheapest way to pair every place, from the top. It is empty if there is none."""
    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    graph.add_nodes_from(range(size))
    dearest = max(costs.values(), default=0)
    graph.add_edges_from([(*pair, dearest + 1 - cost) for pair, cost in costs.items()])
    pairs = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return sorted((min(pair), max(pair)) for pair in pairs) if 2 * len(pairs) == size else []


def _cheapest_with_a_sequel(costs: Mapping[Places, int], size: int) -> list[Places]:
    """Among few players, the cheapest round may leave no way to pair the next. Another may."""

    def without(pairs: list[Places]) -> dict[Places, int]:
        return {pair: cost for pair, cost in costs.items() if pair not in pairs}

    best = _cheapest(costs, size)
    others = (_cheapest(without([pair]), size) for pair in reversed(best))
    rounds = filter(None, chain([best], others))
    return next((pairs for pairs in rounds if _cheapest(without(pairs), size)), best)
