"""Finds the mail that has been delivered to a Maildir. It needs no database."""

from contextlib import suppress
from email.parser import HeaderParser
from pathlib import Path


def delivered_for(folder: Path, receipt: str) -> list[Path]:
    """The files in a Maildir that the mail with this receipt caused, oldest first."""
    return sorted(folder.glob(f"[nc][eu][wr]/*_{receipt}.turnpost*"), key=lambda path: path.name)


def recipients_in(folder: Path) -> dict[Path, str]:
    """Each file that we wrote into a Maildir, with the address that it is for."""
    found = {}
    for file in folder.glob("[nc][eu][wr]/*.turnpost*"):
        with suppress(FileNotFoundError):  # A mail client may have moved it meanwhile.
            headers = HeaderParser().parsestr(file.read_text("utf-8", "replace"))
            found[file] = headers.get("To", "").strip()
    return found
