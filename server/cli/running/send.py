"""turnpost send: a player's mail client, for trying a server out."""

import email
import email.policy
import re
import smtplib
import time
from dataclasses import dataclass
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from pathlib import Path
from typing import Annotated
from urllib.parse import unquote

import typer

from turnpost.server.cli.options import Config, Json, print_json
from turnpost.server.config.loading import load_settings
from turnpost.server.config.settings import Settings, SetupError
from turnpost.server.identity.addresses import read_address
from turnpost.server.outgoing.delivered import delivered_for

_WAIT_SECONDS = 20
_RECEIPT = re.compile(r"receipt=(\w+) mails=(\d+)(?: maildir=(\S+))?")


@dataclass(frozen=True)
class Reply:
    to: str
    subject: str
    text: str
    reply_to: str | None

    def __str__(self) -> str:
        return f"{'-' * 72}\nTo: {self.to}\nSubject: {self.subject}\n\n{self.text}"


def send(
    subject: Annotated[str, typer.Argument(help='The command, as in "signup alice secret".')] = "",
    sender: Annotated[str, typer.Option("--from", metavar="ADDRESS")] = "you@localhost",
    body: Annotated[str, typer.Option(metavar="TEXT")] = "",
    to: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="By default, the server's address.")
    ] = None,
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="By default, the server's SMTP port.")
    ] = None,
    as_json: Json = False,
    config: Config = None,
) -> None:
    """Mail the running server over SMTP, and print the replies that this causes."""
    settings = load_settings(config)
    if not (settings.smtp.enabled or port):
        raise SetupError(
            f"smtp.enabled is false, so write to {settings.address} from a mail client."
        )
    count, replies = exchange(settings, port or settings.smtp.port, sender, to, subject, body)
    if as_json:
        print_json([vars(reply) for reply in replies])
        return
    for reply in replies:
        print(reply)
    if count == 0:
        print("The server took the mail, and sends no reply.")
    elif len(replies) < count:
        how = "by the relay" if settings.delivery.method == "smtp" else "later"
        print(f"The server took the mail. Replies that go out {how}: {count - len(replies)}.")


def exchange(
    settings: Settings, port: int, sender: str, to: str | None, subject: str, body: str
) -> tuple[int, list[Reply]]:
    """Send one mail. Returns how many mails it caused, and those that reached the Maildir."""
    answer = _submit(settings, port, sender, to or settings.address, subject, body)
    receipt = _RECEIPT.search(answer)
    if receipt is None:
        raise SetupError(f"The server on port {port} took the mail, but it is no Turnpost.")
    count = int(receipt[2])
    maildir = Path(unquote(receipt[3])) if receipt[3] else settings.maildir
    give_up_at = time.monotonic() + (_WAIT_SECONDS if settings.delivery.method == "maildir" else 0)
    while True:
        files = delivered_for(maildir, receipt[1])
        if len(files) >= count or time.monotonic() >= give_up_at:
            return count, [_read(file) for file in files]
        time.sleep(0.02)


def _submit(settings: Settings, port: int, sender: str, to: str, subject: str, body: str) -> str:
    if not (read_address(sender) and read_address(to)):
        raise SetupError("--from and --to each take a mail address, such as alice@localhost.")
    message = EmailMessage(email.policy.SMTPUTF8)
    message["From"], message["To"] = read_address(sender), read_address(to)
    message["Subject"] = " ".join(subject.split())
    message["Date"], message["Message-ID"] = formatdate(), make_msgid(domain="localhost")
    message.set_content(body, cte="base64")
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(settings.smtp.host, settings.smtp.host)
    try:
        with smtplib.SMTP(host, port, local_hostname="localhost", timeout=60) as smtp:
            smtp.ehlo()
            _require_ok(smtp.mail(message["From"], [] if sender.isascii() else ["SMTPUTF8"]))
            _require_ok(smtp.rcpt(message["To"]))
            return _require_ok(smtp.data(message.as_bytes()))
    except OSError as error:
        raise SetupError(
            f"Cannot mail the server at {host}:{port}: {error}. Is `turnpost serve` running?"
        ) from None


def _require_ok(answer: tuple[int, bytes]) -> str:
    code, text = answer[0], answer[1].decode(errors="replace")
    if code != 250:
        raise SetupError(f"The server refused the mail: {code} {text}")
    return text


def _read(file: Path) -> Reply:
    message = email.message_from_string(file.read_text("utf-8"), policy=email.policy.default)
    text = message.get_body(("plain",))
    assert text
    return Reply(message["To"], message["Subject"], text.get_content(), message["Reply-To"])
