"""The SMTP door, with STARTTLS (RFC 3207) if there is a certificate."""

import ssl
from contextlib import AbstractAsyncContextManager

from turnpost.server.config.settings import Settings, SetupError, Smtp
from turnpost.server.intake.arrival import Accept
from turnpost.server.intake.smtp.conversation import Conversation
from turnpost.server.intake.smtp.door import Door


def listen_smtp(settings: Settings, accept: Accept) -> AbstractAsyncContextManager[int]:
    """Take mail on the running loop, and yield the port. Raises OSError if it cannot bind."""
    tls = tls_context(settings.smtp)
    door = Door(settings, lambda capacity: Conversation(settings, capacity, accept, tls))
    return door.on_port(settings.smtp.host, settings.smtp.port)


def tls_context(smtp: Smtp) -> ssl.SSLContext | None:
    if smtp.certificate is None:
        return None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        # Given no password, OpenSSL would wait at the terminal for that of a locked key.
        context.load_cert_chain(smtp.certificate, smtp.key, password="")
    except OSError as error:
        files = f"{smtp.certificate} and {smtp.key}" if smtp.key else smtp.certificate
        is_unfit = isinstance(error, ssl.SSLError)
        cause = (
            "not a certificate with its own unlocked key, in PEM" if is_unfit else error.strerror
        )
        raise SetupError(f"Cannot use {files} for STARTTLS: {cause}.") from None
    return context
