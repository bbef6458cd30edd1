"""Signed, encrypted and winmail.dat mail, and plain text that has lost its line breaks."""

import struct
from datetime import UTC, datetime

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, pkcs7

from tests.intake.mails import MOVE, OLD_MOVE, mail, multipart, part, read, written
from tests.intake.wrapped import (
    ATT_BODY,
    ENVELOPED_DATA,
    SMIME,
    TNEF,
    armour,
    attribute,
    binary,
    clearsigned,
    definite,
    indefinite,
    properties,
    rtf_winmail,
    signed_data,
    variable,
    winmail,
)
from turnpost.server.intake.reading.mime import OverLimit
from turnpost.server.intake.reading.unreadable import DAMAGED, ENCRYPTED, ONLY_FILES, TOO_DEEP

HTML = "Content-Type: text/html"
PLAIN = part(MOVE, "Content-Type: text/plain")
PICTURE = binary(b"picture", "image/png")
WROTE = "On Mon, May 3, 2027 at 9:15 AM Bob <bob@example.net> wrote:"
PLAIN_WINMAIL = winmail(attribute(ATT_BODY, f"{MOVE}\r\n\0".encode()))
RTF_CHARACTERS = (
    rb"{\rtf1\ansicpg1252{\fonttbl{\f1\fcharset204 A;}}"
    rb"caf\'e9 \{\u-10179?\u-8691?\}\line{\f1\'c4\'e0}!}"
)
NAMED_LIST = struct.pack("<HH16sII4sI8s", 0x1003, 0x8001, b"", 1, 2, b"a", 2, b"")


def really_signed(encoding: Encoding, *options: pkcs7.PKCS7Options) -> bytes:
    key = ec.derive_private_key(7, ec.SECP256R1())
    name, day = x509.Name.from_rfc4514_string("CN=Alice"), datetime(2027, 5, 3, tzinfo=UTC)
    certificate = x509.CertificateBuilder(name, name, key.public_key(), 1, day, day)
    builder = pkcs7.PKCS7SignatureBuilder().set_data(PLAIN)
    signer = builder.add_signer(certificate.sign(key, hashes.SHA256()), key, hashes.SHA256())
    return signer.sign(encoding, options)


def signed(raw: bytes, times: int = 1) -> bytes:
    for _ in range(times):
        raw = binary(signed_data(raw), SMIME)
    return raw


READABLE = {
    "clearsigned": mail(clearsigned(f"{MOVE}\n-- \n{OLD_MOVE}")),
    "clearsigned forward": mail(clearsigned(f"{MOVE}\n-----Original Message-----\n{OLD_MOVE}")),
    "clearsigned html": mail(clearsigned(MOVE).replace("\n", "<br>"), HTML),
    "public key": mail(f"{armour('PUBLIC KEY BLOCK')}{MOVE}"),
    "quoted encryption": mail(f"{MOVE}\n{WROTE}\n{armour('MESSAGE')}"),
    "pgp/mime": multipart("signed", PLAIN, binary(b"a", "application/pgp-signature")),
    "detached": really_signed(Encoding.SMIME, pkcs7.PKCS7Options.DetachedSignature),
    "der": binary(really_signed(Encoding.DER), "application/x-pkcs7-mime"),
    "ber": binary(signed_data(PLAIN, 5), SMIME),
    "signed thrice": signed(PLAIN, 3),
    "signed with a photo": signed(multipart("mixed", PLAIN, binary(bytes(600_000), "image/png"))),
    "signed beside a footer": multipart("mixed", signed(PLAIN), part("Example Ltd")),
    "signed document": multipart("mixed", PLAIN, binary(b"a", SMIME.replace("smime.", "tax."))),
    "signed winmail": signed(binary(PLAIN_WINMAIL, TNEF)),
    "winmail": binary(PLAIN_WINMAIL + b"\r\n", TNEF),
    "winmail by name": multipart(
        "mixed", part(""), binary(PLAIN_WINMAIL, "application/octet-stream; name=WINMAIL.DAT")
    ),
    "damaged winmail beside text": multipart("mixed", PLAIN, binary(b"junk", TNEF)),
    "winmail unicode": binary(
        winmail(properties(NAMED_LIST, variable(0x1000, f"{MOVE}\0".encode("utf-16-le"), 0x1F))),
        TNEF,
    ),
    "winmail html": binary(
        winmail(properties(variable(0x1013, f"{MOVE}<blockquote>{OLD_MOVE}".encode()))), TNEF
    ),
    "winmail rtf": binary(
        rtf_winmail(rb"{\rtf1{\fonttbl{\f0 Arial;}}{\*\x y}\f0 %b\par}" % MOVE.encode()),
        TNEF,
    ),
    "winmail html in rtf": binary(
        rtf_winmail(
            rb"{\rtf1\fromhtml1{\*\htmltag64 <p>}\htmlrtf {\htmlrtf0 %b\htmlrtf\par}\htmlrtf0 "
            rb"{\b From:} Bob <bob@example.net>\line {\b Sent:} 3 May 2027\par %b}"
            % (MOVE.encode(), OLD_MOVE.encode())
        ),
        TNEF,
    ),
}


@pytest.mark.parametrize("name", READABLE)
def test_wrapped_text_is_read(name: str) -> None:
    letter = read(READABLE[name])
    assert (letter.lines, letter.unreadable) == ((MOVE,), None)


def test_only_signed_text_loses_its_dash_escapes() -> None:
    assert written(mail(clearsigned("- one") + "- two")) == ["- one", "- two"]


def test_winmail_text_is_in_its_code_page() -> None:
    body = attribute(ATT_BODY, "Привет".encode("cp1251"))
    assert written(binary(winmail(body, code_page=1251), TNEF)) == ["Привет"]


def test_rtf_characters_are_decoded() -> None:
    assert written(binary(rtf_winmail(RTF_CHARACTERS), TNEF)) == ["café {😍}", "Да!"]


UNREADABLE = {
    "s/mime": (ENCRYPTED, binary(indefinite(0x30, definite(6, ENVELOPED_DATA)), SMIME)),
    "pgp/mime": (ENCRYPTED, multipart("encrypted", part("Version: 1"), part(armour("MESSAGE")))),
    "pgp/mime from exchange": (
        ENCRYPTED,
        multipart("mixed", part(""), binary(b"Version: 1", "application/pgp-encrypted")),
    ),
    "inline pgp": (ENCRYPTED, mail(f"Hello,\n\n{armour('MESSAGE')}\nAlice")),
    "signed inline pgp": (ENCRYPTED, signed(part(armour("MESSAGE")))),
    "rpmsg": (
        ENCRYPTED,
        multipart("mixed", part("Sign in."), binary(b"a", "application/x; name=message.rpmsg")),
    ),
    "cut s/mime": (DAMAGED, binary(signed_data(PLAIN)[:100], SMIME)),
    "cut winmail": (DAMAGED, binary(PLAIN_WINMAIL[:-6], TNEF)),
    "bad rtf": (DAMAGED, binary(winmail(properties(variable(0x1009, b"junk" * 8))), TNEF)),
    "many layers": (TOO_DEEP, signed(PLAIN, 4)),
    "picture": (ONLY_FILES, PICTURE),
    "picture from a phone": (ONLY_FILES, multipart("mixed", PICTURE, part("Sent from my iPad"))),
    "text file": (ONLY_FILES, multipart("mixed", part(MOVE, "Content-Disposition: attachment"))),
    "file in winmail": (
        ONLY_FILES,
        binary(winmail(attribute(ATT_BODY, b""), attribute(0x69002, bytes(14), level=2)), TNEF),
    ),
}


@pytest.mark.parametrize("name", UNREADABLE)
def test_an_unreadable_mail_says_why_and_keeps_its_subject(name: str) -> None:
    reason, raw = UNREADABLE[name]
    letter = read(b"Subject: list\r\n" + raw)
    assert (letter.unreadable, letter.lines, letter.subject) == (reason, (), "list")


@pytest.mark.parametrize(
    "raw",
    [
        mail(""),
        multipart("signed", part(""), binary(b"a", "application/pgp-signature")),
        multipart(
            "related", part("<blockquote>a", HTML), binary(b"a", "image/png", "Content-ID: 1")
        ),
    ],
    ids=["empty", "signed", "quoted picture"],
)
def test_a_mail_with_nothing_new_is_not_unreadable(raw: bytes) -> None:
    assert read(raw).unreadable is None


def test_the_limits_hold_inside_a_signature() -> None:
    with pytest.raises(OverLimit, match="Too many MIME parts"):
        read(signed(multipart("mixed", *[PLAIN] * 201)))


@pytest.mark.parametrize("glue", ["", " "])
def test_html_is_read_where_the_plain_part_lost_its_breaks(glue: str) -> None:
    html = part(f"<div>{MOVE}</div><div>Good luck</div>", HTML)
    raw = multipart("alternative", part(f"{MOVE}{glue}Good luck"), html)
    assert written(raw) == [MOVE, "Good luck"]


def test_a_link_in_the_plain_part_is_no_lost_break() -> None:
    plain = "Look here <https://example.net/>"
    assert written(multipart("alternative", part(plain), part("Look <a>here</a>", HTML))) == [plain]


@pytest.mark.parametrize(
    "rest",
    [
        "Sent from my Galaxy-------- Original message --------From: Bob <bob@example.net> ",
        "Sent from my Galaxy\n-------- Original message --------From: Bob <bob@example.net>\n",
        f"{'_' * 32}From: Bob <bob@example.net>Sent: 3 May 2027To: Alice",
        WROTE,
        f" Sent from my iPhone {WROTE} > ",
        "Am 03.05.2027 um 09:15 schrieb Bob <bob@example.net>:",
    ],
)
def test_an_old_mail_that_starts_within_a_line_is_cut(rest: str) -> None:
    assert written(mail(f"{MOVE}{rest}{OLD_MOVE}")) == [MOVE]
