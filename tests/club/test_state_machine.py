"""Several players do seeded, random things by mail while the clock moves."""

import random
import re
from collections import Counter
from datetime import timedelta
from itertools import permutations

import pytest
from sqlalchemy import select

from turnpost import games
from turnpost.server.store import Board, Rating, Tournament

PLAYERS = ("alice", "bob", "carol")
CHALLENGES = (
    "blobs challenge -max_grid=3 -forfeittime=2",
    "blobs challenge -num_dice=6 -swap -totaltime=3",
    "gobblet challenge -forfeittime=3 -nagtime=1",
    "gobblet challenge -unrated -forfeittime=2",
)
WORDS = ("propose", "undo", "accept", "accept", "reject", "swap", "resign")


class Model:
    """What the players know: their mail, and their own vacations."""

    def __init__(self, server, seed):
        self.server, self.chance = server, random.Random(seed)
        self.away_until = {}
        self.warned_at = {}
        self.ended = {}

    @property
    def now(self):
        return self.server.club.clock.now

    def active(self):
        return [board for board, *_ in self.server.boards() if board["status"] == "active"]

    def challenge(self):
        first, second = self.chance.sample(PLAYERS, 2)
        if len(self.active()) < 4:
            self.server.send(f"{self.chance.choice(CHALLENGES)} {first} {second}", by=first)

    def move(self):
        if boards := self.active():
            board = self.chance.choice(boards)
            position = games.find(board["game"]).replay(board["options"], board["moves"])
            self.server.move(board["turn"], self.chance.choice(position.moves()), board["board"])
            self.warned_at.pop((board["board"], board["turn"]), None)

    def say_a_word(self):
        if boards := self.active():
            board = self.chance.choice(boards)
            who, word = self.chance.choice(board["players"]), self.chance.choice(WORDS)
            self.server.move(who, word, board["board"])

    def take_vacation(self):
        who, days = self.chance.choice(PLAYERS), self.chance.choice((0, 2, 4))
        if "refused" not in self.server.send(f"vacation {who} secret {days}", by=who).only.subject:
            self.away_until[who] = self.now + timedelta(days=days)

    def wait(self):
        for _ in range(self.chance.choice((1, 2, 8))):
            for mail in self.server.wait(hours=12, step=timedelta(hours=12)):
                if "Warning:" in mail.text:
                    number = int(re.search(r"board (\d+)", mail.subject)[1])
                    self.warned_at[number, mail.to.partition("@")[0]] = self.now
            self.check_endings()

    def outage(self):
        self.server.skip(days=2)

    def check_endings(self):
        for board, *_ in self.server.boards():
            number = board["board"]
            if number in self.ended:
                assert board == self.ended[number]
            elif board["status"] != "active":
                self.ended[number] = board
                if late := re.match(r"(\w+) ran out of time", board["reason"]):
                    assert self.now - self.warned_at[number, late[1]] >= timedelta(hours=24)
                    assert self.away_until.get(late[1], self.now) <= self.now

    def check_the_store(self):
        with self.server.club.looking() as visit:
            rated, change = Counter(), Counter()
            for board in visit.session.scalars(select(Board)).unique():
                position = games.find(board.game).replay(board.options, board.moves)
                assert len(board.move_times) == len(board.moves)
                if position.outcome:
                    assert (board.status, board.winner) == ("finished", position.outcome.winner)
                assert board.turn == (position.turn if board.status == "active" else None)
                for seat in board.seats:
                    is_fair = (
                        "-unrated" not in board.terms and seat.has_moved and seat.opponent.has_moved
                    )
                    assert (seat.rating_after is not None) == (
                        board.status == "finished" and is_fair
                    )
                    if seat.rating_after is not None:
                        rated[seat.player_id, board.game] += 1
                        change[seat.player_id, board.game] += seat.rating_after - seat.rating_before
            for row in visit.session.scalars(select(Rating)):
                assert row.rated_boards == rated.pop((row.player_id, row.game), 0)
                assert row.rating == pytest.approx(1500 + change[row.player_id, row.game])
            assert not rated


@pytest.mark.parametrize("seed", [1, 2])
def test_the_club_keeps_its_promises(start_server, seed):
    server = start_server(delivery={"pictures": False})
    server.sign_up(*PLAYERS)
    server.send("blobs tournament create cup alice secret -max_grid=2 -forfeittime=2")
    server.send("multiple", "\n".join(f"blobs tournament join cup {p} secret" for p in PLAYERS[1:]))
    server.send("blobs tournament start cup alice secret")
    model = Model(server, seed)
    weights = {model.move: 12, model.say_a_word: 4, model.challenge: 3, model.wait: 2}
    weights |= {model.take_vacation: 1, model.outage: 0.5}

    for act in model.chance.choices(list(weights), weights.values(), k=150):
        act()
        model.check_endings()
        model.check_the_store()
    while model.active():
        model.move()
    model.check_the_store()

    reasons = [board["reason"] for board in model.ended.values()]
    assert any("ran out of time" in reason for reason in reasons), "the seed tests no forfeit"
    with server.club.looking() as visit:
        cup = visit.session.scalar(select(Tournament))
        pairs = sorted(tuple(player.userid for player in board.players) for board in cup.boards)
        assert (cup.status, pairs) == ("finished", list(permutations(PLAYERS, 2)))
