"""Clubs hold digests of the commands that were sent, so that none runs again behind `Re:`."""

from pathlib import Path

from turnpost.server.commands.lines import read_line

RELEASED = Path(__file__).parent / "cases" / "fingerprints.tsv"


def test_a_command_has_the_fingerprint_that_releases_stored():
    released = dict(row.split("\t") for row in RELEASED.read_text().splitlines())
    assert {line: read_line(line).fingerprint for line in released} == released
