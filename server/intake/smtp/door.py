"""A listener for SMTP or LMTP: admitting connections, and closing in good order."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import cast

from turnpost.server.config.settings import Settings
from turnpost.server.intake.smtp.capacity import Capacity
from turnpost.server.intake.smtp.conversation import Conversation


class Door:
    def __init__(self, settings: Settings, converse: Callable[[Capacity], Conversation]) -> None:
        self._backlog = max(settings.limits.connections, 128)
        self._converse = converse
        self._capacity = Capacity(settings)
        self._conversations: set[Conversation] = set()
        self._closed = False

    def caller(self) -> asyncio.Protocol:
        return _Caller(self)

    @asynccontextmanager
    async def on_port(self, host: str, port: int) -> AsyncIterator[int]:
        # asyncio sets TCP_NODELAY only if it makes the socket itself.
        server = await asyncio.get_running_loop().create_server(
            self.caller, host, port, backlog=self._backlog
        )
        async with self.kept_open(server):
            yield server.sockets[0].getsockname()[1]

    @asynccontextmanager
    async def kept_open(self, server: asyncio.Server) -> AsyncIterator[None]:
        """On exit, each mail that has been handed over is finished and answered."""
        try:
            yield
        finally:
            server.close()
            self._closed = True
            for conversation in self._conversations:
                conversation.stop()
            if self._conversations:
                await asyncio.wait([conversation.ended for conversation in self._conversations])
            await server.wait_closed()

    def admit(self, transport: asyncio.Transport) -> None:
        peer = transport.get_extra_info("peername")
        if peer is None:  # The client has gone already.
            transport.abort()
            return
        host = peer[0] if isinstance(peer, tuple) else "127.0.0.1"  # A Unix socket is local too.
        refusal = "Shutting down" if self._closed else self._capacity.admit(host)
        if refusal:
            transport.write(f"421 4.3.2 {refusal}; try again later\r\n".encode())
            transport.close()
            return
        conversation = self._converse(self._capacity)
        self._conversations.add(conversation)
        conversation.ended.add_done_callback(lambda _: self._dismiss(conversation, host))
        transport.set_protocol(conversation)
        conversation.connection_made(transport)

    def _dismiss(self, conversation: Conversation, host: str) -> None:
        self._conversations.remove(conversation)
        self._capacity.dismiss(host)


class _Caller(asyncio.Protocol):
    """A connection not yet admitted, so that turning one away costs next to nothing."""

    def __init__(self, door: Door) -> None:
        self._door = door

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._door.admit(cast(asyncio.Transport, transport))
