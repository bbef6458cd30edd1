"""What a listener or the IMAP reader hands over, and the reply that it gets."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from turnpost.server.commands.answering import Claim


@dataclass(frozen=True)
class Arrival:
    """One mail with its envelope. The repr hides what may hold a password or a token."""

    raw: bytes = field(repr=False)
    #: This is empty for the null sender.
    mail_from: str
    recipients: tuple[str, ...] = field(repr=False)
    #: This runs in the mail's transaction, and returns False if the mail was taken before.
    claim: Claim = field(default=lambda *_: True, repr=False, compare=False)


@dataclass(frozen=True)
class SmtpReply:
    """An SMTP reply (RFC 5321, 4.2)."""

    code: int
    text: str


Receive = Callable[[Arrival], SmtpReply]
Accept = Callable[[Arrival], Awaitable[SmtpReply]]


# There are many threads, since a mail may wait for a plugin for seconds. Each starts when needed.
_threads = ThreadPoolExecutor(32, "receiving")


def in_threads(receive: Receive) -> Accept:
    """Run `receive` in threads, for one mail of each sender at a time, so that none takes all."""
    locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def accept(arrival: Arrival) -> SmtpReply:
        async with locks.setdefault(arrival.mail_from.lower(), asyncio.Lock()):
            return await asyncio.get_running_loop().run_in_executor(_threads, receive, arrival)

    return accept
