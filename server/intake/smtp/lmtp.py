"""The LMTP door (RFC 2033), for a mail server in front of us."""

import asyncio
import errno
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from aiosmtpd.lmtp import LMTP
from aiosmtpd.smtp import Envelope

from turnpost.server.config.settings import Settings
from turnpost.server.intake.arrival import Accept
from turnpost.server.intake.smtp.conversation import Conversation
from turnpost.server.intake.smtp.door import Door


class _LmtpConversation(Conversation, LMTP):
    protocol_name = "LMTP"

    def replies_owed(self, envelope: Envelope) -> int:
        # RFC 2033, 4.2. aiosmtpd sends one, and the client would wait for the rest.
        return len(envelope.rcpt_tos)


@asynccontextmanager
async def listen_lmtp(settings: Settings, accept: Accept) -> AsyncIterator[str]:
    """Take mail on the running loop, and yield where. Raises OSError if it cannot bind."""
    door = Door(settings, lambda capacity: _LmtpConversation(settings, capacity, accept))
    lmtp = settings.lmtp
    if lmtp.socket is None:
        async with door.on_port(lmtp.host, lmtp.port or 0) as port:
            yield f"{lmtp.host}:{port}"
        return
    _require_unused(lmtp.socket)
    server = await asyncio.get_running_loop().create_unix_server(door.caller, lmtp.socket)
    async with door.kept_open(server):
        lmtp.socket.chmod(0o660)
        yield str(lmtp.socket)


def _require_unused(path: Path) -> None:
    """asyncio replaces a socket that a crash left behind, but one that is in use as well."""
    with socket.socket(socket.AF_UNIX) as probe:
        if probe.connect_ex(str(path)) == 0:
            raise OSError(errno.EADDRINUSE, "in use")
