from contextlib import ExitStack

import pytest

from tests.games.example import example_game_path  # noqa: F401
from tests.harness import Relay, in_a_thread, running_server


@pytest.fixture
def relay():
    with in_a_thread(Relay().listening()) as relay:
        yield relay


@pytest.fixture
def start_server(tmp_path, relay):
    """Starts a server with these settings."""
    with ExitStack() as stack:
        yield lambda **settings: stack.enter_context(
            running_server(tmp_path / "data", relay, **settings)
        )


@pytest.fixture
def server(start_server):
    """A server at which alice and bob have signed up."""
    server = start_server()
    server.sign_up("alice", "bob")
    return server


@pytest.fixture
def blobs(server):
    """The mails that started board 1: Blobs, with alice to move against bob."""
    return server.send("blobs challenge alice bob")
