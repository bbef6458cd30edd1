"""Keeps the table of 3x3 Gobblers in the user's cache folder, and builds it when needed.

No table ships with Turnpost. A file that is missing, damaged or of another format is built again.
Each move looks at the file's inode, size and time of change, and verifies the checksum only if one
of them differs. If two processes need the table at once, the second waits and builds nothing.
Only a complete file gets the table's name.
"""

import fcntl
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from platformdirs import user_cache_path

from turnpost.games.gobblet.table import Table, is_sound, pack

#: The share of a build that solving takes; packing takes the rest.
_SOLVING = 0.85


def table_path() -> Path:
    return user_cache_path("turnpost") / "gobblers.table"


def stored_table() -> Table | None:
    """None if the file is missing, damaged or of another format. Only a changed file is read."""
    path = table_path()
    try:
        status = path.stat()
        # Unlike the time of modification, the time of change cannot be set back.
        return _read(path, (status.st_ino, status.st_size, status.st_ctime_ns))
    except OSError:
        return None


def prepared_table(progress: Callable[[float], None] | None = None) -> Table:
    """The stored table, built first if need be. OSError if it cannot be written."""
    report = progress or (lambda _: None)
    if not (table := stored_table()):
        path = table_path()
        with _locked(path.parent):
            # Whoever held the lock may have built it.
            if not (table := stored_table()):
                # A folder that cannot be written should fail now, and not after the work.
                tempfile.TemporaryFile(dir=path.parent).close()
                data = build(report)
                _write(path, data)
                table = Table(data)
    report(1.0)
    return table


def build(progress: Callable[[float], None]) -> bytes:
    # It is imported here, so that only a process that solves pays for NumPy.
    from turnpost.games.gobblet.solver import solve

    return pack(solve(lambda done: progress(done * _SOLVING)))


@lru_cache(maxsize=1)
def _read(path: Path, _state: tuple[int, int, int]) -> Table | None:
    data = path.read_bytes()
    return Table(data) if is_sound(data) else None


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """The lock is on the folder itself: it needs no file, and ends with the process."""
    folder.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def _write(path: Path, data: bytes) -> None:
    # The name is fixed, so that the next build replaces what a killed one has left.
    draft = path.with_suffix(".part")
    try:
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
