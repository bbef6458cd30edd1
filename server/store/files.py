"""Files that hold a secret: for their owner only, whole or absent, and safe from a power cut."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from turnpost.server.config.settings import SetupError


@contextmanager
def private_file(file: Path, *, replace: bool = False) -> Iterator[Path]:
    """Yields a draft, which becomes `file` if the block ends well. Raises SetupError."""
    try:
        if os.path.lexists(file) and not replace:
            raise SetupError(f"{file} exists already, and was left as it is.")
        with tempfile.TemporaryDirectory(prefix=f".{file.name}.", dir=file.parent) as folder:
            draft = Path(folder) / file.name
            draft.touch(mode=0o600)
            yield draft
            sync(draft)
            draft.rename(file)
        sync(file.parent)
    except OSError as error:
        raise SetupError(f"Cannot write {file}: {error.strerror}.") from None


def remove_drafts(file: Path) -> None:
    """Those that a killed process has left of `private_file`. No other may be writing it now."""
    for folder in file.parent.glob(f".{file.name}.*"):
        shutil.rmtree(folder)


@contextmanager
def using_data_dir(folder: Path, *, create: bool) -> Iterator[None]:
    """Turns a failure to use the folder into a SetupError."""
    try:
        if create:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            folder.chmod(0o700)
        yield
    except OSError as error:
        raise SetupError(f"Cannot use the data_dir {folder}: {error.strerror}.") from None


def put_in_maildir(folder: Path, name: str, raw: bytes) -> None:
    # mailbox.Maildir picks its own names, and does not sync the folder.
    for part in ("tmp", "new", "cur"):
        (folder / part).mkdir(mode=0o700, parents=True, exist_ok=True)
    draft = folder / "tmp" / name
    draft.write_bytes(raw)
    sync(draft)
    draft.replace(folder / "new" / name)
    sync(folder / "new")


def sync(path: Path) -> None:
    """Wait until a file, or a folder's list of names, is on the disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
