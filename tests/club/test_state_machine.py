"""Players do seeded, random things by mail and on the web, while the clock and mail misbehave."""

import random
import re
from collections import Counter, defaultdict
from datetime import timedelta
from functools import cache
from itertools import permutations

import pytest
from sqlalchemy import select

from turnpost import games
from turnpost.server.club.background import clocks
from turnpost.server.club.competition.tables import tournament_facts
from turnpost.server.identity.tokens import Purpose, find_tokens
from turnpost.server.outgoing.blame import Blame
from turnpost.server.outgoing.carriers import Undelivered
from turnpost.server.store import Board, Player, Rating, Tournament

pytestmark = pytest.mark.slow

PLAYERS = ("alice", "bob", "carol")
CHALLENGES = (
    "blobs challenge -max_grid=3 -forfeittime=2 -swap",
    "blobs challenge -num_dice=6 -swap -totaltime=3",
    "gobblet challenge -forfeittime=3 -nagtime=1 -swap",
    "gobblet challenge -unrated",
)
WORDS = ("propose", "undo", "accept", "accept", "reject", "swap", "resign")
BLAMES = (Blame.RECIPIENT, Blame.MAIL, Blame.MOMENT, Blame.ATTEMPT, Blame.QUOTA)
STEP, DAY = timedelta(hours=12), timedelta(hours=24)
#: Which of a token's numbers is its player's.
OWNER = {Purpose.REPLY: 1, Purpose.PLAY: 1, Purpose.UNSUBSCRIBE: 0}


@cache  # Every board is checked after every step, and few have changed.
def replay(game, options, moves):
    return games.find(game).replay(options, moves)


class Model:
    """What the players know: their mail, their own vacations, and how long the server has run."""

    def __init__(self, server, site, seed):
        self.server, self.site, self.chance = server, site, random.Random(seed)
        self.away_until, self.links, self.last_mail, self.ended = {}, {}, {}, {}
        self.running_time, self.ticked_at = timedelta(), self.now
        #: The running time at which each warning reached a mailbox, by board and player.
        self.warned_at = defaultdict(list)
        self.cups, self.done = [], Counter()
        #: Who was handed a token, and whose. Checked later: delivery outlives a failed assertion.
        self.tokens_seen = set()
        with server.club.reading() as tx:
            self.ids = set(map(tuple, tx.session.execute(select(Player.userid, Player.id))))
        self._send, server.bag.send = server.bag.send, self.deliver

    @property
    def now(self):
        return self.server.club.clock.now

    def note_tokens(self, text, who):
        for token in find_tokens(text):
            if token.purpose in OWNER:
                self.tokens_seen.add((who, token.numbers[OWNER[token.purpose]]))

    async def deliver(self, mail, raw):
        who, failure = mail.recipient[:-12], self.server.bag.failures.get(mail.recipient)
        self.note_tokens(f"{mail.headers} {mail.text} {mail.html}", who)
        if board := re.search(r"board (\d+):", mail.subject):
            place = (int(board[1]), who)
            if "Warning:" in mail.text and (failure is None or failure.blame is Blame.RECIPIENT):
                self.warned_at[place].append(self.running_time)
        await self._send(mail, raw)
        if board and (link := re.search(r"/play/\S+", mail.text)):
            self.links[place], self.last_mail[place] = link[0], self.server.sent[-1]

    def active(self):
        return [board for board, *_ in self.server.boards() if board["status"] == "active"]

    def challenge(self):
        first, second = self.chance.sample(PLAYERS, 2)
        if len(self.active()) < 4:
            self.server.send(f"{self.chance.choice(CHALLENGES)} {first} {second}", by=first)

    def enter_tournament(self):
        who = self.chance.choice(PLAYERS)
        if self.cups and not self.cups[-1].is_full():
            self.cups[-1].enter(who)
        elif len(self.cups) < 2:
            self.cups.append(Cup(self.server, f"cup{len(self.cups)}", who))

    def move(self):
        if boards := self.active():
            board = self.chance.choice(boards)
            position = replay(board["game"], tuple(board["options"]), tuple(board["moves"]))
            is_swap = len(board["moves"]) == 1 and self.chance.random() < 0.5
            self.act(
                board, board["turn"], "swap" if is_swap else self.chance.choice(position.moves())
            )

    def say_a_word(self):
        if boards := self.active():
            board = self.chance.choice(boards)
            self.act(board, self.chance.choice(board["players"]), self.chance.choice(WORDS))

    def act(self, board, who, text):
        """By the whole command, by a reply, or on the play link."""
        number, way = board["board"], self.chance.choice(("command", "reply", "link"))
        if way == "link" and (link := self.links.get((number, who))):
            page = self.site.get(link)
            answer = self.site.post(link, move=text, revision=page.revision)
            self.note_tokens(f"{page.text} {answer.headers} {answer.text}", who)
            self.server.new_mail()
        elif way == "reply" and (mail := self.last_mail.get((number, who))):
            self.server.reply(mail, str(text), quote=False)
        else:
            way = "command"
            self.server.move(who, text, number)
        after = self.server.board(number)
        if after["players"] != board["players"]:
            self.done[f"swap by {way}"] += 1
        # Only the total time's warning outlives its turn.
        if after["moves"] != board["moves"] and "-num_dice=6" not in board["options"]:
            for player in board["players"]:
                self.warned_at.pop((number, player), None)

    def take_vacation(self):
        who, days = self.chance.choice(PLAYERS), self.chance.choice((0, 2, 4))
        self.server.send(f"vacation {who} secret {days}", by=who)
        self.away_until[who] = self.now + timedelta(days=days)

    def wait(self):
        for _ in range(self.chance.choice((1, 2, 4, 10))):
            if self.now == self.ticked_at:
                self.running_time += STEP
            self.server.wait(hours=12, step=STEP)
            self.ticked_at = self.now
            self.check_endings()

    def outage(self):
        self.server.skip(days=self.chance.choice((2, 15)))

    def jump_the_clock(self):
        jump = timedelta(days=self.chance.choice((365, -365)))
        self.server.club.clock.now += jump
        for _ in range(self.chance.choice((1, 3))):
            clocks.tick(self.server.club)
        self.server.new_mail()
        self.server.club.clock.now -= jump
        clocks.tick(self.server.club)
        self.ticked_at = self.now
        self.server.new_mail()

    def break_or_mend_mail(self):
        failures = self.server.bag.failures
        if failures:
            failures.clear()
        else:
            failure = Undelivered(self.chance.choice(BLAMES), "trouble")
            failures[f"{self.chance.choice(PLAYERS)}@example.com"] = failure

    def check_endings(self):
        for board, *_ in self.server.boards():
            number = board["board"]
            if number in self.ended:
                assert board == self.ended[number]
            elif board["status"] != "active":
                self.ended[number] = board
                if late := self.who_was_late(board):
                    assert self.running_time - min(self.warned_at[number, late]) >= DAY
                    assert self.away_until.get(late, self.now) <= self.now

    def who_was_late(self, board):
        if late := re.match(r"(\w+) ran out of time", board["reason"]):
            self.done["forfeit"] += 1
            return late[1]
        if "first move" in board["reason"]:
            self.done["lapse"] += 1
            return board["players"][len(board["moves"])]
        return None

    def check_the_store(self):
        with self.server.club.reading() as tx:
            rated, change = Counter(), Counter()
            for board in tx.session.scalars(select(Board)).unique():
                position = replay(board.game, tuple(board.options), tuple(board.moves))
                assert len(board.move_times) == len(board.moves)
                if position.outcome:
                    assert (board.status, board.winner) == ("finished", position.outcome.winner)
                assert board.turn == (position.turn if board.status == "active" else None)
                is_fair = "-unrated" not in board.terms and all(s.has_moved for s in board.seats)
                for seat in board.seats:
                    assert (seat.rating_after is not None) == (
                        board.status == "finished" and is_fair
                    )
                    if seat.rating_after is not None:
                        rated[seat.player_id, board.game] += 1
                        change[seat.player_id, board.game] += seat.rating_after - seat.rating_before
            for row in tx.session.scalars(select(Rating)):
                assert row.rated_boards == rated.pop((row.player_id, row.game), 0)
                assert row.rating == pytest.approx(1500 + change[row.player_id, row.game])
            assert not rated


class Cup:
    """A tournament that starts once everyone has entered."""

    def __init__(self, server, name, creator):
        self.server, self.name, self.entrants = server, name, [creator]
        options = "-forfeittime=2" if name == "cup0" else ""
        server.send(f"blobs tournament create {name} {creator} secret -max_grid=2 {options}")

    def is_full(self):
        return len(self.entrants) == len(PLAYERS)

    def enter(self, who):
        who = next(p for p in (who, *PLAYERS) if p not in self.entrants)
        self.server.send(f"blobs tournament join {self.name} {who} secret", by=who)
        self.entrants.append(who)
        if self.is_full():
            self.server.send(f"blobs tournament start {self.name} {self.entrants[0]} secret")


def run(server, seed, steps=150):
    server.sign_up(*PLAYERS)
    model = Model(server, server.site(), seed)
    weights = {model.move: 12, model.say_a_word: 3, model.challenge: 4, model.wait: 2.5}
    weights |= {model.enter_tournament: 2, model.take_vacation: 1, model.outage: 0.7}
    weights |= {model.jump_the_clock: 0.7, model.break_or_mend_mail: 1}
    for act in model.chance.choices(list(weights), weights.values(), k=steps):
        act()
        model.check_endings()
        model.check_the_store()
    while model.active():
        model.move()
    model.check_the_store()
    assert model.tokens_seen == model.ids
    return model


@pytest.mark.parametrize(
    ("seed", "meets"),
    [(3, {"forfeit", "lapse", "swap by link"}), (6, {"forfeit", "swap by reply"})],
)
def test_the_club_keeps_its_promises(start_server, seed, meets):
    server = start_server()

    model = run(server, seed)

    assert meets <= set(model.done), "the seed tests too little"
    with server.club.reading() as tx:
        cups = tx.session.scalars(select(Tournament)).all()
        assert [cup.status for cup in cups] == ["finished"] * 2
        for cup in cups:
            pairs = sorted(tuple(player.userid for player in board.players) for board in cup.boards)
            staying = [player.userid for player in cup.staying]
            assert len(pairs) == len(set(pairs)) and set(permutations(staying, 2)) <= set(pairs)
            counted = sum(not entrant.is_annulled for entrant in cup.entrants)
            assert sum(line.points for line in tournament_facts(cup)["lines"]) == counted * (
                counted - 1
            )
