"""Sender, Subject, Message-IDs and tags."""

import pytest

from tests.intake.mails import MOVE, mail, part, read


@pytest.mark.parametrize(
    ("field", "sender"),
    [
        ("Alice <Alice@Example.NET>", "alice@example.net"),
        ("alice@example.net (Alice <bob@example.net>)", "alice@example.net"),
        ('"Bob <bob@example.net>" <alice@example.net>', "alice@example.net"),
        ("bob@example.net <alice@example.net>", "alice@example.net"),
        ('Smith, "Alice\r\n <alice@example.net>', "alice@example.net"),
        ("Alice Smith alice@example.net", "envelope@example.net"),
        ('"=?utf-8?q?=C3=84lice?=" <alice@example.net>', "alice@example.net"),
        ("=?utf-8?q?=3Cbob=40example.net=3E?= <alice@example.net>", "alice@example.net"),
        ("Club: alice@example.net, bob@example.net;", "alice@example.net"),
        ("<@relay.example:alice@example.net>", "alice@example.net"),
        ("alice@bücher.example", "alice@xn--bcher-kva.example"),
        ("älice@example.net", "envelope@example.net"),
        ('"alice"@example.net', "alice@example.net"),
        ('"not alice"@example.net', "envelope@example.net"),
        ("Alice", "envelope@example.net"),
        ("alice@", "envelope@example.net"),
    ],
)
def test_replies_go_to_from_or_else_the_envelope(field: str, sender: str) -> None:
    assert read(part("", f"From: {field}")).sender == sender


@pytest.mark.parametrize(
    ("field", "subject"),
    [
        ("Re: [EXTERNAL] blobs\r\n\tmove", "Re: [EXTERNAL] blobs move"),
        ("=?utf-8?Q?caf=C3?=\r\n =?UTF-8?B?qQ?= au lait", "café au lait"),
        ("=?iso-8859-1?q?=E9_?= =?koi8-r?q?=F1?=", "é Я"),
        ("=?nonsense?q?help?=", "help"),
        ("=?utf-8?q?help=0D=0ABcc:_bob=00?=", "help  Bcc: bob"),
        ("=?utf-7?q?help+2AA-?=", "=?utf-7?q?help+2AA-?="),
        ("café\u200b", "café"),
    ],
)
def test_the_subject_is_decoded_onto_one_line(field: str, subject: str) -> None:
    assert read(mail("", f"Subject: {field}")).subject == subject


def test_a_broken_line_hides_no_field_below_it() -> None:
    letter = read(
        mail(
            "d3",
            "From alice Mon May 3",
            "not a field",
            "X: a\rFrom: bob@example.net",
            f"SUBJECT: {MOVE}",
        )
    )
    assert (letter.sender, letter.subject, letter.lines) == ("alice@example.net", MOVE, ("d3",))


@pytest.mark.parametrize(
    ("field", "message_id"),
    [
        ("\r\n <A1@example.net> (comment)", "<A1@example.net>"),
        ("<[a1]@example.net>", "<[a1]@example.net>"),
        ("a1@example.net", "<a1@example.net>"),
        ("<>", None),
        ("<é@example.net>", None),
    ],
)
def test_the_message_id_is_safe_for_a_header(field: str, message_id: str | None) -> None:
    assert read(mail("", f"Message-ID: {field}")).message_id == message_id


def test_a_mail_answers_its_in_reply_to_or_else_its_last_reference() -> None:
    references = "References: <1@a>\r\n <2@a>"
    assert read(mail("", references, "In-Reply-To: <3@a>")).answers == "<3@a>"
    assert read(mail("", references)).answers == "<2@a>"
    assert read(mail()).answers is None


def test_tags_come_from_the_envelope_first_and_only_from_our_address() -> None:
    raw = mail(
        "", "To: Games <GAMES+two@Example.org>, games+no@example.com", "Cc: a+no@example.org"
    )
    recipients = ["games@example.org", "games+one@example.org", "games+one@example.org"]
    assert read(raw, recipients=recipients).tags == ("one", "two")
