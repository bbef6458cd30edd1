"""Fuzz the command language against a real club: any text must get a 250, never a fault.

pip install atheris
python -m tests.benchmarks.fuzz_commands -max_total_time=600 -timeout=20
"""

import sys
import tempfile
from datetime import timedelta
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["turnpost.server.commands", "turnpost.games"]):
    from turnpost.server.actions.player import ACTIONS

from tests.harness import Clock
from tests.mails import ADDRESS
from turnpost.server.club.opening import open_club
from turnpost.server.config.settings import Settings
from turnpost.server.intake.arrival import Arrival
from turnpost.server.intake.reception import receive

NAMES = [c.name.replace("GAME", game) for c in ACTIONS for game in ("blobs", "gobblet")]
WORDS = ["1 alice secret", "2 alice secret", "alice secret", "bob secret", "alice bob", "\n"]
WORDS += ["1", "2", "cup", "a1", "L5", "if", "then", "-swap"]


def send(club, subject: bytes, body: bytes = b"") -> None:
    club.clock.now += timedelta(minutes=10)  # So that no budget ends the search.
    raw = b"From: alice@example.com\r\nSubject: %b\r\n\r\n%b" % (subject, body)
    answer = receive(club, Arrival(raw, "alice@example.com", (ADDRESS,)))
    assert answer.code == 250, answer


def as_text(data: bytes) -> bytes:
    """Bytes from 128 up to a point stand for names and words, which chance would seldom spell."""
    stock = [f" {word} ".encode() for word in (*WORDS, *dict.fromkeys(NAMES))]
    return b"".join(stock[b - 128] if 0 <= b - 128 < len(stock) else bytes([b]) for b in data)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(address=ADDRESS, data_dir=Path(folder))
        club = open_club(settings, create=True, clock=Clock())
        for line in (b"signup alice secret", b"signup bob secret"):
            send(club, line)
        for game in (b"blobs", b"gobblet"):
            send(club, game + b" challenge alice bob")

        def one_input(data: bytes) -> None:
            text = as_text(data)
            if b"signoff" not in text and b"change" not in text:  # Alice must stay able to log in.
                send(club, *text.split(b"\n", 1))
                send(club, b"", data)

        atheris.Setup(sys.argv, one_input)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
