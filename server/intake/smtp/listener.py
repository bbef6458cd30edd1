"""Listening for SMTP, with STARTTLS if there is a certificate.

It is offered but not required, since RFC 3207 forbids a public server to insist on it.
"""

import asyncio
import ssl
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import cast

from turnpost.server.config.settings import Settings, SetupError, Smtp
from turnpost.server.intake.arrival import Accept
from turnpost.server.intake.smtp.capacity import Capacity
from turnpost.server.intake.smtp.connection import SmtpConnection


def listen_smtp(settings: Settings, accept: Accept) -> AbstractAsyncContextManager[int]:
    """Take mail on the running loop, and yield the port. Raises OSError if it cannot bind."""
    tls = tls_context(settings.smtp)
    listener = Listener(settings, lambda capacity: SmtpConnection(settings, capacity, accept, tls))
    return listener.on_port(settings.smtp.host, settings.smtp.port)


def tls_context(smtp: Smtp) -> ssl.SSLContext | None:
    if smtp.certificate is None:
        return None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        # Given no password, OpenSSL would wait at the terminal for that of a locked key.
        context.load_cert_chain(smtp.certificate, smtp.key, password="")
    except OSError as error:
        files = f"{smtp.certificate} and {smtp.key}" if smtp.key else smtp.certificate
        is_unfit = isinstance(error, ssl.SSLError)
        cause = (
            "not a certificate with its own unlocked key, in PEM" if is_unfit else error.strerror
        )
        raise SetupError(f"Cannot use {files} for STARTTLS: {cause}.") from None
    return context


class Listener:
    """Admits connections within the limits, and closes them in good order."""

    def __init__(
        self, settings: Settings, new_connection: Callable[[Capacity], SmtpConnection]
    ) -> None:
        self._backlog = max(settings.limits.connections, 128)
        self._new_connection = new_connection
        self._capacity = Capacity(settings)
        self._connections: set[SmtpConnection] = set()
        self._closed = False

    def new_protocol(self) -> asyncio.Protocol:
        return _PendingConnection(self)

    @asynccontextmanager
    async def on_port(self, host: str, port: int) -> AsyncIterator[int]:
        # asyncio sets TCP_NODELAY only if it makes the socket itself.
        server = await asyncio.get_running_loop().create_server(
            self.new_protocol, host, port, backlog=self._backlog
        )
        async with self.serving(server):
            yield server.sockets[0].getsockname()[1]

    @asynccontextmanager
    async def serving(self, server: asyncio.Server) -> AsyncIterator[None]:
        """On exit, each mail that has been handed over is finished and answered."""
        try:
            yield
        finally:
            server.close()
            self._closed = True
            for connection in self._connections:
                connection.stop()
            if self._connections:
                await asyncio.wait([connection.ended for connection in self._connections])
            await server.wait_closed()

    def admit(self, transport: asyncio.Transport) -> None:
        peer = transport.get_extra_info("peername")
        if peer is None:  # The client has gone already.
            transport.abort()
            return
        host = peer[0] if isinstance(peer, tuple) else "127.0.0.1"  # A Unix socket is local too.
        refusal = "Shutting down" if self._closed else self._capacity.connect(host)
        if refusal:
            transport.write(f"421 4.3.2 {refusal}; try again later\r\n".encode())
            transport.close()
            return
        connection = self._new_connection(self._capacity)
        self._connections.add(connection)
        connection.ended.add_done_callback(lambda _: self._forget(connection, host))
        transport.set_protocol(connection)
        connection.connection_made(transport)

    def _forget(self, connection: SmtpConnection, host: str) -> None:
        self._connections.remove(connection)
        self._capacity.disconnect(host)


class _PendingConnection(asyncio.Protocol):
    """This stands in until a connection is admitted, so that turning one away costs little."""

    def __init__(self, listener: Listener) -> None:
        self._listener = listener

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._listener.admit(cast(asyncio.Transport, transport))
