"""Reads each mail in a child process, under one deadline.

A few hostile bytes can keep a parser busy for minutes. One deadline covers all of the parsers,
so that none of them needs a guard of its own.
"""

import resource
from contextlib import suppress
from typing import TYPE_CHECKING

from turnpost.server.commands.incoming_mail import IncomingMail
from turnpost.server.intake.reading import read_mail
from turnpost.server.intake.reading.mime import OverLimit
from turnpost.server.intake.reading.settings import ReadingSettings
from turnpost.server.isolation.processes import Overran, ProcessPool, Raised

if TYPE_CHECKING:  # The child imports this module too, and has no use for pydantic.
    from turnpost.server.config.settings import Settings

DEADLINE_SECONDS = 10.0
# A child may take this much memory, and so many bytes more for each byte that a mail may have.
_BASE_MEMORY = 256 * 1024 * 1024
_MEMORY_PER_BYTE = 25


def _import_reader() -> None:
    """To call this, a new child must import this module. That then counts against no deadline."""


# There are several, so that a slow mail holds up no other sender. Each starts when first needed.
pool = ProcessPool(4, initializer=_import_reader)


def read_in_worker(
    raw: bytes, mail_from: str, recipients: tuple[str, ...], settings: "Settings"
) -> IncomingMail:
    """Raises OverLimit, NoProcess, or CallFailed if the mail hits a bug or its process dies."""
    most_bytes = settings.limits.mail_bytes
    if len(raw) > most_bytes:
        raise OverLimit(f"Mail too large: the limit is {most_bytes} bytes")
    memory = _BASE_MEMORY + _MEMORY_PER_BYTE * most_bytes
    arguments = (raw, mail_from, recipients, reading_settings(settings), memory)
    try:
        result = pool.submit(_read, *arguments, seconds=DEADLINE_SECONDS).result()
    except Overran:
        limit = f"the limit is {DEADLINE_SECONDS:g} seconds"
        raise OverLimit(f"Mail takes too long to read: {limit}") from None
    except Raised as bug:
        if str(bug).startswith("MemoryError"):
            pool.stop()  # Earlier mail may have used the memory up, so the retry starts afresh.
        raise
    if isinstance(result, OverLimit):
        raise result
    return result


def reading_settings(settings: "Settings") -> ReadingSettings:
    limits = settings.limits
    return ReadingSettings(
        addresses=settings.addresses,
        authserv_ids=tuple(settings.authserv_id),
        mime_depth=limits.mime_depth,
        mime_parts=limits.mime_parts,
        header_bytes=limits.header_bytes,
        text_bytes=limits.text_bytes,
        html_tags=limits.html_tags,
        recipients=limits.recipients,
    )


def _read(
    raw: bytes, mail_from: str, recipients: tuple[str, ...], settings: ReadingSettings, memory: int
) -> IncomingMail | OverLimit:
    """This runs in the child. It returns a refusal, since the pool takes any error for a bug."""
    with suppress(ValueError):  # The admin has set a lower limit already.
        _, hard_limit = resource.getrlimit(resource.RLIMIT_DATA)
        resource.setrlimit(resource.RLIMIT_DATA, (memory, hard_limit))
    try:
        return read_mail(raw, mail_from=mail_from, recipients=recipients, settings=settings)
    except OverLimit as limit:
        return limit
