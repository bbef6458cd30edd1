"""Serves the pages."""

import asyncio
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

import uvicorn
from starlette.applications import Starlette
from starlette.responses import PlainTextResponse
from starlette.routing import Route

from turnpost.server.club.visit import Club


@asynccontextmanager
async def listen_web(club: Club, workers_run: Callable[[], bool]) -> AsyncIterator[int]:
    """Serve on the running loop, and yield the port. Raises OSError if it cannot be bound."""
    health = Route("/healthz", lambda _: PlainTextResponse("", 200 if workers_run() else 503))
    config = uvicorn.Config(Starlette(routes=[health]), log_config=None, lifespan="off")
    server = uvicorn.Server(config)
    with socket.create_server((club.settings.web.host, club.settings.web.port)) as listener:
        config.load()
        server.lifespan = config.lifespan_class(config)
        await server.startup([listener])
        ticking = asyncio.create_task(server.main_loop())
        try:
            yield listener.getsockname()[1]
        finally:
            ticking.cancel()
            await server.shutdown()
