"""The loser is out. A draw is replayed once, and then the higher seed goes on."""

from dataclasses import dataclass

from turnpost.server.club.competition.formats.interface import (
    Format,
    Meeting,
    Pair,
    SoFar,
    Standing,
    ranked,
)
from turnpost.server.club.competition.formats.sides import with_sides
from turnpost.server.store import Entrant, Status


@dataclass(frozen=True)
class Match:
    """One box of the bracket."""

    #: None is a bye in the first round, and later someone who is not yet known.
    entrants: tuple[Entrant | None, Entrant | None]
    meetings: list[Meeting]
    winner: Entrant | None

    @property
    def remark(self) -> str:
        """What is unusual about it, if anything."""
        last = self.meetings[-1] if self.meetings else None
        if last and last.second and not last.board:
            return "by a withdrawal"
        if last and last.board and last.board.status is Status.CANCELLED and last.points:
            return "by default"
        if last and self.winner and last.points.get(self.winner) != 1:
            return "as the higher seed"
        return "in a replay" if len(self.meetings) > 1 else ""


class Knockout(Format):
    name = title = "knockout"

    @property
    def summary(self) -> str:
        return "A draw is replayed once with the sides changed, and then the higher seed goes on."

    def rounds(self, entrants: int) -> int:
        return (entrants - 1).bit_length()

    def next_round(self, so_far: SoFar) -> list[Pair]:
        pairs: list[Pair] = []
        for match in self.bracket(so_far)[so_far.round]:
            higher, *lower = sorted(filter(None, match.entrants), key=so_far.seed.__getitem__)
            pairs.append(with_sides(so_far, higher, lower[0]) if lower else (higher, None))
        return pairs

    def replays(self, so_far: SoFar) -> list[Pair]:
        matches = (match for matches in self.bracket(so_far) for match in matches)
        latest = (match.meetings[-1] for match in matches if match.meetings and not match.winner)
        return [(tied.second, tied.first) for tied in latest if tied.is_over and tied.second]

    def table(self, so_far: SoFar) -> list[Standing]:
        """The points are the rounds that an entrant has come through."""
        winners = [match.winner for matches in self.bracket(so_far) for match in matches]
        return ranked(Standing(entrant, winners.count(entrant)) for entrant in so_far.entrants)

    def bracket(self, so_far: SoFar) -> list[list[Match]]:
        """Every round's matches, from the top. Each two lead to one of the next round."""
        rounds, by_seed = self.rounds(len(so_far.entrants)), dict(enumerate(so_far.entrants))
        places = [by_seed.get(seed) for seed in _seeds_in_order(rounds)]
        bracket = []
        for number in range(1, rounds + 1):
            neighbours = zip(places[::2], places[1::2], strict=True)
            bracket.append([_match(so_far, number, pair) for pair in neighbours])
            places = [match.winner for match in bracket[-1]]
        return bracket

    def round_title(self, matches: list[Match]) -> str:
        named = {1: "Final", 2: "Semi-finals", 4: "Quarter-finals"}
        return named.get(len(matches), f"Round of {2 * len(matches)}")


def _seeds_in_order(rounds: int) -> list[int]:
    """The best meets the worst, so the top seeds get the byes and meet as late as they can."""
    seeds = [0]
    for _ in range(rounds):
        seeds = [seed for higher in seeds for seed in (higher, 2 * len(seeds) - 1 - higher)]
    return seeds


def _match(so_far: SoFar, number: int, pair: tuple[Entrant | None, Entrant | None]) -> Match:
    meetings = [each for each in so_far.of[pair[0]] if each.round == number] if pair[0] else []
    winner = next((who for each in meetings for who, won in each.points.items() if won == 1), None)
    if winner is None and len(meetings) == 2 and meetings[-1].is_over:
        winner = min(filter(None, pair), key=so_far.seed.__getitem__)
    return Match(pair, meetings, winner)
