"""The bytes between DATA and the closing dot, taken in blocks and kept within the limits."""

from turnpost.server.intake.arrival import SmtpReply
from turnpost.server.intake.smtp.capacity import Capacity

# RFC 5321, 4.1.1.4. A bare LF ends nothing, or one mail could be smuggled inside another.
_END = b"\r\n.\r\n"
_NEWLINE = b"\r\n"


class DataBuffer:
    """Past a limit it keeps nothing but reads on, since a client hears no reply before its dot."""

    def __init__(self, capacity: Capacity, mail_bytes: int) -> None:
        self._capacity = capacity
        self._mail_bytes = mail_bytes
        self._kept = bytearray()
        self._size = 0
        self._reserved = 0
        self._lacks_room = False
        # The line end of DATA itself comes first, so that the first line is like any other.
        self._held_back = _NEWLINE
        self._to_skip = len(_NEWLINE)

    def feed(self, block: bytes) -> bytes | None:
        """Take the next block. If the mail ends in it, return what follows the mail."""
        block = self._held_back + block
        mail, end, rest = block.partition(_END)
        if end:
            self._keep(mail + _NEWLINE)
            return rest
        # The block may stop within the end mark, so we hold back what could be its start.
        overlap = next(n for n in reversed(range(len(_END))) if block.endswith(_END[:n]))
        self._held_back = _END[:overlap]
        self._keep(block[: len(block) - overlap])
        return None

    def finish(self) -> bytes | SmtpReply:
        """The whole mail, or its refusal. The mail counts as in flight until `release`."""
        if self._size > self._mail_bytes:
            return SmtpReply(552, f"5.3.4 Mail too large: the limit is {self._mail_bytes} bytes")
        if self._lacks_room:
            return SmtpReply(452, "4.3.1 Too much mail in flight; try again later")
        raw = bytes(self._kept)
        self._kept.clear()
        return raw

    def release(self) -> None:
        self._kept.clear()
        self._capacity.release(self._reserved)
        self._reserved = 0

    def _keep(self, stuffed: bytes) -> None:
        if not stuffed:
            return
        text = stuffed.replace(b"\r\n.", _NEWLINE)[self._to_skip :]  # RFC 5321, 4.5.2
        self._to_skip = 0
        self._size += len(text)
        if self._lacks_room or self._size > self._mail_bytes:
            self.release()
        elif self._capacity.reserve(len(text)):
            self._reserved += len(text)
            self._kept += text
        else:
            self._lacks_room = True
            self.release()
