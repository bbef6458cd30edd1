"""Fuzz the mail reader: any bytes must give a sound Letter or OverLimit, and quickly.

    pip install atheris
    mkdir corpus
    python -m tests.benchmarks.fuzz_reader corpus [MAIL_FOLDER...] -max_total_time=600 -timeout=5

The first folder collects what the fuzzer finds; the others are only read.
"""

import sys
from contextlib import suppress

import atheris

# Only the reader is instrumented, so that coverage of the libraries does not steer the search.
with atheris.instrument_imports(include=["turnpost"]):
    from turnpost.server.intake.reading import OverLimit

from tests.intake.mails import assert_sound, mail, read


def read_three_ways(data: bytes) -> None:
    """As a mail, and as each kind of body, which random headers would seldom let through."""
    for raw in (data, mail(data), mail(data, "Content-Type: text/html")):
        with suppress(OverLimit):
            assert_sound(read(raw))


if __name__ == "__main__":
    atheris.Setup(sys.argv, read_three_ways)
    atheris.Fuzz()
