"""The HTTP listener: uvicorn, with limits on its connections."""

import asyncio
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, closing

import uvicorn
from uvicorn.protocols.http.h11_impl import H11Protocol

from turnpost.server.club.transaction import Club
from turnpost.server.web.application import application
from turnpost.server.web.executor import Executor
from turnpost.server.web.long_poll import LongPoll

#: Mail needs its share of the usual 1,024 open files.
MOST_CONNECTIONS = 600
CONNECTION_SECONDS = 60.0


class _BoundedConnection(H11Protocol):
    """uvicorn takes any number of connections, and waits for ever for a request to begin."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        # A path may hold a token. uvicorn's own switch yields to any handler on its logger.
        self.access_log = False
        self._timers = (
            self.loop.call_later(CONNECTION_SECONDS, self.shutdown),  # Lets an answer finish.
            self.loop.call_later(2 * CONNECTION_SECONDS, transport.abort),
        )
        if len(self.connections) > MOST_CONNECTIONS:
            transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        for timer in self._timers:
            timer.cancel()
        super().connection_lost(exc)


@asynccontextmanager
async def listen_web(club: Club, alarm: Callable[[], str | None]) -> AsyncIterator[int]:
    """Serve on the running loop, and yield the port. Raises OSError if it cannot be bound."""
    async with AsyncExitStack() as stack:
        listener = stack.enter_context(_bound(club.settings.web.host, club.settings.web.port))
        pages, moves, watch = (
            stack.enter_context(closing(Executor(club, name)))
            for name in ("pages", "moves", "watch")
        )
        long_poll = LongPoll(watch)
        config = uvicorn.Config(
            application(pages, moves, long_poll, alarm),
            http=_BoundedConnection,
            ws="none",
            lifespan="off",
            log_config=None,
            server_header=False,
            proxy_headers=False,
            timeout_graceful_shutdown=5,
        )
        # `Server.serve` would take over the signals, which belong to the whole program.
        server = uvicorn.Server(config)
        config.load()
        server.lifespan = config.lifespan_class(config)
        await server.startup([listener])
        stack.push_async_callback(server.shutdown)
        stack.callback(asyncio.create_task(server.main_loop()).cancel)
        await stack.enter_async_context(long_poll.watching())
        yield listener.getsockname()[1]


def _bound(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.create_server((host, port), family=family)
    # asyncio sets this only on sockets of its own making. Without it, an answer can wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
