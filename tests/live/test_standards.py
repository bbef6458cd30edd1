"""Postmaster, the extensions of LMTP, addresses beyond ASCII, and unsubscribing."""

import re
import smtplib
import socket
from email.message import EmailMessage
from urllib.parse import unquote, urlsplit

import pytest

from tests.loopback import in_a_thread
from tests.mails import ADDRESS, Relay, compose, reply_to, unsent
from tests.web.pages import Site
from turnpost.server.identity.addresses import read_address
from turnpost.server.identity.tokens import Purpose
from turnpost.server.intake import postmaster


@pytest.fixture
def relay(request):
    with in_a_thread(Relay().listening(enable_SMTPUTF8=getattr(request, "param", True))) as relay:
        yield relay


pytestmark = pytest.mark.usefixtures("relay")


def write(server, sender, to, line):
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = sender, to, line
    with smtplib.SMTP("127.0.0.1", server.port, local_hostname="localhost") as smtp:
        smtp.send_message(message)
    return server.new_mail()


def test_mail_for_postmaster_is_kept_once_and_never_runs(start_server, monkeypatch):
    server, raw = start_server(), compose("help", "Your club spams me.")
    monkeypatch.setattr(postmaster, "MOST_MAILS", 2)

    for to in ("Postmaster", "postmaster@Example.org"):
        assert server.send_raw(raw, to=to) == []
    (kept,) = postmaster.unread(server.club.settings)

    assert "Your club spams me." in kept.read_text()
    assert server.submit(raw, to="postmaster@example.net")[0] == 550
    assert write(server, "bob@example.com", f"postmaster@example.org, {ADDRESS}", "help")
    assert server.submit(compose("More"), to="postmaster")[0] == 452


def test_lmtp_takes_a_whole_batch_and_gives_each_reply_a_status(start_server):
    server = start_server(lmtp={"port": 0})
    host, port = server.running.lmtp_address.split(":")
    batch = f"MAIL FROM:<alice@example.com>\r\nRCPT TO:<x@y>\r\nRCPT TO:<{ADDRESS}>\r\nDATA\r\n"

    with socket.create_connection((host, int(port)), timeout=30) as client:
        client.sendall(b"LHLO a\r\n" + batch.encode() + compose("help") + b".\r\nWHAT\r\nQUIT\r\n")
        said = client.makefile().read()

    greeting, _, rest = said.partition("250 HELP\n")
    assert "250-PIPELINING\n250-ENHANCEDSTATUSCODES\n" in greeting
    codes = ["250 2.0.0", "550 5.1.1", "250 2.0.0", "354 End d", "250 2.0.0", "500 5.5.0"]
    assert [line[:9] for line in rest.splitlines()] == [*codes, "221 2.0.0"]
    assert len(server.new_mail()) == 1


def test_a_sender_beyond_ascii_plays_at_a_club_beyond_ascii(start_server):
    server = start_server(address="games@bücher.example")

    welcome = write(server, "Jörg@straße.example", "games@bücher.example", "signup joerg secret")

    assert welcome.only.to == "jörg@xn--strae-oqa.example"
    assert b"\r\nTo: j\xc3\xb6rg@xn--strae-oqa.example\r\n" in welcome.only.raw
    assert write(
        server, "jo\u0308rg@STRAßE.example", "games@bücher.example", "blobs challenge joerg joerg"
    )


@pytest.mark.parametrize("relay", [False], indirect=True)
def test_a_relay_without_smtputf8_leaves_that_mail_for_the_admin(start_server):
    server = start_server()

    assert write(server, "jörg@example.com", ADDRESS, "help") == []
    assert unsent(server) == [("jör", "refused", 1)]
    assert server.send("help")


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("a@straße.example", "a@xn--strae-oqa.example"),
        ("a@\uff25xample\u3002org", "a@example.org"),
        ("用户@例子.example", "用户@xn--fsqu00a.example"),
        ("a\u202eb@example.org", None),
        ("a\u00a0b@example.org", None),
        ("a\ufffd@example.org", None),
        ("a@b\u200dc.example", None),
    ],
)
def test_an_address_is_read_by_idna_2008_and_holds_nothing_invisible(text, address):
    assert read_address(text) == address


def unsubscribe_path(mail):
    assert mail.message["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    return urlsplit(re.search(r"<(https://.*?)>", mail.message["List-Unsubscribe"])[1]).path


def test_one_click_stops_a_players_mail_and_a_look_does_not(server, blobs):
    site, path = Site(server.running.web_port), unsubscribe_path(blobs.to("bob"))

    page = site.get(path)
    assert page.words("form[method=post]") == "Unsubscribe"
    assert page.headers["Cache-Control"] == "no-store"
    assert site.ask("POST", path[:-1] + ("a" if path[-1] != "a" else "b"), "").status == 404
    assert len(server.send("blobs challenge alice bob")) == 2

    assert site.ask("POST", path, "List-Unsubscribe=One-Click").status == 200
    assert server.move("alice", "a1").only.to == "alice@example.com"


@pytest.mark.parametrize("by", ["click", "mail", "a token of schema 0001"])
def test_a_stranger_can_unsubscribe_and_the_link_hides_the_address(server, by):
    invitation = server.send("blobs invite alice secret dave@example.net").to("dave@example.net")

    if by == "click":
        assert Site(server.running.web_port).ask("POST", unsubscribe_path(invitation)).status == 200
    elif by != "mail":
        token = server.club.signer.sign(Purpose.UNSUBSCRIBE, 0, tied_to="dave@example.net")
        server.send(f"unsubscribe [{token}]", by="dave@example.net")
    else:
        to = re.search(r"mailto:(.*?)\?", invitation.message["List-Unsubscribe"])[1]
        server.send("unsubscribe", by="dave@example.net", to=unquote(to))

    assert "dave" not in invitation.message["List-Unsubscribe"]
    assert server.send("blobs invite bob secret dave@example.net", by="bob").only.to[:3] == "bob"


def test_plain_http_gets_a_link_but_no_one_click(start_server):
    server = start_server(web={"port": 0, "base_url": "http://example.org"})
    server.sign_up("alice", "bob")

    message = server.send("blobs challenge alice bob").to("bob").message

    assert "<http://example.org/unsubscribe/" in message["List-Unsubscribe"]
    assert (message["List-Unsubscribe-Post"], message["X-MS-Reactions"]) == (None, "disallow")


def test_after_a_replaced_message_id_only_a_reply_to_our_own_mail_has_its_token(start_server):
    server = start_server(plus_addresses=False)
    server.sign_up("alice", "bob")
    mail = server.send("blobs challenge alice bob").to("alice")
    ours = mail.message["Message-ID"].encode()

    follow_up = reply_to(mail, "b2").replace(b" " + ours, b" <1@ses> <2@example.com>")
    server.send_raw(follow_up.replace(b"In-Reply-To: <1@ses>", b"In-Reply-To:"))
    server.send_raw(reply_to(mail, "a1").replace(ours, b"<1@ses>"))

    assert server.board()["moves"] == ["a1"]
