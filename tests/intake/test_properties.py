"""What holds for any input."""

from contextlib import suppress
from encodings.aliases import aliases

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.intake.mails import MOVE, assert_sound, mail, read
from turnpost.server.config.settings import Settings
from turnpost.server.intake.reading.mime import OverLimit
from turnpost.server.intake.smtp.capacity import Capacity
from turnpost.server.intake.smtp.data import DataBuffer

quick = settings(derandomize=True, database=None, deadline=None, max_examples=150)

SYNTAX = [
    *(b"\nFrom: ", b"\nSubject: ", b"\nMessage-ID: ", b"\nTo: games+", b"@example.org", b"\n\n"),
    *(b"\nContent-Type: multipart/mixed; boundary=b\n", b"\n--b\n", b"\nContent-Type: text/html\n"),
    *(b"\nContent-Transfer-Encoding: base64\n", b"=?utf-7?b?", b"?=", b"<div>", b"<", b">", b'"'),
]


@pytest.mark.slow
@quick
@given(st.lists(st.sampled_from(SYNTAX) | st.binary(max_size=12), max_size=30), st.text())
def test_any_bytes_give_a_letter_or_name_a_limit(pieces: list[bytes], mail_from: str) -> None:
    with suppress(OverLimit):
        assert_sound(read(b"".join(pieces), mail_from, [mail_from]))


@pytest.mark.slow
@quick
@given(st.sampled_from(sorted(aliases)), st.binary())
def test_any_charset_label_gives_a_letter(label: str, body: bytes) -> None:
    assert_sound(read(mail(body, f"Content-Type: text/plain; charset={label}")))


@pytest.mark.slow
@quick
@given(st.lists(st.text()))
def test_nothing_quoted_survives_or_hides_the_command(lines: list[str]) -> None:
    quote = "".join(f"> {piece}\n" for line in lines for piece in line.splitlines())
    assert read(mail(f"{quote}{MOVE}\n{quote}")).lines == (MOVE,)


@pytest.mark.slow
@quick
@given(st.lists(st.text(".a\r\n", max_size=4)), st.integers(1, 9))
def test_a_transfer_is_the_same_however_it_is_split(lines: list[str], size: int) -> None:
    raw = "".join(f"{line}\r\n" for line in lines).encode()
    wire = (b"\r\n" + raw).replace(b"\r\n.", b"\r\n..")[2:] + b".\r\nQUIT"
    transfer = DataBuffer(Capacity(Settings()), mail_bytes=len(raw))
    while (rest := transfer.feed(wire[:size])) is None:
        wire = wire[size:]
        assert wire
    assert (transfer.finish(), rest + wire[size:]) == (raw, b"QUIT")
