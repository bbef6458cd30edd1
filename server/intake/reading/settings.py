"""The settings that reading needs, as plain data, so that its process need not load pydantic."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ReadingSettings:
    #: All addresses at which the club takes mail.
    addresses: tuple[str, ...]
    authserv_ids: tuple[str, ...]
    # The rest are those of `[limits]`.
    mime_depth: int
    mime_parts: int
    header_bytes: int
    text_bytes: int
    html_tags: int
    recipients: int
