"""Ports, threads and waiting, for whatever a test runs beside itself."""

import asyncio
import os
import re
import socket
import threading
import time
import urllib.request
from contextlib import contextmanager, suppress

# Below those that the system hands out, and apart for each worker.
_FIRST_PORT = 20_000 + 200 * int(os.environ.get("PYTEST_XDIST_WORKER", "gw0")[2:])
_OUR_PORTS = iter(range(_FIRST_PORT, _FIRST_PORT + 200))


def free_port():
    """For a listener that starts later. With port 0, another test could get the same one."""
    for port in _OUR_PORTS:
        with socket.socket() as probe, suppress(OSError):
            probe.bind(("127.0.0.1", port))
            return port
    raise AssertionError("no port is free")


def wait_until(condition, seconds=30):
    began = time.monotonic()
    while not (result := condition()):
        waited = time.monotonic() - began
        assert waited < seconds, f"still not true after {seconds} s"
        # It asks ever less often, since asking takes the processor from what it waits for.
        time.sleep(min(0.005 + waited / 10, 0.05))
    return result


@contextmanager
def in_a_thread(async_context):
    """Keep an async context manager open on an event loop of its own."""
    loop = asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()

    def run(coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, loop).result(60)

    try:
        entered = run(async_context.__aenter__())
        try:
            yield entered
        finally:
            run(async_context.__aexit__(None, None, None))
    finally:
        run(loop.shutdown_default_executor())
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()


def metrics_of(server):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(f"http://127.0.0.1:{server.running.metrics_port}/metrics") as page:
        return dict(re.findall(r"^turnpost_(\S+) (\S+)$", page.read().decode(), re.M))
