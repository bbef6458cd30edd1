"""The web board as a client without JavaScript meets it."""

import http.client
import re
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import urlencode

from selectolax.lexbor import LexborHTMLParser


@dataclass(frozen=True)
class Answer:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def text(self):
        return self.body.decode()

    @cached_property
    def tree(self):
        return LexborHTMLParser(self.text)

    def words(self, selector="main"):
        return " ".join(self.tree.css_first(selector).text().split())

    def values(self, selector, attribute):
        return [node.attributes[attribute] for node in self.tree.css(selector)]

    @property
    def revision(self):
        return self.values("[name=revision]", "value")[0]


@dataclass(frozen=True)
class Site:
    port: int

    def start_asking(self, method, path, body=None):
        """Send a request now, and return a function that waits for its answer."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        connection.request(method, path, body)

        def answer():
            with closing(connection):
                response = connection.getresponse()
                return Answer(response.status, response.headers, response.read())

        return answer

    def ask(self, method, path, body=None):
        return self.start_asking(method, path, body)()

    def get(self, path):
        return self.ask("GET", path)

    def post(self, path, **fields):
        return self.ask("POST", path, urlencode(fields))

    def play(self, link, move, **fields):
        """Open the page, and send its form."""
        return self.post(link, move=move, revision=self.get(link).revision, **fields)

    def url(self, path):
        return f"http://127.0.0.1:{self.port}{path}"


def play_link(mail):
    """The path of the play link in a mail."""
    return re.search(r"https://example\.org(\S*/play/\S+)", mail.text)[1]
