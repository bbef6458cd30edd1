"""The web board as a client without JavaScript meets it."""

import http.client
import re
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cached_property
from urllib.parse import unquote, urlencode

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

    def hidden(self, form):
        found = self.tree.css_first(form).css("[type=hidden]")
        return {field.attributes["name"]: field.attributes["value"] for field in found}

    @property
    def revision(self):
        return self.values("[name=revision]", "value")[0]


@dataclass(frozen=True)
class Site:
    """One client, which keeps the cookie that it is given."""

    port: int
    headers: dict = field(default_factory=dict)

    def sending(self, **headers):
        """A copy of this client, with more headers."""
        more = {name.replace("_", "-"): value for name, value in headers.items()}
        return replace(self, headers=self.headers | more)

    def start_asking(self, method, path, body=None):
        """Send a request now, and return a function that waits for its answer."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        connection.request(method, path, body, self.headers)

        def answer():
            with closing(connection):
                response = connection.getresponse()
                return self._received(Answer(response.status, response.headers, response.read()))

        return answer

    def ask(self, method, path, body=None):
        return self.start_asking(method, path, body)()

    def get(self, path):
        return self.ask("GET", path)

    def post(self, path, **fields):
        return self.ask("POST", path, urlencode(fields))

    def submit(self, path, form="form", **fields):
        """Open the page, and send a form of it with these fields beside its hidden ones."""
        page, form = self.get(path), f"main {form}"
        goal = page.tree.css_first(form).attributes.get("action", path).partition("#")[0]
        return self.post(goal, **page.hidden(form) | fields)

    def play(self, path, move, **fields):
        return self.submit(path, "form:has([name=revision])", move=move, **fields)

    def signed_in(self, userid):
        """A new client."""
        client = replace(self, headers={})
        assert client.submit("/login", userid=userid, password="secret").status == 303
        return client

    def url(self, path):
        return f"http://127.0.0.1:{self.port}{path}"

    def _received(self, answer):
        if cookie := answer.headers["Set-Cookie"]:
            self.headers["Cookie"] = cookie.partition(";")[0]
        return answer


@dataclass(frozen=True)
class DirectSite(Site):
    """A client that hands each request to a function, in place of a socket."""

    answer_to: Callable[..., Answer] = field(kw_only=True)

    def start_asking(self, method, path, body=None):
        headers = {"Host": f"127.0.0.1:{self.port}"} | self.headers
        answer = self._received(self.answer_to(method, path, headers, (body or "").encode()))
        return lambda: answer


async def call_asgi(application, method, target, headers, body):
    """The answer of an ASGI application to one request."""
    path, _, query = target.partition("?")
    scope = {
        "type": "http",
        "method": method,
        "path": unquote(path),
        "query_string": query.encode(),
        "headers": [(name.lower().encode(), value.encode()) for name, value in headers.items()],
    }
    messages = []

    async def receive():
        return {"type": "http.request", "body": body}

    async def send(message):
        messages.append(message)

    await application(scope, receive, send)
    start, *chunks = messages
    answered = http.client.HTTPMessage()
    for name, value in start["headers"]:
        answered[name.decode()] = value.decode()
    return Answer(start["status"], answered, b"".join(chunk["body"] for chunk in chunks))


def play_link(mail):
    """The path of the play link in a mail."""
    return re.search(r"https://example\.org(\S*/play/\S+)", mail.text)[1]


def sign_in_link(mail):
    return re.search(r"https://example\.org(\S*/login/\S+)", mail.text)[1]
