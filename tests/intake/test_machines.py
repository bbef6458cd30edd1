"""Whose mail it is, and which of ours it reports as failed."""

from base64 import encodebytes

import pytest

from tests.intake.mails import MOVE, mail, multipart, part, read
from turnpost.server.commands.incoming_mail import Author

OUR_ID = "<abc@example.org>"
RETURNED = f"Message-ID: {OUR_ID}\r\nFrom: <games@example.org>\r\n\r\nYour move failed."
DAEMON = "From: MAILER-DAEMON@example.net"


@pytest.mark.parametrize(
    "field",
    [
        "Auto-Submitted: auto-replied",
        "Auto-Submitted: Auto-Notified; owner-email=bob@example.net",
        "Precedence: Bulk",
        "Precedence: junk",
        "Precedence: list",
        "Precedence: auto_reply",
        "Content-Type: multipart/report; report-type=disposition-notification",
        "Return-Path: <>",
        "List-Id: <club.example.net>",
        "List-Unsubscribe: <mailto:leave@example.net>",
        "X-Autoreply: yes",
        "From: MAILER-DAEMON",
        "From: <>",
        "From: Mail Delivery System <mta@example.net>",
        "From: Postmaster@example.net",
        "From: no-reply@example.net",
        "From: shop-donotreply@example.net",
        "From: Games+tag@example.org",
        "Subject: Automatic reply: Board 12",
        "Subject: [EXTERNAL] Out of Office",
        "Subject: Out of Office AutoReply: Board 12",
        "Subject: =?utf-8?q?R=C3=A9ponse_automatique=C2=A0:_Board_12?=",
        "Subject: Undeliverable: Board 12",
    ],
)
def test_one_sign_marks_a_machine(field: str) -> None:
    assert read(mail(MOVE, field)).author is Author.MACHINE


@pytest.mark.parametrize("mail_from", ["", "mailer-daemon@example.net", "games@example.org"])
def test_the_envelope_marks_a_machine(mail_from: str) -> None:
    assert read(mail(MOVE), mail_from).author is Author.MACHINE


def test_mail_that_cannot_be_answered_is_a_machines() -> None:
    letter = read(part(MOVE, "From: Alice"), "alice")
    assert (letter.sender, letter.author) == ("", Author.MACHINE)


@pytest.mark.parametrize(
    "field",
    [
        "Auto-Submitted: No (a person)",
        "Precedence: first-class",
        "X-Auto-Response-Suppress: DR, OOF, AutoReply",
        "From: juno.reply@example.net",
        "From: postmasterson@example.net",
        "From: games@example.net",
        "Subject: Re: Out of office",
        "Subject: Out of office hours I play better",
        "Subject: Automatic replies annoy me",
        "Subject: vacation alice secret 7",
    ],
)
def test_a_person_is_not_taken_for_a_machine(field: str) -> None:
    assert read(mail(f"Precedence: bulk\n{MOVE}", field)).author is Author.PERSON


def test_a_script_is_marked_auto_generated_and_nothing_else() -> None:
    field = "Auto-Submitted: auto-generated"
    assert read(mail(MOVE, field)).author is Author.SCRIPT
    assert read(mail(MOVE, field, "Precedence: bulk")).author is Author.MACHINE


HOP_MARKS = ["Auto-Submitted: auto-forwarded", "X-Auto-Response-Suppress: All"]


@pytest.mark.parametrize("fields", [HOP_MARKS[:1], HOP_MARKS[1:], HOP_MARKS])
def test_a_forwarding_hop_makes_no_machine_of_a_person(fields: list[str]) -> None:
    assert read(mail(MOVE, "Subject: Re: Board 12", *fields)).author is Author.PERSON


@pytest.mark.parametrize("mark", HOP_MARKS)
@pytest.mark.parametrize(
    ("body", "field"),
    [
        (MOVE, f"Message-ID: {OUR_ID}"),
        (MOVE, "Reply-To: games+abc@example.org"),
        (f"-----Original Message-----\n{MOVE}", "Subject: FW: Board 12"),
        ("Thanks.", "Auto-Submitted: auto-replied"),
        ("Paldies.", "Subject: Automātiska atbilde: Board 12"),
        ("I am out of the office until Monday.", "Subject: Re: Board 12"),
    ],
)
def test_a_forwarding_hop_makes_no_person_of_a_machine(mark: str, body: str, field: str) -> None:
    assert read(mail(body, mark, field)).author is Author.MACHINE


def test_exchanges_own_mail_is_no_script() -> None:
    assert read(mail(MOVE, HOP_MARKS[1], "Auto-Submitted: auto-generated")).author is Author.MACHINE


def report(action: str, returned: bytes) -> bytes:
    status = part(f"\r\nAction: {action}\r\n", "Content-Type: message/delivery-status")
    return b"Message-ID: <own@example.org>\r\n" + multipart("report", part("Hi"), status, returned)


@pytest.mark.parametrize(
    "raw",
    [
        report("failed", part(RETURNED, "Content-Type: message/rfc822")),
        report("Failed", part(encodebytes(RETURNED.encode()), "Content-Transfer-Encoding: base64")),
        mail(f"550 No such user\n\n{RETURNED}\nMessage-ID: <abc@example.net>", DAEMON),
        mail("It could not be delivered.", DAEMON, f"In-Reply-To: {OUR_ID}"),
    ],
    ids=["report", "encoded", "prose", "answer"],
)
def test_a_failure_names_our_mail(raw: bytes) -> None:
    assert read(raw, "").bounced == (OUR_ID,)


@pytest.mark.parametrize(
    "raw",
    [
        report("delayed", part(RETURNED, "Content-Type: message/rfc822")),
        report("delivered", part(RETURNED, "Content-Type: message/rfc822")),
        mail(f"An error came up. We will keep\ntrying.\n\n{RETURNED}", DAEMON),
        mail(f"Thank you for your mail.\n\n{RETURNED}", DAEMON),
        mail("I am unable to answer.", "Subject: Out of office", f"In-Reply-To: {OUR_ID}"),
        multipart("report; report-type=feedback-report", part(f"Error\n{RETURNED}")),
    ],
    ids=["delay", "success", "delay in prose", "receipt", "auto-reply", "complaint"],
)
def test_other_machine_mail_is_no_bounce(raw: bytes) -> None:
    assert read(raw, "").bounced == ()


def test_a_bounce_that_a_person_forwards_is_no_bounce() -> None:
    attached = part(report("failed", part(RETURNED)), "Content-Type: message/rfc822")
    letter = read(multipart("mixed", part("What is this?"), attached, boundary="outer"))
    assert (letter.author, letter.bounced) == (Author.PERSON, ())
