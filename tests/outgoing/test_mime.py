"""What we compose, the standard library reads back as it was meant."""

import email.policy
import re
from email.header import decode_header, make_header

import dkim
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from turnpost.server.config.settings import Settings
from turnpost.server.outgoing.mime import compose
from turnpost.server.outgoing.signing import DkimKey, make_key
from turnpost.server.store import Outgoing

SETTINGS = Settings(address="games@example.org")
RUSSIAN = "Клуб любителей настольных игр по переписке имени Чигорина"
LONG_ID = f"<{'x' * 890}@example.com>"
LONG_HEADERS = {
    "Message-ID": f"<r-{'a' * 90}@example.org>",
    "In-Reply-To": "<=?utf-8?q?a?=@example.com>",
    "References": f"<board-1@example.org> {LONG_ID} <ref.r-{'a' * 90}@example.org>",
    "List-Unsubscribe": f"<mailto:games+{'u' * 70}@example.org>, <https://example.org/{'u' * 70}>",
}


def composed(*, club=SETTINGS, png=None, **fields):
    usual = {"recipient": "bob@example.com", "subject": "Hello", "text": "Hello\n", "headers": {}}
    return compose(Outgoing(**usual | fields), club, png)


def read(raw):
    return email.message_from_bytes(raw, policy=email.policy.default)


def contents(raw):
    return [part.get_payload(decode=True) for part in read(raw).walk() if not part.is_multipart()]


@pytest.mark.slow
@settings(derandomize=True, database=None, deadline=None, max_examples=30)
@given(st.text(), st.text(min_size=1), st.binary())
@example("Grüße\nBcc: mallory@example.net", "x" * 2000, b"")
@example("a =?utf-8?q?b=0ABcc:_mallory@example.net?=", "From me\n", b"")
@example("word " * 400, "a\n--=====--\nb\r.\n", b"png")
@example("", "a\n--=_part_alternative\nb\n--=_part_mixed--\n", b"png")
def test_any_words_come_back_whole(subject, text, png):
    raw = composed(subject=subject, text=text, html=text, attachment=["a-1.json", text], png=png)

    mail, (plain, html, *picture, attached) = read(raw), contents(raw)
    assert plain.splitlines() == html.splitlines() == text.encode().splitlines()
    assert (picture, attached) == ([png] if png else [], text.encode())
    assert mail.keys() == ["From", "To", "Subject", "MIME-Version", "Content-Type"]
    assert mail["Subject"].split() == subject.split()
    assert not any(part.defects for part in mail.walk())
    assert raw.isascii() and max(map(len, raw.split(b"\r\n"))) <= 998
    assert not re.search(rb"[\r\n]", raw.replace(b"\r\n", b""))


def test_a_long_cyrillic_name_is_split_into_short_encoded_words():
    club = Settings(name=RUSSIAN, address="games@example.org")

    raw = composed(club=club, subject=f"{RUSSIAN}: welcome, bob")

    assert max(map(len, re.findall(rb"=\?\S+\?=", raw))) <= 75
    assert max(map(len, raw.splitlines())) <= 76
    sender = decode_header(email.message_from_bytes(raw)["From"])
    assert str(make_header(sender)) == f"{RUSSIAN} <games@example.org>"
    assert read(raw)["Subject"] == f"{RUSSIAN}: welcome, bob"


def test_the_lines_of_text_in_base64_end_in_crlf():
    text = "Grüße\nvon Bob\n"

    raw = composed(text=text, html=text, attachment=["board-1.txt", text])

    assert raw.count(b"Content-Transfer-Encoding: base64") == 3
    assert contents(raw) == ["Grüße\r\nvon Bob\r\n".encode()] * 3


def test_long_ids_and_links_are_written_as_they_are():
    raw = composed(headers=LONG_HEADERS)

    assert max(map(len, raw.splitlines())) <= 998
    unfolded = raw.decode().replace("\r\n ", " ").splitlines()
    assert {f"{name}: {value}" for name, value in LONG_HEADERS.items()} <= set(unfolded)


def test_a_signature_over_folded_headers_and_every_kind_of_part_verifies(tmp_path):
    make_key(tmp_path / "dkim.pem")
    club = Settings(name=RUSSIAN, address="games@example.org")
    key = DkimKey.load(tmp_path / "dkim.pem", club)
    parts = {"html": RUSSIAN, "png": b"png", "attachment": ["board-1.json", "{}"]}

    signed = key.sign(composed(club=club, subject=RUSSIAN, headers=LONG_HEADERS, **parts))

    assert dkim.verify(signed, dnsfunc=lambda name, timeout: key.dns_text.encode())
