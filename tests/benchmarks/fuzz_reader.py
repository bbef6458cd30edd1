"""Fuzz the mail reader: any bytes must give a sound Letter or OverLimit.

    pip install atheris
    mkdir corpus
    python -m tests.benchmarks.fuzz_reader TARGET corpus [FOLDER...] -max_total_time=600 -timeout=5

TARGET is `mail`, `text` or `wrappings`. The first folder gets the target's seeds, and collects
what the fuzzer finds; the others are only read. Each input goes to every parser of its target.
The reader runs without the server's deadline here, so a damaged winmail.dat can end a run by its
timeout. That is no fault.
"""

import struct
import sys
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import atheris

# Only the reader is instrumented, so that coverage of the libraries does not steer the search.
with atheris.instrument_imports(include=["turnpost"]):
    from turnpost.server.intake.reading import mime

from tests.intake import (
    test_containers,
    test_notices,
    test_reactions,
    test_unmarked_quotes,
    wrapped,
)
from tests.intake.mails import MOVE, SETTINGS, assert_sound, mail, multipart, part, read
from tests.intake.wrapped import SMIME, TNEF, binary

HTML = "Content-Type: text/html"
LONGEST_SEED = 4000


def as_mail(data: bytes) -> Iterator[bytes]:
    """Also as each kind of body, which random headers would seldom let through."""
    yield from (data, mail(data), mail(data, HTML))


def as_text(data: bytes) -> Iterator[bytes]:
    """For PGP, notices, footers, lost line breaks, reactions and doubted text."""
    yield mail(data, "Subject: Re: hello")
    yield mail(wrapped.clearsigned(data.decode(errors="replace")))
    yield multipart("alternative", part(data.replace(b"\n", b"")), part(b"<pre>" + data, HTML))


def as_wrapping(data: bytes) -> Iterator[bytes]:
    """RTF gets a right length and checksum, which no mutation would hit."""
    yield binary(data, SMIME)
    yield binary(data, TNEF)
    yield binary(wrapped.rtf_winmail(rb"{\rtf1" + data, packed=False), TNEF)
    checksum = zlib.crc32(data, 0xFFFFFFFF) ^ 0xFFFFFFFF
    packed = struct.pack("<II4sI", len(data) + 12, 0, b"LZFu", checksum) + data
    yield binary(wrapped.winmail(wrapped.properties(wrapped.variable(0x1009, packed))), TNEF)


def mail_seeds() -> Iterator[bytes]:
    yield from test_containers.READABLE.values()
    yield from (raw for _, raw in test_containers.UNREADABLE.values())
    yield from test_reactions.MAILS.values()


def text_seeds() -> Iterator[bytes]:
    for text in (
        *test_notices.BANNERS,
        *test_notices.FOOTERS,
        *test_notices.APP_FOOTERS,
        *test_unmarked_quotes.IN_ANY_MAIL,
        *test_unmarked_quotes.IN_A_REPLY,
        test_containers.WROTE,
        wrapped.armour("MESSAGE"),
        wrapped.clearsigned("- one\n-- \ntwo"),
        "Sent from my Galaxy-------- Original message --------From: bob@example.net",
    ):
        yield f"d3\n{text}\n{MOVE}\n> old".encode()
    yield from (mime.parse(raw, SETTINGS).data for raw in test_reactions.MAILS.values())


def wrapping_seeds() -> Iterator[bytes]:
    for raw in mail_seeds():
        yield mime.parse(raw, SETTINGS).data
    for source in (test_containers.RTF_CHARACTERS, rb"{\rtf1\fromhtml1{\*\htmltag <p>}\htmlrtf a}"):
        yield source.removeprefix(rb"{\rtf1")
        yield wrapped.compress(source)[16:]


TARGETS = {
    "mail": (as_mail, mail_seeds),
    "text": (as_text, text_seeds),
    "wrappings": (as_wrapping, wrapping_seeds),
}


def main() -> None:
    mails, seeds = TARGETS[sys.argv.pop(1)]
    for number, seed in enumerate(seeds()):
        Path(sys.argv[1], f"seed-{number}").write_bytes(seed[:LONGEST_SEED])

    def read_each(data: bytes) -> None:
        for raw in mails(data):
            with suppress(mime.OverLimit):
                assert_sound(read(raw))

    atheris.Setup(sys.argv, read_each)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
