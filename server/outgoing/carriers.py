"""What carries mail away, how it can fail, and the carrier that is a Maildir."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from turnpost.server.outgoing.blame import Blame
from turnpost.server.store import Outgoing
from turnpost.server.store.files import put_in_maildir

#: Mails on which the relay has stalled may use this many connections beyond the setting.
SPARE_CONNECTIONS = 6
_ADVICE = {
    Blame.CARRIER: "Check the host, port and security under [delivery].",
    Blame.ACCOUNT: "Check at the host that this account may send as the club's address.",
    Blame.QUOTA: "Set delivery.daily_limit below the host's limit.",
}


class Undelivered(Exception):
    def __init__(self, blame: Blame, reason: str, advice: str | None = None) -> None:
        # The reason is a host's own words, and goes to logs and terminals.
        super().__init__(ascii(" ".join(reason.split()))[1:-1][:300])
        self.blame = blame
        #: How the admin can mend it, if it is the club's own trouble.
        self.advice = advice or _ADVICE.get(blame, "")


class Carrier(Protocol):
    async def send(self, mail: Outgoing, raw: bytes) -> None:
        """Hand the mail over for good, or raise Undelivered. Several may be under way at once."""

    async def rest(self) -> None:
        """Close what is no longer needed, since there is nothing more to send for now."""


class Maildir:
    def __init__(self, folder: Path, echo: Callable[[Outgoing], None] | None = None) -> None:
        self._folder = folder
        self._echo = echo

    async def send(self, mail: Outgoing, raw: bytes) -> None:
        # The name is the same on each try, so a crash after writing leaves no second copy.
        name = f"{int(mail.queued_at.timestamp())}.{mail.id:09}_{mail.receipt}.turnpost"
        try:
            await asyncio.to_thread(put_in_maildir, self._folder, name, raw.replace(b"\r\n", b"\n"))
        except OSError as error:
            reason = f"{self._folder}: {error.strerror}"
            raise Undelivered(Blame.CARRIER, reason, "Check data_dir and its disk.") from None
        if self._echo:
            self._echo(mail)

    async def rest(self) -> None:
        """A folder has no connection to close."""
