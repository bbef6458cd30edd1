"""Text wrapped as clients wrap it, for the reader's tests and its fuzzer."""

import struct
from base64 import encodebytes

from compressed_rtf import compress

from tests.intake.mails import mail

SIGNED_DATA = bytes.fromhex("2a864886f70d010702")
ENVELOPED_DATA = bytes.fromhex("2a864886f70d010703")
PLAIN_DATA = bytes.fromhex("2a864886f70d010701")
SMIME = 'application/pkcs7-mime; name="smime.p7m"'
TNEF = "application/ms-tnef"
ATT_CLASS, ATT_BODY, ATT_PROPERTIES, ATT_CODE_PAGE = 0x78008, 0x2800C, 0x69003, 0x69007


def binary(data: bytes, kind: str, *fields: str) -> bytes:
    encoding = "Content-Transfer-Encoding: base64"
    return mail(encodebytes(data), f"Content-Type: {kind}", encoding, *fields)


def armour(kind: str) -> str:
    return (
        f"-----BEGIN PGP {kind}-----\nVersion: 2\n\naW52ZW50ZWQ=\n=Ab12\n-----END PGP {kind}-----\n"
    )


def clearsigned(text: str) -> str:
    escaped = f"\n{text}".replace("\n-", "\n- -")
    return f"-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA256\n{escaped}\n{armour('SIGNATURE')}"


def definite(tag: int, *values: bytes) -> bytes:
    value = b"".join(values)
    return bytes([tag, 0x84]) + len(value).to_bytes(4) + value


def indefinite(tag: int, *values: bytes) -> bytes:
    return bytes([tag, 0x80]) + b"".join(values) + b"\0\0"


def signed_data(content: bytes, chunk: int = 1000) -> bytes:
    """BER, as a client writes it that streams its output."""
    chunks = [definite(4, content[at : at + chunk]) for at in range(0, len(content), chunk)]
    inside = indefinite(0x30, definite(6, PLAIN_DATA), indefinite(0xA0, indefinite(0x24, *chunks)))
    digests = indefinite(0x31, indefinite(0x30, definite(6, bytes.fromhex("608648016503040201"))))
    signed = indefinite(0x30, definite(2, b"\1"), digests, inside, indefinite(0x31))
    return indefinite(0x30, definite(6, SIGNED_DATA), indefinite(0xA0, signed))


def attribute(name: int, value: bytes, level: int = 1) -> bytes:
    return (
        struct.pack("<BII", level, name, len(value))
        + value
        + struct.pack("<H", sum(value) & 0xFFFF)
    )


def winmail(*attributes: bytes, code_page: int = 1252) -> bytes:
    page = attribute(ATT_CODE_PAGE, struct.pack("<II", code_page, 0))
    return struct.pack("<IH", 0x223E9F78, 1) + page + b"".join(attributes)


def properties(*values: bytes) -> bytes:
    return attribute(ATT_PROPERTIES, struct.pack("<I", len(values)) + b"".join(values))


def variable(name: int, value: bytes, kind: int = 0x102) -> bytes:
    return struct.pack("<HHII", kind, name, 1, len(value)) + value + bytes(-len(value) % 4)


def rtf_winmail(source: bytes, *, packed: bool = True) -> bytes:
    return winmail(properties(variable(0x1009, compress(source, compressed=packed))))


# It claims four billion properties, and tnefparse counts through them.
ENDLESS_WINMAIL = binary(winmail(attribute(ATT_PROPERTIES, struct.pack("<I", 0xFFFFFFFF))), TNEF)
