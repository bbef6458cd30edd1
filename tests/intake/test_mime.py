"""Choosing and decoding the text part, and the limits on a mail's structure."""

from base64 import encodebytes

import pytest

from tests.intake.mails import MOVE, OLD_MOVE, mail, multipart, part, read, written
from turnpost.server.intake.reading.mime import OverLimit

PLAIN = part(MOVE, "Content-Type: text/plain")
HTML = part(f"<p>{MOVE}", "Content-Type: text/html")
OLD_HTML = part(f"<p>{OLD_MOVE}", "Content-Type: text/html")
PICTURE = part("AAAA", "Content-Type: image/png")
BASE64 = "Content-Transfer-Encoding: BASE64"
FLOWED = "Content-Type: text/plain; format=flowed"
MAILS = {
    "plain over html": multipart("alternative", OLD_HTML, PLAIN),
    "empty plain": multipart("alternative", part(" \xa0\r\n"), HTML),
    "related": multipart("alternative", multipart("related", HTML, PICTURE, boundary="edge2")),
    "text below a picture": multipart("mixed", part(""), PICTURE, PLAIN),
    "attachment": multipart("mixed", part(OLD_MOVE, "Content-Disposition: attachment"), PLAIN),
    "inline file": multipart("mixed", PLAIN, part(OLD_MOVE, "Content-Type: text/plain; name*=a")),
    "attached mail": multipart(
        "mixed", PLAIN, part(mail(OLD_MOVE), "Content-Type: message/rfc822")
    ),
    "no closing boundary": multipart("mixed", PLAIN).removesuffix(b"--edge--\r\n"),
    "epilogue": multipart("mixed", PLAIN) + OLD_MOVE.encode(),
    "bare boundary": part(
        f"--=_a\n\n{MOVE}\n--=_a--", "Content-Type: Multipart/Mixed;boundary==_a"
    ),
    "no boundary": part(MOVE, "Content-Type: multipart/mixed"),
    "broken type": part(MOVE, 'Content-Type: ;;="'),
    "no blank line": f"Subject: hello\r\n{MOVE}\r\n".encode(),
    "no header": MOVE.encode(),
    "base64": part(encodebytes(MOVE.encode()), BASE64),
    "base64 unpadded": part(encodebytes(MOVE.encode()).rstrip(b"=\n"), BASE64),
    "quoted-printable": part(
        "blobs mo=\r\nve 12=20alice secret=C2=A0a1", "Content-Transfer-Encoding: quoted-printable"
    ),
    "flowed": part(f"> old \r\nblobs move 12 \r\nalice secret a1 \r\n-- \r\n{OLD_MOVE}", FLOWED),
    "flowed delsp": part("blobs move 12 ali \r\nce secret a1", f"{FLOWED}; DelSp=Yes"),
}


@pytest.mark.parametrize("name", MAILS)
def test_the_text_is_found(name: str) -> None:
    assert written(MAILS[name]) == [MOVE]


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("unknown-8bit", "utf-8", "café"),
        ("windows-874", "cp874", "สวัสดี"),
        ("iso-8859-8-i", "iso8859-8", "שלום"),
        ("ks_c_5601-1987", "cp949", "안녕"),
        ("Shift_JIS", "cp932", "①こんにちは"),
        ("gb2312", "gbk", "謝謝"),
        ("ISO-2022-JP", "iso2022-jp", "こんにちは"),
        ("windows-1251", "cp1251", "Привет"),
        ("iso-8859-1", "cp1252", "“café”"),
        ("us-ascii", "utf-8", "café"),
        ("utf-16", "utf-16", "café"),
        ("zlib", "ascii", "hello"),
    ],
)
def test_any_charset_is_read(label: str, codec: str, text: str) -> None:
    body = encodebytes(f"{MOVE}\r\n{text}".encode(codec))
    assert written(part(body, f'Content-Type: text/plain; charset="{label}"', BASE64)) == [
        MOVE,
        text,
    ]


def test_base64_that_may_have_lost_its_end_gives_no_half_line() -> None:
    pieces = encodebytes(f"Hello.\n{MOVE}a".encode()) + encodebytes(b"0")
    assert b"=\n" in pieces[:-3]
    assert written(part(pieces, BASE64)) == ["Hello."]


def nested(depth: int) -> bytes:
    raw = PLAIN
    for level in range(depth):
        raw = multipart("mixed", raw, boundary=f"edge{level}")
    return raw


def test_a_mail_at_the_limits_is_read() -> None:
    assert written(nested(20)) == [MOVE]
    assert written(multipart("mixed", PLAIN, *[PICTURE] * 199)) == [MOVE]
    assert written(part(MOVE, "X-Pad: " + "a" * 260_000)) == [MOVE]


OVER = {
    "nesting too deep: the limit is 20": [
        nested(21),
        b"Content-Type: message/rfc822\n\n" * 21,
    ],
    "parts: the limit is 200": [multipart("mixed", *[PICTURE] * 201), nested(1500)],
    "Header block too large": [
        part(MOVE, "X-Pad: " + "a" * 270_000),
        part(MOVE, *["X-Pad: a"] * 30_000),
        multipart("mixed", part(MOVE, "X-Pad:" + "\r\n a" * 140_000)),
    ],
}


@pytest.mark.parametrize("limit", OVER)
def test_a_mail_past_a_limit_is_refused_by_name(limit: str) -> None:
    for raw in OVER[limit]:
        with pytest.raises(OverLimit, match=limit):
            read(raw)


def test_text_past_the_limit_is_not_read_and_no_line_is_halved() -> None:
    body = f"{MOVE}\n> ".ljust(256 * 1024 - 10, "x") + f"\n{OLD_MOVE}\n{OLD_MOVE}"
    assert written(mail(body)) == [MOVE]
