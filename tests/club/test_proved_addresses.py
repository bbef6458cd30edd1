"""Anyone can forge a `From`, so only a proved address may affect another person."""

import re

import pytest

from tests.scenes import in_one_scene
from tests.web.pages import play_link, sign_in_link
from turnpost.server.club import admin
from turnpost.server.club.privacy.personal_data import export_player

pytestmark = pytest.mark.slow

ALICE, WORK = "alice@example.com", "alice@work.example"


def proved(server, userid="alice"):
    with server.club.reading() as tx:
        return [address.email for address in admin.member(tx, userid).proved_addresses]


def by_reply(server, board):
    server.reply(board, "a1")


def by_play_link(server, board):
    server.site().play(play_link(board), "a1")


def by_sign_in_link(server, _board):
    server.site().post("/login", userid="alice", link="yes")
    server.site().post(sign_in_link(server.new_mail().only))


def by_reset_code(server, _board):
    line = re.search(r"reset alice \w+", server.act("reset alice").only.text)[0]
    server.act(f"{line} other")


@in_one_scene("come_back", [by_reply, by_play_link, by_sign_in_link, by_reset_code])
def test_what_we_sent_to_an_address_proves_it_by_coming_back(server, blobs, come_back):
    assert proved(server) == []

    come_back(server, blobs.to("alice"))

    assert proved(server) == [ALICE]


def test_a_password_proves_no_address_and_nor_does_its_owners_protest(server):
    welcome = server.act("signup mallory secret", by="alice").only
    board = server.act("blobs challenge mallory bob", by="alice").to("alice")

    server.send("blobs move 1 mallory secret a1", by="alice")
    server.reply(welcome, "Who is mallory?")
    server.reply(board, "stop")
    server.prove("alice")

    assert (proved(server, "mallory"), proved(server)) == ([], [ALICE])


def test_a_token_that_went_to_two_addresses_proves_only_the_one_that_it_was_read_at(server):
    server.reply(server.act(f"change address alice secret {ALICE} {WORK}").to(WORK), "yes")
    boards = server.act("blobs challenge alice bob")

    server.site().play(play_link(boards.to(WORK)), "a1")
    server.reply(boards.to(WORK), "Good luck", by=ALICE)
    assert proved(server) == [WORK]

    server.reply(boards.to(ALICE), "Have fun")
    assert proved(server) == [ALICE, WORK]


def test_giving_up_a_proved_address_passes_no_proof_on_to_the_other(server):
    server.reply(server.act(f"change address alice secret {ALICE} {WORK}").to(WORK), "yes")
    board = server.act("blobs challenge alice bob").to(WORK)

    server.act(f"change address alice secret {ALICE}")
    server.reply(board, "a1", by=ALICE)

    assert proved(server) == []


def is_rated_when_lost_by(server, loser, meanwhile=None):
    server.act(f"blobs challenge alice {loser}")
    server.play("a1 d3")
    if meanwhile:
        server.act(meanwhile, by="alice")
    server.act(f"blobs resign 1 {loser} secret", by=loser)
    return "1662" in server.act("blobs ratings").only.text


@in_one_scene("addresses", ["", ALICE, f"bob@example.com {ALICE}"])
def test_a_loser_who_claims_the_winners_address_is_still_rated(server, addresses):
    assert is_rated_when_lost_by(server, "bob", f"change address bob secret {addresses}")


@in_one_scene(
    ("provers", "is_rated"),
    [((), False), (("alice", "twin"), False), (("alice",), True)],
)
def test_two_spellings_of_a_mailbox_are_one_unless_only_one_is_proved(server, provers, is_rated):
    homes = {"alice": ALICE, "twin": "alice+two@example.com"}
    server.act("signup twin secret", by=homes["twin"])
    for userid in provers:
        server.prove(userid, by=homes[userid])

    assert is_rated_when_lost_by(server, "twin") == is_rated


def test_one_who_claims_an_address_keeps_no_invitation_from_it_and_sees_none(server):
    server.act("signup mallory secret", by="carol")
    server.act("mute mallory secret bob", by="mallory")

    assert server.act("blobs invite bob secret carol@example.com", by="bob").to("carol")

    server.submit(b"From: carol@example.com\nSubject: help\n\n", by="carol")
    with server.club.reading() as tx:
        assert export_player(tx, admin.member(tx, "mallory"))["unsent_mail"] == []


def test_one_who_claims_an_address_cannot_undo_its_stop(server):
    server.act("signup mallory secret", by="carol")
    server.reply(server.act("help", by="carol").only, "stop")

    server.act("signoff mallory secret", by="mallory")

    mails = server.act("blobs invite bob secret carol@example.com", by="bob")
    assert mails.only.to == "bob@example.com"


def test_claims_to_an_address_do_not_crowd_out_its_owners_sign_in_link(server):
    for userid in (*(f"mallory{n}" for n in range(5)), "carol"):
        server.act(f"signup {userid} secret", by="carol")
    server.prove("carol")

    server.site().post("/login", userid="carol@example.com", link="yes")

    assert any("carol" in mail.subject for mail in server.new_mail())
