"""The club's own trouble holds all mail, and blames no player."""

import asyncio
from datetime import timedelta

import pytest

from tests.loopback import wait_until
from tests.mails import unsent
from tests.web.pages import Site
from turnpost.server.cli.doctor.sending_checks import check_sending
from turnpost.server.outgoing import relay as carrier
from turnpost.server.outgoing.blame import Blame
from turnpost.server.outgoing.carriers import Undelivered
from turnpost.server.store import Outgoing


@pytest.mark.parametrize("refusal", ["550 5.4.5 Daily limit exceeded", "530 5.7.0 Log in first"])
def test_the_mail_is_held_shown_and_sent_once_the_trouble_is_over(start_server, relay, refusal):
    server = start_server(delivery={"pictures": False})
    server.sign_up("alice", "bob")
    site = Site(server.running.web_port)
    relay.answers["DATA"] = refusal
    server.send("list")
    for _ in range(4):
        server.send("blobs challenge alice bob")

    server.wait(days=6, step=timedelta(days=1))

    assert [tries for *_, tries in unsent(server)][:9] == [1] + [0] * 8
    assert site.get("/healthz").text.startswith("mail is held: ")
    with server.club.reading() as tx:
        (failure,) = [each for each in check_sending(tx) if each.health == "failed"]
    assert refusal[:40] in failure.found
    relay.answers.clear()
    assert len(server.wait(minutes=15)) >= 9 and unsent(server) == []
    assert site.get("/healthz").text == "ok\n"
    assert len(server.move("alice", "a1")) == 2


@pytest.mark.slow
def test_in_a_hold_one_mail_at_a_time_tries_ever_less_often(server, monkeypatch):
    tried = []

    async def refuse(mail, raw):
        tried.append(server.club.clock.now)
        raise Undelivered(Blame.QUOTA, "550 5.4.5")

    monkeypatch.setattr(server.bag, "send", refuse)
    for number in range(10):
        server.send("help", by=f"stranger{number}")
    server.wait(hours=1, step=timedelta(minutes=1))

    assert [(at - tried[0]).seconds // 60 for at in tried] == [0, 1, 3, 7, 15, 30, 45, 60]


def test_a_refusal_that_only_sounds_like_the_clubs_holds_the_others_briefly(server):
    server.bag.failures["alice@example.com"] = Undelivered(Blame.ACCOUNT, "550 Says SPF")
    server.send("list")

    assert server.send("list", by="bob") == []
    assert server.wait(seconds=5).only.to == "bob@example.com"


def test_a_connection_is_kept_between_moves_for_a_while(server, relay, blobs, monkeypatch):
    def sessions_for(moves):
        before = set(relay.sessions)
        server.play(moves)
        return len(relay.sessions - before)

    assert sessions_for("a1 b1 f2 h4") <= 1  # A second, if two mails went at once.
    monkeypatch.setattr(carrier, "KEEP_SECONDS", 0)
    server.play("g5")
    wait_until(lambda: not any(session.transport for session in relay.sessions))
    assert sessions_for("f7") >= 1


def test_a_relay_that_is_slow_after_the_final_dot_gets_the_mail_once(server, relay, monkeypatch):
    monkeypatch.setattr(carrier, "TIMEOUT_SECONDS", 0.3)
    take = relay.handle_DATA

    async def slowly(*arguments):
        answer = await take(*arguments)
        await asyncio.sleep(0.6)
        return answer

    relay.handle_DATA = slowly
    asyncio.run(send_one(server.club.settings))

    assert len(server.new_mail()) == 1


async def send_one(settings):
    relay = carrier.Relay(settings)
    await relay.send(Outgoing(id=1, recipient="bob@example.com"), b"Subject: Hi\r\n\r\n")
    await relay.close()


def test_when_all_mail_is_taken_for_spam_none_is_lost(server, relay, blobs):
    relay.answers["DATA"] = "554 5.7.1 Message rejected under suspicion of SPAM"
    server.play("a1")
    server.wait(hours=1, step=timedelta(minutes=20))
    assert Site(server.running.web_port).get("/healthz").status == 503

    relay.answers.clear()

    assert server.wait(hours=1).to("bob").subject == "Blobs board 1: your move"
