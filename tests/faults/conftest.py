"""Each test here has one thing go wrong, and another player served meanwhile."""

import pytest


@pytest.fixture
def club(start_server):
    """Starts a server at which alice, bob and carol have signed up. `relay` gives it sockets."""

    def start(**settings):
        server = start_server(**{"delivery": {"pictures": False}} | settings)
        server.sign_up("alice", "bob", "carol")
        return server

    return start
