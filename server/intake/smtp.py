"""The SMTP door: listening, admitting connections, and closing in good order."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import cast

from turnpost.server.intake.arrival import Accept
from turnpost.server.intake.capacity import Capacity
from turnpost.server.intake.conversation import Conversation
from turnpost.server.settings import Settings


@asynccontextmanager
async def listen_smtp(settings: Settings, accept: Accept) -> AsyncIterator[int]:
    """Take mail on the running loop, and yield the port. Raises OSError if it cannot bind.

    On exit, each mail already handed to `accept` is finished and answered.
    """
    door = _Door(settings, accept)
    # asyncio sets TCP_NODELAY only if it makes the socket itself.
    server = await asyncio.get_running_loop().create_server(
        lambda: _Caller(door),
        settings.smtp.host,
        settings.smtp.port,
        backlog=max(settings.limits.connections, 128),
    )
    try:
        yield server.sockets[0].getsockname()[1]
    finally:
        server.close()
        await door.close()
        await server.wait_closed()


class _Door:
    def __init__(self, settings: Settings, accept: Accept) -> None:
        self._settings = settings
        self._accept = accept
        self._capacity = Capacity(settings)
        self._conversations: set[Conversation] = set()
        self._closed = False

    def admit(self, transport: asyncio.Transport) -> None:
        peer = transport.get_extra_info("peername")
        if peer is None:  # The client has gone already.
            transport.abort()
            return
        refusal = "Shutting down" if self._closed else self._capacity.admit(peer[0])
        if refusal:
            transport.write(f"421 4.3.2 {refusal}; try again later\r\n".encode())
            transport.close()
            return
        conversation = Conversation(self._settings, self._capacity, self._accept)
        self._conversations.add(conversation)
        conversation.ended.add_done_callback(lambda _: self._dismiss(conversation, peer[0]))
        transport.set_protocol(conversation)
        conversation.connection_made(transport)

    async def close(self) -> None:
        self._closed = True
        for conversation in self._conversations:
            conversation.stop()
        if self._conversations:
            await asyncio.wait([conversation.ended for conversation in self._conversations])

    def _dismiss(self, conversation: Conversation, host: str) -> None:
        self._conversations.remove(conversation)
        self._capacity.dismiss(host)


class _Caller(asyncio.Protocol):
    """A connection not yet admitted, so that turning one away costs next to nothing."""

    def __init__(self, door: _Door) -> None:
        self._door = door

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._door.admit(cast(asyncio.Transport, transport))
