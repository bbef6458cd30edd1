"""A DNS server on loopback, with the records of example.org."""

import socketserver
import threading

import dns.message
import dns.rcode
import dns.rrset
import pytest

from tests.mails import ADDRESS
from turnpost.server.config.settings import Settings
from turnpost.server.outgoing.signing import DkimKey, make_key

DKIM_NAME = "turnpost._domainkey.example.org"


class Resolver(socketserver.BaseRequestHandler):
    def handle(self):
        wire, connection = self.request
        reply = dns.message.make_response(query := dns.message.from_wire(wire))
        name, kind = query.question[0].name, query.question[0].rdtype
        records = self.server.records.get((str(name).rstrip("."), kind.name), [])
        if records == "broken":
            reply.set_rcode(dns.rcode.SERVFAIL)
        elif records:
            reply.answer.append(dns.rrset.from_text_list(name, 60, "IN", kind, records))
        else:
            reply.set_rcode(dns.rcode.NXDOMAIN)
        connection.sendto(reply.to_wire(), self.client_address)


@pytest.fixture(scope="module")
def key_file(tmp_path_factory):
    make_key(file := tmp_path_factory.mktemp("dkim") / "dkim.pem")
    return file


@pytest.fixture
def resolver(key_file):
    """It starts with every record as it should be."""
    text = DkimKey.load(key_file, Settings(address=ADDRESS)).dns_text
    with socketserver.UDPServer(("127.0.0.1", 0), Resolver) as server:
        server.place = f"127.0.0.1:{server.server_address[1]}"
        server.records = {
            ("example.org", "MX"): ["10 mx.example.org."],
            ("mx.example.org", "A"): ["127.0.0.1"],
            ("example.org", "TXT"): ['"v=spf1 mx ~all"', '"something else"'],
            (DKIM_NAME, "TXT"): [f'"{text[:200]}" "{text[200:]}"'],
            ("_dmarc.example.org", "TXT"): ['"v=DMARC1; p=quarantine"'],
        }
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()
