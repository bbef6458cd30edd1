"""Seeded simulations of each format by itself, with draws, cancelled boards and dropouts."""

import random
from collections import Counter
from itertools import pairwise

import pytest

from turnpost.server.club.competition.formats.interface import Meeting, SoFar, unplayed
from turnpost.server.club.competition.formats.knockout import Knockout
from turnpost.server.club.competition.formats.swiss import Swiss


class Entrant:
    is_ranked = True

    def __init__(self, seed):
        self.seed, self.withdrawal = seed, 0

    def __repr__(self):
        return f"seed {self.seed}"


def by_chance(chance):
    return lambda first, second: chance.choice([1, 1, 1, 0, 0, 0, 0.5, 0.5, None])


def higher_seed_wins(first, second):
    return float(first.seed < second.seed)


def simulate(format_, size, first_scores, *, dropping=0.0, chance=random):
    """`first_scores` gives a game's result, or None if the board is cancelled."""
    entrants, meetings, number = [Entrant(seed) for seed in range(1, size + 1)], [], 0

    def play(pairs):
        for first, second in pairs:
            if not second or first.withdrawal or second.withdrawal:
                meetings.append(unplayed(number, (first, second)))
                continue
            score = first_scores(first, second)
            points = {} if score is None else {first: score, second: 1 - score}
            meetings.append(Meeting(number, first, second, True, points))
            for each in (first, second):
                if chance.random() < dropping:
                    each.withdrawal = 1 + sum(bool(other.withdrawal) for other in entrants)

    while number < format_.rounds(size):
        if not (pairs := format_.next_round(SoFar(entrants, meetings, number))):
            break
        number += 1
        play(pairs)
        play(format_.replays(SoFar(entrants, meetings, number)))
        assert format_.replays(SoFar(entrants, meetings, number)) == []
    return SoFar(entrants, meetings, number)


def pairs_in(played, number):
    meetings = (each for each in played.meetings if each.round == number)
    return [sorted(e.seed for e in (each.first, each.second) if e) for each in meetings]


def test_the_top_seeds_of_a_knockout_get_the_byes_and_meet_last():
    played = simulate(Knockout(), 6, higher_seed_wins)

    assert pairs_in(played, 1) == [[1], [4, 5], [2], [3, 6]]
    assert pairs_in(played, 2) == [[1, 4], [2, 3]]
    assert pairs_in(played, 3) == [[1, 2]]
    assert [line.rank for line in Knockout().table(played)] == [1, 2, 3, 3, 5, 5]


def test_a_knockout_leaves_one_who_never_lost():
    for size in [*range(2, 34), 100, 128]:
        chance = random.Random(size)
        played = simulate(Knockout(), size, by_chance(chance), dropping=0.1, chance=chance)

        left = set(played.entrants)
        for number in range(1, played.round + 1):
            games = {}
            for each in (each for each in played.meetings if each.round == number):
                games.setdefault(frozenset({each.first, each.second}), []).append(each)
            assert Counter(e for pair in games for e in pair if e) == Counter(left)
            for pair, (*earlier, last) in games.items():
                for tied in earlier:
                    assert (tied.first, len(earlier)) == (last.second, 1)
                    assert 1 not in tied.points.values()
                if None in pair:
                    assert number == 1
                elif 0 in last.points.values():
                    left.remove(min(pair, key=last.points.get))
                else:
                    assert earlier
                    left.remove(max(pair, key=lambda entrant: entrant.seed))
        assert [line.entrant for line in Knockout().table(played) if line.rank == 1] == list(left)


def test_a_swiss_pairs_the_top_half_with_the_bottom_and_then_like_scores():
    played = simulate(Swiss(3), 9, higher_seed_wins)

    assert pairs_in(played, 1) == [[1, 5], [2, 6], [3, 7], [4, 8], [9]]
    assert [each.first.seed for each in played.meetings[:4]] == [1, 6, 3, 8]
    assert pairs_in(played, 2)[:2] == [[1, 4], [2, 3]]
    assert Swiss(3).table(played)[0].points == 3


def check_swiss(played, lines):
    points = Counter()
    for each in played.meetings:
        points.update(each.points)
    for line in lines:
        own = [each for each in played.meetings if line.entrant in (each.first, each.second)]
        opponents = [each.opponent_of(line.entrant) for each in own]
        assert len(set(opponents)) == len(opponents)  # A bye is the opponent None.
        if not line.entrant.withdrawal:
            assert [each.round for each in own] == list(range(1, played.round + 1))
        counted = [who for who, each in zip(opponents, own, strict=True) if who and each.points]
        assert line.points == points[line.entrant]
        assert line.tiebreak == sum(points[who] for who in counted)
    for above, below in pairwise(lines):
        ahead, behind = (above.points, above.tiebreak), (below.points, below.tiebreak)
        assert ahead >= behind and (above.rank == below.rank) == (ahead == behind)


@pytest.mark.parametrize("dropping", [0, 0.08])
def test_a_swiss_ends_with_a_right_table(dropping):
    for size in range(2, 18):
        chance, format_ = random.Random(size), Swiss(5)
        played = simulate(format_, size, by_chance(chance), dropping=dropping, chance=chance)

        check_swiss(played, format_.table(played))
        assert dropping or played.round == min(5, size - 1 + size % 2)


@pytest.mark.slow
@pytest.mark.parametrize(("size", "rounds"), [(13, 5), (32, 7), (127, 9), (128, 7)])
def test_a_large_swiss_balances_the_sides(size, rounds):
    played = simulate(Swiss(rounds), size, by_chance(random.Random(size)))

    check_swiss(played, Swiss(rounds).table(played))
    assert played.round == rounds
    for entrant, own in played.of.items():
        sides = "".join("1" if each.first is entrant else "2" for each in own if each.second)
        assert abs(sides.count("1") - sides.count("2")) <= 2
        assert "111" not in sides and "222" not in sides
