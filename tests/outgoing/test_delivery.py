from datetime import timedelta

import pytest

from tests.harness import FIGURE
from tests.mails import unsent


def after(server, **span):
    server.skip(**span)
    server.club.run(lambda tx: None)
    return server.new_mail()


@pytest.fixture
def server(start_server):
    """As the usual one, but it starts no process to paint pictures."""
    server = start_server(delivery={"pictures": False})
    server.sign_up("alice", "bob")
    return server


def test_a_4xx_is_retried_with_backoff_and_each_recipients_order_holds(server, relay, blobs):
    relay.answers["bob@example.com"] = "450 4.2.0 Greylisted"
    assert server.play("a1 d3").only.to == "alice@example.com"
    assert unsent(server) == [("bob", "waiting", 1), ("bob", "waiting", 0)]
    after(server, seconds=5)
    relay.answers.clear()

    assert after(server, seconds=9) == []
    assert [mail.subject[15:] for mail in after(server, seconds=1)] == [
        "your move",
        "alice to move",
    ]
    assert unsent(server) == []


def test_a_retry_sends_the_same_bytes_and_message_id(start_server, relay):
    server, take = start_server(), relay.handle_DATA

    async def take_and_lose_the_answer(*arguments):
        await take(*arguments)
        return "451 4.3.0 Lost" if server.club.clock.now == start else "250 OK"

    relay.handle_DATA, start = take_and_lose_the_answer, server.club.clock.now
    first = server.send("list").only
    second = after(server, minutes=1).only

    assert second.raw == first.raw and b"\r\nMessage-ID: <" in first.raw
    assert unsent(server) == []


def test_a_5xx_for_one_recipient_holds_up_no_one_and_stays_visible(server, relay, blobs):
    relay.answers["alice@example.com"] = "550 5.1.1 User unknown in relay recipient table"

    assert server.play("a1").only.to == "bob@example.com"
    assert unsent(server) == [("ali", "refused", 1)]


@pytest.mark.parametrize(
    ("stage", "answer"),
    [
        ("MAIL", "530 5.7.0 Authentication required"),
        ("MAIL", "553 5.7.1 Sender address rejected"),
        ("DATA", "550 5.4.5 Daily sending quota exceeded"),
        ("alice@example.com", "554 5.7.1 Relay access denied"),
    ],
)
def test_a_refusal_that_is_not_the_recipients_fault_keeps_the_mail(server, relay, stage, answer):
    relay.answers[stage] = answer
    assert server.send("list") == []
    relay.answers.clear()

    assert after(server, minutes=1).only.subject == "Turnpost: the games"


def test_a_mail_is_given_up_on_after_five_days(server, relay):
    relay.answers["alice@example.com"] = "451 Try later"
    server.send("list")

    server.wait(days=4, hours=23, step=timedelta(hours=12))
    assert unsent(server) == [("ali", "waiting", 11)]
    after(server, hours=1)
    assert unsent(server) == [("ali", "expired", 12)]


def test_a_board_mail_has_its_headers_and_its_thread(server, blobs):
    first, second = blobs.to("bob").message, server.play("a1").to("bob").message

    assert first["References"].split()[0] == second["References"].split()[0]
    assert first["Message-ID"] != second["Message-ID"]
    assert second["Date"].datetime == server.club.clock.now
    assert second["Auto-Submitted"] == "auto-generated"
    assert second["X-Auto-Response-Suppress"] == "DR, RN, NRN, OOF, AutoReply"
    assert len(second["Reply-To"].partition("@")[0]) <= 64


def test_a_board_mail_is_text_and_html_with_its_picture(start_server, relay):
    server = start_server()
    server.sign_up("alice", "bob")
    server.send("blobs challenge alice bob")

    mail = server.play("a1 d3").to("alice")

    assert [part.get_content_type() for part in mail.message.walk()] == [
        "multipart/alternative",
        "text/plain",
        "multipart/related",
        "text/html",
        "image/png",
    ]
    image = list(mail.message.walk())[-1]
    assert image.get_content().startswith(b"\x89PNG")
    assert mail.html.index(f'src="cid:{image["Content-ID"][1:-1]}"') < mail.html.index("<pre")
    assert "3  oo...xxx...oo  4" in mail.html


def test_with_pictures_off_there_is_none(blobs):
    mail = blobs.to("alice")

    assert b"image/png" not in mail.raw
    assert "<img" not in mail.html


@pytest.mark.slow
def test_our_text_is_ascii_within_72_columns(server, blobs):
    server.play(FIGURE)
    for line in ("help", "help commands", "blobs help", "gobblet help", "blobs history", "x"):
        server.send(line)

    for mail in server.sent:
        assert mail.raw.isascii() and mail.text.isascii()
        assert max(map(len, mail.raw.splitlines())) <= 998
        assert [line for line in mail.text.splitlines() if len(line) > 72] == []
