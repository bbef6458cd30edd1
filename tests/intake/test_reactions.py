"""Reactions and read receipts are a machine's mail."""

import pytest

from tests.intake.mails import MOVE, mail, multipart, part, read
from tests.intake.wrapped import ATT_CLASS, SMIME, TNEF, attribute, binary, signed_data, winmail
from turnpost.server.commands.incoming_mail import Author

OLD = "\n________\nFrom: Turnpost <games@example.org>\nSent: 9 March 2027\n\nYour move."
RECEIPT = multipart(
    "report", part("Seen"), part("", "Content-Type: message/disposition-notification")
)
READ = "Your message\n\n  To: Alice\n  Subject: Board 1\n\n was read on 9 March 2027 08:41."
MAILS = {
    "outlook": mail(f"[like]  Alice Example reacted to your message:{OLD}"),
    "outlook in any language": mail(f"[heart] Alice reageeris teie sõnumile:{OLD}"),
    "outlook html": mail(
        "<td><img alt=like><td><b>Example, Alice</b> reacted to your message:",
        "Content-Type: text/html",
    ),
    "outlook below a banner": mail(f"[EXTERNAL]\n\nAlice hat auf Ihre Nachricht reagiert:{OLD}"),
    "gmail": multipart(
        "alternative", part("👍"), part("{}", "Content-Type: text/vnd.google.email-reaction+json")
    ),
    "gmail text": mail("👍\n\nAlice Example reacted via Gmail\n<https://example.net/>\n\n> old"),
    "rfc 9078": mail("👍", "Content-Disposition: Reaction"),
    "phone": mail("Liked “Your move.”"),
    "receipt in a mixed part": multipart("mixed", RECEIPT, part("Example Ltd"), boundary="outer"),
    "signed receipt": binary(signed_data(RECEIPT), SMIME),
    "receipt in winmail": binary(winmail(attribute(ATT_CLASS, b"REPORT.IPM.Note.IPNRN\0")), TNEF),
    "receipt in prose": mail(READ),
    "receipt by subject": mail("Ihre Nachricht\n\nwurde gelesen.", "Subject: Gelesen: Board 1"),
}


@pytest.mark.parametrize("name", MAILS)
def test_a_reaction_or_receipt_is_a_machines(name: str) -> None:
    assert read(MAILS[name]).author is Author.MACHINE


@pytest.mark.parametrize(
    "raw",
    [
        mail("👍"),
        mail("I reacted to your message"),
        mail("Funny how Bob reacted to your message."),
        mail(f"Bob reacted to your message:\n{MOVE}"),
        mail("Your message was read with joy"),
        mail(MOVE, "Subject: Read: my best move"),
        mail(MOVE, "Disposition-Notification-To: alice@example.net"),
        multipart("mixed", part(MOVE), part(RECEIPT, "Content-Type: message/rfc822"), boundary="b"),
    ],
)
def test_a_person_may_speak_of_them(raw: bytes) -> None:
    assert read(raw).author is Author.PERSON
