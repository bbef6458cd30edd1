"""Mail as players write and send it, and as the relay receives it."""

import asyncio
import email
import email.policy
import smtplib
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass
from email.headerregistry import HeaderRegistry
from email.message import EmailMessage
from email.utils import make_msgid
from functools import cached_property, lru_cache

from aiosmtpd.smtp import SMTP

from turnpost.server.outgoing import mime, outbox

ADDRESS = "games@example.org"


class _RememberedHeaders(HeaderRegistry):
    """Parses each header once. The library does so at every look, and the tests look often."""

    __call__ = lru_cache(maxsize=1024)(HeaderRegistry.__call__)
    __getitem__ = lru_cache(maxsize=1024)(HeaderRegistry.__getitem__)


_READING = email.policy.default.clone(header_factory=_RememberedHeaders())
_WRITING = _READING.clone(linesep="\r\n", max_line_length=998)


@dataclass(frozen=True)
class Mail:
    """A mail as the relay received it."""

    to: str
    raw: bytes

    @cached_property
    def message(self):
        return email.message_from_string(self.raw.decode(), policy=_READING)

    def header(self, name):
        return self.message[name]

    @property
    def subject(self):
        return str(self.message["Subject"])

    @cached_property
    def text(self):
        return self.message.get_body(("plain",)).get_content().replace("\r\n", "\n")

    @property
    def html(self):
        part = self.message.get_body(("html",))
        return part and part.get_content()

    @property
    def words(self):
        """The text on one line, so that a test does not depend on where it wraps."""
        return " ".join(self.text.split())

    def __repr__(self):
        return f"<to {self.to}: {self.subject}: {self.words[:300]}>"


class QueuedMail(Mail):
    """A mail as it stood in the outbox. It is turned into MIME only if a test asks for that."""

    def __init__(self, row, settings):
        self._row, self._settings = row, settings

    @cached_property
    def raw(self):
        return mime.compose(self._row, self._settings, png=None)

    def header(self, name):
        return self._row.headers.get(name)

    @property
    def to(self):
        return self._row.recipient

    @property
    def subject(self):
        return self._row.subject

    @property
    def text(self):
        return self._row.text


class Mails(list):
    def to(self, who):
        """The one mail to this userid's address, or to this address."""
        (mail,) = [mail for mail in self if mail.to == address_of(who)]
        return mail

    def about(self, words):
        """The one mail with these words in its Subject."""
        return Mails(mail for mail in self if words in mail.subject).only

    @property
    def only(self):
        (mail,) = self
        return mail

    @property
    def subjects(self):
        return sorted((mail.to.partition("@")[0], mail.subject) for mail in self)


def address_of(who):
    return who if "@" in who else f"{who}@example.com"


class Relay:
    """Keeps what it is sent. `answers` maps a recipient, "MAIL" or "DATA" to a refusal."""

    def __init__(self, port=0):
        self.port = port
        self.mails = []
        self.answers = {}
        self.logins, self.sessions = 0, set()

    async def handle_MAIL(self, server, session, envelope, address, options):
        self.sessions.add(server)
        envelope.mail_from = None if "MAIL" in self.answers else address
        return self.answers.get("MAIL", "250 OK")

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address not in self.answers:
            envelope.rcpt_tos.append(address)
        return self.answers.get(address, "250 OK")

    async def handle_DATA(self, server, session, envelope):
        if "DATA" not in self.answers:
            self.mails += [Mail(to, envelope.content) for to in envelope.rcpt_tos]
        return self.answers.get("DATA", "250 OK")

    @asynccontextmanager
    async def listening(self, *, ssl=None, **options):
        loop = asyncio.get_running_loop()
        server = await loop.create_server(
            lambda: SMTP(self, hostname="relay.example.org", **options),
            "127.0.0.1",
            self.port,
            ssl=ssl,
        )
        self.port = server.sockets[0].getsockname()[1]
        try:
            yield self
        finally:
            server.close()

    @property
    def settings(self):
        return {"method": "smtp", "port": self.port, "security": "none"}


def compose(subject="", body="", *, by="alice", to=ADDRESS, headers=None):
    message = EmailMessage(_WRITING)
    fields = {"From": address_of(by), "To": to, "Subject": subject}
    fields["Message-ID"] = make_msgid(domain="example.com")
    for name, value in (fields | (headers or {})).items():
        if value is not None:
            message[name] = value
    message.set_content(body)
    return message.as_bytes()


def reply_to(mail, text):
    """As a mail client writes one, with no quote."""
    parent = mail.message["Message-ID"]
    headers = {"In-Reply-To": parent, "References": f"{mail.message['References']} {parent}"}
    to = str(mail.message["Reply-To"] or ADDRESS)
    return compose(f"Re: {mail.subject}", text, by=mail.to, to=to, headers=headers)


def bounce(mail, diagnosis="5.1.1 No such user"):
    """A report that returns the mail's headers. The diagnosis starts with its status."""
    report = (
        "From: MAILER-DAEMON@example.com\nTo: games@example.org\nSubject: Undelivered Mail\n"
        'Content-Type: multipart/report; report-type=delivery-status; boundary="b"\n\n'
        "--b\nContent-Type: message/delivery-status\n\nReporting-MTA: dns; example.com\n\n"
        f"Final-Recipient: rfc822; {mail.to}\nAction: failed\nStatus: {diagnosis.split()[0]}\n"
        f"Diagnostic-Code: smtp; 550 {diagnosis}\n\n--b\nContent-Type: text/rfc822-headers\n\n"
    )
    head = mail.raw.partition(b"\r\n\r\n")[0]
    return report.replace("\n", "\r\n").encode() + head + b"\r\n\r\n--b--\r\n"


def submit(port, raw, *, by="alice", to=ADDRESS):
    """Hand one mail to a server, and return the code and text of its last answer."""
    with closing(smtplib.SMTP("127.0.0.1", port, local_hostname="localhost", timeout=60)) as smtp:
        smtp.ehlo()
        smtp.mail(address_of(by) if by else "")
        code, text = smtp.rcpt(to)
        if code == 250:
            code, text = smtp.data(raw)
        return code, text.decode()


def unsent(server):
    with server.club.reading() as tx:
        return [(m.recipient[:3], m.progress, m.tries) for m in outbox.unsent(tx.session)]
