"""What all connections share: their number, and the bytes of mail in flight."""

from collections import Counter

from turnpost.server.config.settings import Settings, is_this_machine


class Capacity:
    def __init__(self, settings: Settings) -> None:
        self._limits = settings.limits
        self._hosts: Counter[str] = Counter()
        self._in_flight = 0

    def connect(self, host: str) -> str | None:
        """Count a connection from `host`, or name the limit that keeps it out."""
        limits = self._limits
        if self._hosts.total() >= limits.connections:
            return f"Too many connections: the limit is {limits.connections}"
        if self._hosts[host] >= limits.connections_per_host and not is_this_machine(host):
            return f"Too many connections: the limit is {limits.connections_per_host} an address"
        self._hosts[host] += 1
        return None

    def disconnect(self, host: str) -> None:
        self._hosts[host] -= 1
        if not self._hosts[host]:
            del self._hosts[host]

    def reserve(self, size: int) -> bool:
        """Count `size` more bytes of mail in memory, if there is room for them."""
        if self._in_flight + size > self._limits.in_flight_bytes:
            return False
        self._in_flight += size
        return True

    def release(self, size: int) -> None:
        self._in_flight -= size
