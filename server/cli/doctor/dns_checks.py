"""Doctor's checks of the domain's MX, SPF, DKIM and DMARC records."""

import re
from collections.abc import Iterator
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

import dns.exception
import dns.resolver

from turnpost.server.cli.doctor.findings import Check, Finding
from turnpost.server.config.settings import Settings, SetupError, is_this_machine
from turnpost.server.hosts.providers import owner_of
from turnpost.server.outgoing.signing import DkimKey


class DnsChecks:
    def __init__(self, settings: Settings, resolver: str | None) -> None:
        self._settings, self._domain = settings, settings.domain
        self._resolver = _resolver_at(resolver) if resolver else None

    def check(self) -> Iterator[Finding]:
        if is_this_machine(self._domain):
            return
        if owner_of(self._domain):
            yield Check("DNS").ok(f"The records of {self._domain} are your provider's care.")
            return
        checks = {"MX": self._mx, "SPF": self._spf, "DKIM": self._dkim, "DMARC": self._dmarc}
        for name, run in checks.items():
            try:
                yield run(Check(name))
            except dns.exception.DNSException as error:
                yield Check(name).failed(
                    f"DNS gave no answer: {type(error).__name__}.",
                    "Try again, or name another DNS server with --resolver.",
                )

    def _mx(self, check: Check) -> Finding:
        records = sorted(self._records(self._domain, "MX"), key=lambda mx: mx.preference)
        hosts = [str(mx.exchange).rstrip(".") for mx in records]
        mend = f"Publish: {self._domain}. IN MX 10 YOUR-MAIL-HOST."
        if not hosts and self._has_address(self._domain):  # RFC 5321, 5.1
            return check.advice(f"{self._domain} has no MX, so mail goes to its own host.", mend)
        if not any(hosts):  # An MX of "." says that there is no mail here (RFC 7505).
            return check.failed(f"{self._domain} names no host for its mail.", mend)
        if lost := [host for host in hosts if host and not self._has_address(host)]:
            return check.failed(
                f"The mail host {lost[0]} has no address.", f"Publish an A record for {lost[0]}."
            )
        return check.ok(f"Mail for {self._domain} goes to {', '.join(hosts)}.")

    def _spf(self, check: Check) -> Finding:
        records = self._texts(self._domain, r"v=spf1( |$)")
        mend = (
            "Publish one record that names your relay, as its provider advises:"
            f' {self._domain}. IN TXT "v=spf1 include:YOUR-RELAY ~all"'
        )
        if len(records) != 1:  # RFC 7208, 4.5
            return check.failed(f"{self._domain} has {len(records)} SPF records.", mend)
        terms = records[0].lower().split()[1:]
        if {"all", "+all"} & set(terms):
            return check.failed(f"{records[0]} lets anyone send as {self._domain}.", mend)
        if all(term[0] in "-~?" for term in terms):
            return check.failed(f"{records[0]} lets no one send as {self._domain}.", mend)
        return check.ok(records[0])

    def _dkim(self, check: Check) -> Finding:
        if (file := self._settings.dkim.key) is None:
            return check.advice(
                "Turnpost does not sign its mail.",
                "Unless your relay signs it, run `turnpost dkim-key`.",
            )
        try:
            key = DkimKey.load(file, self._settings)
        except SetupError as error:
            return check.failed(error, "Check dkim.key.")
        published = [_tags(text).get("p") for text in self._texts(key.dns_name, "")]
        if published == [key.public]:
            return check.ok(f"{key.dns_name} holds the key in {file}.")
        found = "holds another key" if published else "has no record"
        return check.failed(
            f"{key.dns_name} {found}.", "Publish only the record that `turnpost dkim-key` prints."
        )

    def _dmarc(self, check: Check) -> Finding:
        mend = f'Publish one record: _dmarc.{self._domain}. IN TXT "v=DMARC1; p=quarantine"'
        labels = self._domain.split(".")
        # A subdomain with no record has that of the domain above it (RFC 7489, 6.6.3).
        for name in (".".join(["_dmarc", *labels[at:]]) for at in range(len(labels) - 1)):
            if not (records := self._texts(name, r"v\s*=\s*DMARC1\s*(;|$)")):
                continue
            policy = _tags(records[0].lower()).get("p")
            if len(records) > 1 or policy not in ("none", "quarantine", "reject"):
                return check.failed(f"{name} does not hold one valid policy.", mend)
            return check.ok(f"{name}: {records[0]}")
        return check.failed(f"{self._domain} has no DMARC record.", mend)

    def _has_address(self, host: str) -> bool:
        return bool(self._records(host, "A") or self._records(host, "AAAA"))

    def _texts(self, name: str, start: str) -> list[str]:
        # The text is escaped, since it goes to a terminal.
        texts = [repr(b"".join(txt.strings))[2:-1] for txt in self._records(name, "TXT")]
        return [text for text in texts if re.match(start, text, re.IGNORECASE)]

    def _records(self, name: str, kind: str) -> list[Any]:
        resolver = self._resolver or dns.resolver.get_default_resolver()
        try:
            return list(resolver.resolve(f"{name}.", kind))
        except (dns.resolver.NXDOMAIN, dns.resolver.NoAnswer):
            return []


def _resolver_at(place: str) -> dns.resolver.Resolver:
    resolver = dns.resolver.Resolver(configure=False)
    try:
        is_bare_ipv6 = place.count(":") > 1 and "[" not in place
        parts = urlsplit(f"//[{place}]" if is_bare_ipv6 else f"//{place}")
        resolver.port = parts.port or 53
        resolver.nameservers = [str(ip_address(parts.hostname or ""))]
    except ValueError:
        raise SetupError("--resolver takes an IP address, as in 127.0.0.1 or [::1]:53.") from None
    return resolver


def _tags(text: str) -> dict[str, str]:
    """A list such as `v=DKIM1; p=...` (RFC 6376, 3.2), without its white space."""
    pairs = (tag.partition("=") for tag in "".join(text.split()).split(";"))
    return {name: value for name, _, value in pairs}
