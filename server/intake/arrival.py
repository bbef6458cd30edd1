"""What a door hands over, and what it is told to answer."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Arrival:
    """One mail with its envelope. The repr hides what may hold a password or a token."""

    raw: bytes = field(repr=False)
    #: Empty for the null sender.
    mail_from: str
    recipients: tuple[str, ...] = field(repr=False)


@dataclass(frozen=True)
class Answer:
    """An SMTP reply (RFC 5321, 4.2)."""

    code: int
    text: str


Accept = Callable[[Arrival], Awaitable[Answer]]
