"""One client's SMTP connection: aiosmtpd's commands, with our own DATA, timers and errors."""

import asyncio
import logging
import re
import ssl
import sys
import traceback
from typing import AnyStr

from aiosmtpd.smtp import SMTP, Envelope, Session, TLSSetupException, syntax

from turnpost.server.config.settings import Settings
from turnpost.server.identity.addresses import own_tag
from turnpost.server.intake.arrival import Accept, Arrival, SmtpReply
from turnpost.server.intake.postmaster import is_postmaster
from turnpost.server.intake.smtp.capacity import Capacity
from turnpost.server.intake.smtp.transfer import Transfer

log = logging.getLogger(__name__)

# aiosmtpd logs each line that it reads, an unknown command even as a warning. Such a line may hold
# a token, or a password if the client goes on with its mail after DATA was refused.
logging.getLogger("mail.log").addFilter(lambda record: False)

_PLAIN_PATH = re.compile(r"<([\w+-]+(?:\.[\w+-]+)*@[\w-]+(?:\.[\w-]+)*)>(?: (\w.*))?", re.ASCII)
# A greeting has no enhanced status (RFC 2034, 3), and neither has the answer to one.
_LACKS_STATUS = re.compile(r"([245])\d\d (?![245]\.\d)")
_TRY_AGAIN = SmtpReply(451, "4.3.0 Local error; try again later")
_SHUTTING_DOWN = "4.3.2 Shutting down; try again later"


class _Hooks:
    """The handler object that aiosmtpd calls."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    async def handle_EHLO(
        self, server: SMTP, session: Session, envelope: Envelope, name: str, lines: list[str]
    ) -> list[str]:
        session.host_name = name
        greeting, *offers = (line for line in lines if not line.startswith("250-AUTH"))
        return [greeting, "250-PIPELINING", "250-ENHANCEDSTATUSCODES", *offers]  # RFC 2033, 5

    async def handle_RCPT(
        self, server: SMTP, session: Session, envelope: Envelope, address: str, options: list[str]
    ) -> str:
        is_ours = own_tag(address, self._settings.addresses) is not None
        if not (is_ours or is_postmaster(address, self._settings)):
            return "550 5.1.1 No such recipient here, and this is no relay"
        limit = self._settings.limits.recipients
        if len(envelope.rcpt_tos) >= limit:
            return f"452 4.5.3 Too many recipients: the limit is {limit}"  # RFC 5321, 4.5.3.1.10
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_exception(self, error: Exception) -> str:
        _log_failure(error)
        return _reply(_TRY_AGAIN)


class Conversation(SMTP):
    protocol_name = "ESMTP"

    def __init__(
        self,
        settings: Settings,
        capacity: Capacity,
        accept: Accept,
        tls: ssl.SSLContext | None = None,
    ) -> None:
        super().__init__(
            _Hooks(settings),
            data_size_limit=settings.limits.mail_bytes,
            enable_SMTPUTF8=True,
            hostname=settings.domain,  # Without one, aiosmtpd asks DNS for each connection.
            ident=f"{self.protocol_name} Turnpost",
            tls_context=tls,
            timeout=settings.limits.silence_seconds,
            loop=asyncio.get_running_loop(),
        )
        self._limits = settings.limits
        self._capacity = capacity
        self._accept = accept
        self._accepting: asyncio.Task[SmtpReply] | None = None
        self._stopping = False
        #: Done when the connection is closed and its last mail has been dealt with.
        self.ended: asyncio.Future[None] = self.loop.create_future()

    def stop(self) -> None:
        """Hang up, but first answer a mail that is being accepted."""
        self._stopping = True
        if self._accepting is None:
            self._hang_up(_SHUTTING_DOWN)

    def replies_owed(self, envelope: Envelope) -> int:
        """How many replies the end of a mail gets."""
        return 1

    async def push(self, status: AnyStr) -> None:
        """Gives aiosmtpd's own replies an enhanced status."""
        text = status if isinstance(status, str) else status.decode()
        greetings = (f"220 {self.hostname}", f"250 {self.hostname}", "250 HELP")
        if (bare := _LACKS_STATUS.match(text)) and not text.startswith(greetings):
            text = f"{bare[0]}{bare[1]}.{5 if bare[1] == '5' else 0}.0 {text[4:]}"
        await super().push(text)

    def connection_lost(self, error: Exception | None) -> None:
        if self.transport is None:  # After a failed handshake we may be told twice.
            return
        super().connection_lost(error)
        if self._accepting is None:
            self.ended.set_result(None)
        else:
            self._accepting.add_done_callback(lambda _: self.ended.set_result(None))

    @syntax("STARTTLS", when="tls_context")
    async def smtp_STARTTLS(self, arg: str) -> None:
        if self._tls_protocol:  # RFC 3207, 4.2. aiosmtpd would nest one TLS in another.
            await self.push("503 5.5.1 TLS is on already")
            return
        plain = self._writer.transport
        try:
            await super().smtp_STARTTLS(arg)
        except (TLSSetupException, ConnectionError, asyncio.CancelledError):
            # asyncio tells no one of a connection lost in mid-handshake, so it would never end.
            plain.abort()
            self.connection_lost(None)
            raise asyncio.CancelledError from None

    @syntax("DATA")
    async def smtp_DATA(self, arg: str) -> None:
        """Replaces aiosmtpd's, which refuses long lines and holds an endless one in memory."""
        envelope = self.envelope
        if envelope is None or not envelope.rcpt_tos:
            await self.push("503 Error: need RCPT command")
            return
        if arg:
            await self.push("501 Syntax: DATA")
            return
        await self.push("354 End data with <CR><LF>.<CR><LF>")
        self._set_post_data_state()  # type: ignore[no-untyped-call]
        transfer = Transfer(self._capacity, self._limits.mail_bytes)
        try:
            await self._receive(transfer)
        except BaseException:
            transfer.release()
            raise
        # aiosmtpd cancels this coroutine when the client hangs up, so the mail gets its own task.
        self._accepting = self.loop.create_task(self._hand_over(transfer, envelope))
        try:
            answer = await asyncio.shield(self._accepting)
        except asyncio.CancelledError:
            self._writer.transport.abort()  # No timer would end this connection any more.
            raise
        self._accepting = None
        self._reset_timeout()
        self._writer.write(f"{_reply(answer)}\r\n".encode() * self.replies_owed(envelope))
        if self._stopping:
            self._hang_up(_SHUTTING_DOWN)

    async def _receive(self, transfer: Transfer) -> None:
        seconds = self._limits.transfer_seconds
        too_slow = f"4.4.2 Transfer too slow: the limit is {seconds:g} seconds"
        deadline = self.loop.call_later(seconds, self._hang_up, too_slow)
        try:
            # Each read empties the buffer, so commands sent behind the mail go back in order.
            while (rest := transfer.feed(await self._reader.read(sys.maxsize))) is None:
                self._reset_timeout()
            self._reader.feed_data(rest)
        finally:
            deadline.cancel()

    async def _hand_over(self, transfer: Transfer, envelope: Envelope) -> SmtpReply:
        try:
            raw = transfer.finish()
            if isinstance(raw, SmtpReply):
                return raw
            mail_from = "" if envelope.mail_from == "<>" else envelope.mail_from or ""
            return await self._accept(Arrival(raw, mail_from, tuple(envelope.rcpt_tos)))
        except Exception as error:
            _log_failure(error)
            return _TRY_AGAIN
        finally:
            transfer.release()

    def _getaddr(self, arg: str) -> tuple[str | None, str | None]:
        if plain := _PLAIN_PATH.fullmatch(arg):  # The email package's parser is slow.
            return plain[1], plain[2] or ""
        try:
            arg.encode()  # Bytes that are not UTF-8 arrive as surrogates.
            return super()._getaddr(arg)
        except (AttributeError, IndexError, RecursionError, ValueError):
            # The email package's parser trips on some bad addresses; a retry would not help.
            return None, None

    def _timeout_cb(self) -> None:
        if self._accepting is None:  # Otherwise it is the client who is waiting.
            seconds = self._limits.silence_seconds
            self._hang_up(f"4.4.2 Silent for too long: the limit is {seconds:g} seconds")

    def _hang_up(self, reason: str) -> None:
        if self.transport is None:
            return
        if self._handler_coroutine is not None:
            self._handler_coroutine.cancel()
        transport = self._writer.transport
        if not transport.is_closing():
            transport.write(f"421 {reason}\r\n".encode())  # RFC 5321, 3.8
        # Not close(), which would wait for ever on a client that does not read.
        transport.abort()


def _reply(answer: SmtpReply) -> str:
    """One line of ASCII within 512 bytes (RFC 5321, 4.5.3.1.5)."""
    return f"{answer.code} {re.sub(r'[^ -~]+', ' ', answer.text[:500])}"


def _log_failure(error: Exception) -> None:
    """Log where it failed, without the error's text, which may quote the mail."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    log.error("Answered 451 after %s\n%s", type(error).__name__, frames)
