import asyncio
from collections import Counter
from datetime import timedelta

import pytest
from sqlalchemy import insert

from tests.faults.serving import carol_is_served
from tests.loopback import in_a_thread, wait_until
from tests.mails import Relay, compose, unsent
from tests.web.pages import Site
from turnpost.server.club import admin
from turnpost.server.outgoing import delivery
from turnpost.server.outgoing import relay as carrier
from turnpost.server.store import AccountState, Address, Player


class MoodyRelay(Relay):
    def __init__(self):
        super().__init__()
        #: What it does with a mail that holds "poison", and how many mails a connection may carry.
        self.mood = self.most_mails = self.most_connections = None
        self.delay, self.is_hanging = 0, False
        self._carried, self._connections = Counter(), set()

    async def handle_EHLO(self, server, session, envelope, name, lines):
        self._connections = {other for other in self._connections if other.transport} | {server}
        session.host_name = name
        if self.most_connections and len(self._connections) > self.most_connections:
            self._connections.remove(server)
            return ["421 4.7.0 Too many connections"]
        return lines

    async def handle_MAIL(self, server, session, envelope, address, options):
        self._carried[session] += 1
        if self.most_mails and self._carried[session] > self.most_mails:
            return "421 4.7.0 Too many messages in this session"
        return await super().handle_MAIL(server, session, envelope, address, options)

    async def handle_DATA(self, server, session, envelope):
        await asyncio.sleep(self.delay)
        if b"poison" not in envelope.content or self.mood is None:
            return await super().handle_DATA(server, session, envelope)
        if self.mood == "drops":
            server.transport.abort()
        elif self.mood == "hangs":
            self.is_hanging = True
            await asyncio.Event().wait()
        return self.mood


@pytest.fixture
def relay():
    with in_a_thread(MoodyRelay().listening()) as relay:
        yield relay


def add_readers(server, count):
    def add(tx):
        admin.member(tx, "alice").may_broadcast = True
        numbers, player = (
            range(4, 4 + count),
            {"state": AccountState.ACTIVE, "joined_at": tx.now},
        )
        tx.session.execute(insert(Player), [player | {"userid": f"p{n}"} for n in numbers])
        addresses = [{"player_id": n, "email": f"p{n}@example.net"} for n in numbers]
        tx.session.execute(insert(Address).values(confirmed=True), addresses)

    server.club.run(add)


@pytest.mark.parametrize(
    ("mood", "progress"),
    [("drops", "waiting"), ("421 4.3.2 Bye", "waiting"), ("552 5.3.4 Too big", "refused")],
)
def test_only_the_mail_that_the_relay_fails_on_is_charged(club, relay, mood, progress):
    server = club(delivery={"pictures": False, "connections": 1})
    relay.mood = mood
    lines = "message alice secret bob\npoison\nmessage alice secret carol\nHello"

    assert [who for who, _ in server.send("", lines).subjects] == ["alice", "carol"]
    assert unsent(server) == [("bob", progress, 1)]
    carol_is_served(server)


def test_a_mail_that_always_fails_lets_its_recipients_later_mail_by(club, relay):
    server = club()
    relay.mood = "drops"
    server.send("blobs challenge alice bob")
    server.move("alice", "a1", body="poison")
    assert server.send("list", by="bob") == []

    assert server.wait(minutes=2, step=timedelta(minutes=1)).only.subject == "Turnpost: the games"


def test_others_get_their_mail_while_the_relay_hangs_on_one(club, relay, monkeypatch):
    monkeypatch.setattr(carrier, "FINAL_DOT_SECONDS", 2)
    server = club()
    relay.mood = "hangs"
    server.submit(compose("message alice secret bob", "poison"))
    wait_until(lambda: relay.is_hanging)

    carol_is_served(server)

    assert ("bob", "waiting", 0) in unsent(server)
    server.new_mail()
    assert unsent(server) == [("bob", "waiting", 1)]


@pytest.mark.parametrize("limit", [{"most_mails": 10}, {"most_connections": 1}], ids=str)
def test_a_relay_with_limits_is_not_taken_for_down(club, relay, limit):
    server = club()
    add_readers(server, 60)
    vars(relay).update(limit)

    assert len(server.send("broadcast alice secret", "News")) == 64
    assert unsent(server) == []


def test_while_the_relay_is_down_the_mail_behind_is_not_charged(club, relay):
    server = club(delivery={"pictures": False, "connections": 1})
    relay.answers["MAIL"] = "451 4.3.0 Down"

    server.send("blobs challenge alice bob", by="carol")

    assert [tries for *_, tries in unsent(server)] == [1, 0, 0]
    relay.answers.clear()
    assert len(server.wait(seconds=5)) == 3


def test_a_turn_goes_before_the_rest_of_a_broadcast(club, relay):
    server = club()
    add_readers(server, 250)
    relay.delay, before = 0.05, len(server.sent)
    server.submit(compose("broadcast alice secret", "News"))
    wait_until(lambda: len(unsent(server)) > 200)

    carol_is_served(server)

    assert len(server.sent) - before < 200
    relay.delay = 0
    readers = [mail.to for mail in server.new_mail() if "broadcast" in mail.subject]
    assert (len(readers), len(set(readers))) == (253, 253)


@pytest.mark.parametrize(
    ("stage", "answer", "status"),
    [
        ("MAIL", "451 4.3.0 Down", 503),
        ("DATA", "421 4.3.2 Bye", 503),
        ("alice@example.com", "450 4.2.0 Greylisted", 200),
    ],
)
def test_health_fails_when_nothing_goes_out_for_long(club, relay, stage, answer, status):
    server = club()
    site = Site(server.running.web_port)
    relay.answers[stage] = answer
    server.send("list")
    server.send("help")

    server.wait(minutes=10)
    assert site.get("/healthz").status == 200
    server.wait(minutes=10)
    assert site.get("/healthz").status == status
    relay.answers.clear()
    server.wait(minutes=1)
    assert site.get("/healthz").status == 200


def test_failed_mail_is_erased_after_thirty_days(club, relay):
    server = club()
    relay.answers["alice@example.com"] = "550 5.1.1 No such user"
    server.send("list")

    server.wait(days=29, step=timedelta(days=29))
    assert len(unsent(server)) == 1
    server.wait(days=2, step=timedelta(days=2))
    assert unsent(server) == []


def test_mails_that_stall_on_every_connection_give_way(club, relay, monkeypatch):
    monkeypatch.setattr(delivery, "STALLED_SECONDS", 0.1)
    monkeypatch.setattr(carrier, "FINAL_DOT_SECONDS", 3.0)
    server = club()
    relay.mood = "hangs"
    for who in ("poison1", "poison2", "poison3"):
        assert server.submit(compose("list", by=who), by=who)[0] == 250
    wait_until(lambda: relay.is_hanging)

    carol_is_served(server)

    assert [mail for mail in unsent(server) if mail[0] == "poi"] == [("poi", "waiting", 0)] * 3
    relay.mood = None


def test_a_mail_that_keeps_failing_while_others_go_is_no_alarm(club, relay):
    server = club()
    relay.answers["alice@example.com"] = "550 No"
    server.send("list")
    server.wait(minutes=2, step=timedelta(minutes=1))
    server.send("list", by="bob")

    server.wait(minutes=20)

    assert Site(server.running.web_port).get("/healthz").status == 200
