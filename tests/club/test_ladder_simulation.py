"""Players do things at random on a ladder, and a plain model says what the rungs must be."""

import random
from collections import Counter
from dataclasses import dataclass, field
from datetime import timedelta

import pytest

from tests.club.climbing import challenge, join, rungs, send
from turnpost.server.club.background import clocks
from turnpost.server.club.competition import ladder_idleness
from turnpost.server.club.transaction.refusal import Refusal

PLAYERS = "alice bob carol dave erin frank grace".split()
DAY = timedelta(days=1)
#: In place of 60, so that a short season drops someone.
IDLE_DAYS = 9


@dataclass
class Match:
    challenger: str
    defender: str
    #: Who has moved, in order. The challenger begins.
    movers: list = field(default_factory=list)
    #: The days of this turn that its player has not spent on vacation.
    waited: int = 0

    @property
    def pair(self):
        return (self.challenger, self.defender)

    @property
    def to_move(self):
        return self.pair[len(self.movers) % 2]


class Model:
    """The rules as docs/tournaments.md gives them, on a list of names and in whole days."""

    def __init__(self):
        self.order, self.matches, self.day, self.boards = [], {}, 0, 0
        self.last_met, self.back_on, self.idle = {}, Counter(), Counter()

    def join(self, who):
        if who not in self.order:
            self.order.append(who)
            self.idle[who] = 0

    def may_challenge(self, who, other):
        if who not in self.order or other not in self.order:
            return False
        running = self.matches.values()
        return (
            1 <= self.order.index(who) - self.order.index(other) <= 3
            and not any(m.challenger == who or m.pair == (other, who) for m in running)
            and sum(m.defender == other for m in running) < 3
            and self.day >= self.last_met.get(frozenset((who, other)), -7) + 7
        )

    def challenge(self, who, other):
        self.boards += 1
        self.matches[self.boards] = Match(who, other)

    def end(self, number, loser):
        match = self.matches.pop(number)
        self.last_met[frozenset(match.pair)] = self.day
        for who in match.movers:
            self.idle[who] = 0
        low, high = map(self.order.index, match.pair)
        if loser == match.defender and low > high:
            self.order.insert(high, self.order.pop(low))

    def leave(self, who):
        for number in self.boards_of(who):
            self.end(number, who)
        self.order = [other for other in self.order if other != who]

    def boards_of(self, who):
        return [number for number, match in self.matches.items() if who in match.pair]

    def is_away(self, who):
        return self.day < self.back_on[who]

    def count_idle_day(self):
        """Returns who is dropped."""
        for who in self.order:
            can_play = any(self.may_challenge(who, other) for other in self.order)
            self.idle[who] += can_play and not (self.is_away(who) or self.boards_of(who))
        dropped = [who for who in self.order if self.idle[who] >= IDLE_DAYS]
        self.order = [who for who in self.order if who not in dropped]
        return dropped


class Season:
    """Each deed is done on the server and in the model."""

    def __init__(self, server, seed):
        self.server, self.chance, self.model = server, random.Random(seed), Model()
        self.members, self.seen = PLAYERS[:], Counter()
        server.sign_up(*PLAYERS[2:])
        for who in PLAYERS:
            self.join(who)

    def join(self, who):
        join(self.server, who)
        self.model.join(who)

    def challenge(self, who):
        model = self.model
        allowed = [other for other in model.order if model.may_challenge(who, other)]
        other = self.chance.choice(self.members + 3 * allowed)
        if other in allowed:
            challenge(self.server, who, other)
            model.challenge(who, other)
        elif (who, other) not in (match.pair for match in model.matches.values()):
            with pytest.raises(Refusal):
                challenge(self.server, who, other)
            self.seen["refusal"] += 1

    def play(self, who):
        for number in self.model.boards_of(who):
            match = self.model.matches[number]
            if self.chance.random() < 0.25:
                send(self.server, who, "resign", number)
                self.model.end(number, who)
                self.seen["resignation"] += 1
            elif len(match.movers) == 2:
                send(self.server, match.challenger, "propose", number)
                send(self.server, match.defender, "accept", number)
                self.model.end(number, None)
                self.seen["draw"] += 1
            elif who == match.to_move:
                send(self.server, who, "b1" if match.movers else "a1", number)
                match.movers.append(who)
                match.waited = 0

    def take_vacation(self, who):
        if not self.model.back_on[who]:
            days = self.chance.randint(5, 20)
            self.server.act(f"vacation {who} secret {days}", by=who)
            self.model.back_on[who] = self.model.day + days
            self.seen["vacation"] += 1

    def drop_out(self, who):
        if len(self.members) == len(PLAYERS):
            self.server.act(f"signoff {who} secret", by=who)
            self.members.remove(who)
        else:
            self.server.act(f"blobs ladder leave {who} secret", by=who)
        self.model.leave(who)
        self.seen["dropout"] += 1

    def pass_a_day(self):
        """The model allows a late player the days that their warning may take."""
        model, server = self.model, self.server
        for match in model.matches.values():
            match.waited += not model.is_away(match.to_move)
        model.day += 1
        server.skip(days=1)
        clocks.tick(server.club, longest_gap=DAY)
        server.settle()
        late = [n for n, match in model.matches.items() if match.waited >= 7]
        for number in late:
            match = model.matches[number]
            if server.board(number)["status"] == "active":
                assert match.waited < 10
            else:
                model.end(number, match.to_move)
                self.seen["timeout"] += 1
        self.seen["idle"] += len(model.count_idle_day())

    def run(self, days):
        deeds = [self.join, self.challenge, self.play, self.take_vacation, self.drop_out]
        for _ in range(days):
            for _ in range(2):
                (deed,) = self.chance.choices(deeds, [3, 8, 8, 1, 1])
                deed(self.chance.choice(self.members))
                assert rungs(self.server).split() == self.model.order
            self.pass_a_day()
            assert rungs(self.server).split() == self.model.order


@pytest.mark.slow
def test_the_rungs_are_always_those_of_the_model(server, monkeypatch):
    monkeypatch.setattr(ladder_idleness, "LONGEST_IDLE", IDLE_DAYS * DAY)
    season = Season(server, seed=1)
    season.run(days=30)
    kinds = {"refusal", "resignation", "draw", "vacation", "dropout", "timeout", "idle"}
    assert set(+season.seen) == kinds
