"""Listening for LMTP (RFC 2033), from a mail server in front of us."""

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
from turnpost.server.intake.smtp.connection import SmtpConnection
from turnpost.server.intake.smtp.listener import Listener


class _LmtpConnection(SmtpConnection, LMTP):
    protocol_name = "LMTP"

    def replies_owed(self, envelope: Envelope) -> int:
        # LMTP gives one reply for each recipient (RFC 2033, 4.2).
        return len(envelope.rcpt_tos)


@asynccontextmanager
async def listen_lmtp(settings: Settings, accept: Accept) -> AsyncIterator[str]:
    """Take mail on the running loop, and yield where. Raises OSError if it cannot bind."""
    listener = Listener(settings, lambda capacity: _LmtpConnection(settings, capacity, accept))
    lmtp = settings.lmtp
    if lmtp.socket is None:
        async with listener.on_port(lmtp.host, lmtp.port or 0) as port:
            yield f"{lmtp.host}:{port}"
        return
    _require_unused(lmtp.socket)
    server = await asyncio.get_running_loop().create_unix_server(listener.new_protocol, lmtp.socket)
    async with listener.serving(server):
        lmtp.socket.chmod(0o660)
        yield str(lmtp.socket)


def _require_unused(path: Path) -> None:
    """asyncio replaces a socket that a crash left behind, but one that is in use as well."""
    with socket.socket(socket.AF_UNIX) as probe:
        if probe.connect_ex(str(path)) == 0:
            raise OSError(errno.EADDRINUSE, "in use")
