import re
from datetime import timedelta
from urllib.parse import urlsplit

import pytest

from tests.scenes import in_one_scene
from turnpost.server.store import Board

WORK = "alice@work.example"


def recipients_of_a_board(server):
    mails = server.send("blobs challenge bob alice", by="bob")
    return sorted(mail.to for mail in mails if mail.to != "bob@example.com")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("signup Alice other", "is taken"),
        ("signup c secret", "2 to 32"),
        ("signup 9lives secret", "starts with a letter"),
        (f"signup {'c' * 33} secret", "2 to 32"),
        ("signup next secret", "reserved"),
        ("signup computer2 secret", "reserved"),
        ("signup carol abc", "4 to 128"),
        (f"signup carol {'p' * 129}", "4 to 128"),
        ("signup carol two words", "mail address"),
        ("signup carol secret games@example.org", "server's own"),
        ("signup carol secret " + " ".join(f"c{n}@example.net" for n in range(5)), "at most 5"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_signup_is_refused(server, line, cause):
    assert cause in server.refusal(line, by="carol").words
    assert "carol" not in server.send("list blobs").only.text


@in_one_scene(
    ("chosen", "typed"),
    [
        ("it's-me", "it\u2019s\u2013me"),
        ("a--b\u201cc", 'a\u2014b"c'),
        ("caf\u00e9!", "cafe\u0301!"),
        ("пароль.", "пароль"),
        ("-dash", "-dash"),
    ],
)
def test_a_password_is_the_same_as_a_phone_types_it(server, chosen, typed):
    server.send(f"signup carol {chosen}", by="carol")

    mail = server.send(f"blobs tournament create cup carol {typed} -unrated", by="carol").only

    assert mail.subject == "Turnpost: tournament cup"


def test_one_address_may_hold_several_players(server):
    server.send("signup carol secret")

    assert [mail.to for mail in server.send("blobs challenge alice carol")] == [
        "alice@example.com"
    ] * 2


def test_another_address_gets_one_request_and_nothing_else_until_it_replies(start_server):
    server = start_server()
    server.sign_up("bob")
    request = server.send(f"signup alice secret {WORK}").to(WORK)
    again = server.send(f"change address alice secret alice@example.com {WORK}")

    assert again.only.to == "alice@example.com"
    assert recipients_of_a_board(server) == ["alice@example.com"]
    server.reply(request, "yes", by="mallory")
    assert recipients_of_a_board(server) == ["alice@example.com"]
    assert "confirmed" in server.reply(request, "yes").only.subject
    assert recipients_of_a_board(server) == ["alice@example.com", WORK]


def test_old_addresses_stay_until_a_new_one_is_confirmed_and_are_told(server, blobs):
    request = server.send(f"change address alice secret {WORK}").to(WORK)
    assert recipients_of_a_board(server) == ["alice@example.com"]

    assert "has changed" in server.reply(request, "").to("alice").subject
    assert recipients_of_a_board(server) == [WORK]
    server.reply(blobs.to("alice"), "a1")
    assert server.board()["moves"] == []


def test_with_no_address_named_the_senders_is_meant_and_gets_a_request(server):
    mails = server.send("change address alice secret", by=WORK)
    assert recipients_of_a_board(server) == ["alice@example.com"]

    request = mails.about("confirm your address")
    assert "has changed" in server.reply(request, "yes").to("alice").subject
    assert recipients_of_a_board(server) == [WORK]
    assert "wrong password" in server.refusal("change address alice guess", by="mallory").words


def test_in_confirm_mode_a_player_exists_once_the_address_replies(start_server):
    server = start_server(signup="confirm")
    request = server.send("signup alice secret").only

    assert "not confirmed" in server.refusal("blobs challenge alice alice").words
    assert server.reply(request, "ok").only.subject == "Turnpost: welcome, alice"
    assert server.send("blobs challenge alice alice").only.subject == "Blobs board 1: your move"


def test_a_userid_that_was_never_confirmed_is_free_again_after_two_weeks(start_server):
    server = start_server(signup="confirm")
    stale = server.send("signup alice secret", by="mallory").only
    server.skip(days=14)

    request = server.send("signup alice other").only

    assert "welcome" not in server.reply(stale, "ok").only.subject
    assert "welcome" in server.reply(request, "ok").only.subject


def test_in_closed_mode_no_one_signs_up(start_server):
    assert "Ask its admin" in start_server(signup="closed").refusal("signup alice secret").words


def test_changing_the_password_ends_the_old_one(server, blobs):
    server.play("a1 d3")  # The old one is now remembered as verified.

    assert "has changed" in server.send("change password alice secret other").only.subject
    assert "wrong password" in server.refusal("blobs move 1 alice secret b1").words
    assert "4 to 128" in server.refusal("change password alice other x").words
    assert len(server.send("blobs move 1 alice other b1")) == 2


def reset_code(mail):
    return re.search(r"Send: reset alice ([a-z2-7]{16}) ", mail.text)[1]


def test_a_reset_code_goes_only_to_the_player_and_works_once(server, blobs):
    mails = server.send("reset alice", by="mallory")
    code = reset_code(mails.to("alice"))

    assert code not in mails.to("mallory").text
    assert "within the last hour" in server.refusal("reset alice").words
    assert "code is wrong" in server.refusal(f"reset alice {'a' * 16} other").words
    assert "has changed" in server.send(f"reset alice {code.upper()} other").only.subject
    assert "code is wrong" in server.refusal(f"reset alice {code} third").words
    assert len(server.send("blobs move 1 alice other a1")) == 2


def test_a_reset_code_lapses_after_a_day(server):
    code = reset_code(server.send("reset alice").only)
    server.skip(hours=24)

    assert "a day old" in server.refusal(f"reset alice {code} other").words


def test_a_second_reset_code_neither_spoils_the_first_nor_prolongs_it(server):
    codes = []
    for _ in range(3):
        codes.append(reset_code(server.send("reset alice").only))
        server.skip(hours=9)

    assert "a day old" in server.refusal(f"reset alice {codes[0]} other").words
    assert "has changed" in server.send(f"reset alice {codes[1]} other").only.subject
    for code in codes[1:]:
        assert "code is wrong" in server.refusal(f"reset alice {code} third").words


def test_signing_off_resigns_erases_and_keeps_the_userid(server, blobs):
    server.move("alice", "a1", body="my own words")
    server.play("d3")

    mails = server.send("signoff alice secret")

    assert mails.subjects == [
        ("alice", "Turnpost: goodbye, alice"),
        ("bob", "Blobs board 1: bob won"),
    ]
    assert "my own words" not in server.send("blobs showas bob secret 1", by="bob").only.text
    assert "alice" in server.send("blobs history bob", by="bob").only.text
    assert "is taken" in server.refusal("signup alice other").words
    assert "signed off" in server.refusal("blobs challenge bob alice", by="bob").words
    with server.club.database.engine.connect() as connection:
        assert connection.exec_driver_sql("SELECT email FROM addresses").all() == [
            ("bob@example.com",)
        ]


def test_format_text_sends_no_html(server, blobs):
    server.send("set bob secret FORMAT=Text", by="bob")

    mails = server.move("alice", "a1")

    assert mails.to("bob").message.get_content_type() == "text/plain"
    assert mails.to("alice").html


def test_copies_off_spares_the_mail_after_ones_own_move(server, blobs):
    server.send("set alice secret copies=off")

    assert server.move("alice", "a1").only.to == "bob@example.com"
    assert len(server.move("bob", "d3")) == 2


@in_one_scene("words", ["mail=weekly", "colour=red", "mail", "format=text mail=no"])
def test_a_bad_setting_is_refused_and_none_is_changed(server, words):
    server.refusal(f"set alice secret {words}")

    assert "format=html" in server.send("set alice secret copies=on").only.text


def test_a_daily_digest_takes_the_place_of_each_mail(server, blobs):
    server.send("set bob secret mail=daily", by="bob")
    assert server.move("alice", "a1", body="your turn").only.to == "alice@example.com"

    digest = server.wait(days=1).only

    assert digest.subject == "Turnpost: your daily digest"
    assert "alice: your turn" in digest.text
    server.send("", "d3", by="bob", to=re.search(r"mailto:(\S+)\?", digest.text)[1])
    assert server.board()["moves"] == ["a1", "d3"]
    assert [mail for mail in server.wait(days=2) if mail.to.startswith("bob")] == []


def test_list_unsubscribe_needs_no_password(server, blobs):
    assert blobs.to("alice").message["List-Unsubscribe"] is None
    link = urlsplit(blobs.to("bob").message["List-Unsubscribe"].strip("<>"))

    server.send("unsubscribe", by="bob", to=link.path, headers={"Auto-Submitted": "auto-replied"})

    assert server.move("alice", "a1").only.to == "alice@example.com"


def test_an_answer_of_no_confirms_nothing(server):
    request = server.send(f"signup carol secret {WORK}").to(WORK)

    assert "confirmed" not in server.reply(request, "No, that was not me.").only.subject


def test_an_address_can_be_taken_up_again(server):
    for _ in range(2):
        server.reply(server.send(f"change address alice secret {WORK}").to(WORK), "yes")
        assert recipients_of_a_board(server) == [WORK]
        server.reply(server.send("change address alice secret").about("confirm your"), "yes")


def test_one_who_once_unsubscribed_can_still_sign_up(start_server):
    server = start_server(signup="confirm")
    request = server.send(f"signup alice secret {WORK}").to(WORK)
    server.send("unsubscribe", by=WORK, to=urlsplit(request.message["List-Unsubscribe"][1:-1]).path)

    assert "confirm" in server.send("signup carol secret", by=WORK).only.subject


def test_a_game_that_is_no_longer_installed_traps_no_one(server, blobs):
    server.play("a1 d3")
    server.club.run(lambda tx: setattr(tx.session.get(Board, 1), "game", "halma"))

    assert "not installed" in server.refusal("blobs show 1").words
    assert "no such boards. Sent" in server.send("all show alice").only.words
    assert server.wait(days=30, step=timedelta(days=10)) == []
    mails = server.send("signoff alice secret")
    assert mails.subjects == [
        ("alice", "Turnpost: goodbye, alice"),
        ("bob", "Halma board 1: cancelled"),
    ]
    assert server.board()["status"] == "cancelled"
