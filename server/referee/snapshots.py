"""Positions kept as files, so that a long game need not be replayed from its first move.

A snapshot only saves time, and any of them may be deleted. Its name is a digest of all that the
position follows from: the code, the options and every move. So an undo, a restore or an upgrade
leads to another name, and none goes stale.

To unpickle a file is to run it. So the files lie outside the data folder, where no backup or
record can put one, and each is signed with a key from the club's secret, which no other user has.
"""

import hashlib
import hmac
import pickle
import sys
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

from turnpost.games import Game, Position
from turnpost.games.interface import advance

#: It is set when a club opens. Without it, nothing is saved or loaded.
signing_key = b""
MOST_BYTES = 100_000_000
_SIGNATURE_BYTES = 32
#: Even the smallest file takes so much of a disk.
_BLOCK_BYTES = 4096


def folder() -> Path:
    return user_cache_path("turnpost") / "positions"


def save(
    game: Game, options: tuple[str, ...], moves: tuple[str, ...], before: Position, after: Position
) -> None:
    """Keep the position after these moves, with the one before the last of them."""
    # A full disk or a position that does not pickle costs only time.
    with suppress(Exception):
        data = pickle.dumps((before, after))
        if signing_key and _are_alike(pickle.loads(data)[1], after):
            file = _file_of(game, options, moves)
            _write_privately(file, _signature(file, data) + data)


def load(game: Game, options: tuple[str, ...], moves: tuple[str, ...]) -> Position | None:
    """The position after these moves, if a sound snapshot holds it."""
    with suppress(Exception):
        file = _file_of(game, options, moves)
        stored = file.read_bytes()
        signature, data = stored[:_SIGNATURE_BYTES], stored[_SIGNATURE_BYTES:]
        if signing_key and hmac.compare_digest(signature, _signature(file, data)):
            # A position may hold what is true in only one process, such as the hash of a string.
            # Playing the last move again finds that out.
            before, after = pickle.loads(data)
            position = advance(game, before, moves[-1])
            return position if position == after else None
    return None


def prune() -> None:
    """Delete the oldest, until the rest fit within MOST_BYTES."""
    with suppress(OSError):  # Another server of this user may be pruning too.
        files = {file: file.stat() for file in folder().iterdir()}
        total = 0
        for file in sorted(files, key=lambda file: files[file].st_mtime, reverse=True):
            total += max(files[file].st_size, _BLOCK_BYTES)
            if total > MOST_BYTES:
                file.unlink()


@cache
def code_version() -> str:
    """It changes with any file that this process has imported: a game's, a library's or ours."""
    digest = hashlib.sha256(sys.version.encode())
    for _, module in sorted(sys.modules.items()):
        if name := getattr(module, "__file__", None):
            with suppress(OSError):
                status = Path(name).stat()
                # Unlike the time of modification, the time of change cannot be set back.
                digest.update(ascii((name, status.st_size, status.st_ctime_ns)).encode())
    return digest.hexdigest()


def _are_alike(copy: Position, original: Position) -> bool:
    """A copy can differ, as when a game tells its pieces apart with `is`."""
    return copy == original and list(copy.moves()) == list(original.moves())


def _file_of(game: Game, options: tuple[str, ...], moves: tuple[str, ...]) -> Path:
    # The digest is keyed, so that no one can test a guess at hidden dice against a name.
    facts = ascii(("name", code_version(), type(game), options, moves))
    return folder() / hmac.digest(signing_key, facts.encode(), "sha256").hex()


def _signature(file: Path, data: bytes) -> bytes:
    """It covers the name, so that one snapshot cannot be passed off as another."""
    return hmac.digest(signing_key, file.name.encode() + data, "sha256")


def _write_privately(file: Path, data: bytes) -> None:
    """A position may hold hidden dice, so only we may read it, as with the database."""
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=file.parent, delete=False) as draft:
        draft.write(data)
    Path(draft.name).replace(file)
