"""What all connections share: their number, and the bytes of mail in flight."""

from collections import Counter
from ipaddress import IPv6Address, ip_address

from turnpost.server.settings import Settings


class Capacity:
    def __init__(self, settings: Settings) -> None:
        self._limits = settings.limits
        self._hosts: Counter[str] = Counter()
        self._in_flight = 0

    def admit(self, host: str) -> str | None:
        """Count a connection from `host`, or name the limit that keeps it out."""
        limits = self._limits
        if self._hosts.total() >= limits.connections:
            return f"Too many connections: the limit is {limits.connections}"
        if self._hosts[host] >= limits.connections_per_host and not _is_loopback(host):
            return f"Too many connections: the limit is {limits.connections_per_host} an address"
        self._hosts[host] += 1
        return None

    def dismiss(self, host: str) -> None:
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


def _is_loopback(host: str) -> bool:
    address = ip_address(host)
    if isinstance(address, IPv6Address) and address.ipv4_mapped:
        return address.ipv4_mapped.is_loopback
    return address.is_loopback
