"""DKIM (RFC 6376): the key, its DNS record, and the signature on each mail."""

import base64
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import dkim
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import (
    Encoding,
    NoEncryption,
    PrivateFormat,
    PublicFormat,
    load_pem_private_key,
)

from turnpost.server.config.settings import Settings, SetupError
from turnpost.server.store.files import private_file

_BITS = 2048  # RFC 8301, 3.2
# A field that a mail lacks is signed as absent, so that no one can add it (RFC 6376, 5.4).
# From is listed twice, so that no one can add a second one.
# Message-ID and Date are left out, since relays such as SES replace them.
_SIGNED = (
    b"from from to cc subject reply-to in-reply-to references mime-version content-type"
    b" content-transfer-encoding auto-submitted list-unsubscribe list-unsubscribe-post"
).split()


@dataclass(frozen=True)
class DkimKey:
    domain: str
    selector: str
    pem: bytes = field(repr=False)
    #: The public key in base 64, as it stands after `p=` in the DNS record.
    public: str

    @classmethod
    def load(cls, file: Path, settings: Settings) -> Self:
        try:
            key = load_pem_private_key(file.read_bytes(), password=None)
        except OSError as error:
            raise SetupError(
                f"Cannot read the DKIM key {file}: {error.strerror}. `turnpost dkim-key` makes one."
            ) from None
        except (ValueError, TypeError, UnsupportedAlgorithm):
            key = None
        if not isinstance(key, rsa.RSAPrivateKey):
            raise SetupError(f"The DKIM key {file} is not an unlocked RSA key in PEM.")
        public = key.public_key().public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)
        selector = settings.dkim.selector
        return cls(settings.domain, selector, _pem(key), base64.b64encode(public).decode())

    @property
    def dns_name(self) -> str:
        return f"{self.selector}._domainkey.{self.domain}"

    @property
    def dns_text(self) -> str:
        return f"v=DKIM1; k=rsa; p={self.public}"

    def sign(self, raw: bytes) -> bytes:
        signature: bytes = dkim.sign(
            raw, self.selector.encode(), self.domain.encode(), self.pem, include_headers=_SIGNED
        )
        return signature + raw


def make_key(file: Path) -> None:
    with private_file(file) as draft:
        draft.write_bytes(_pem(rsa.generate_private_key(public_exponent=65537, key_size=_BITS)))


def _pem(key: rsa.RSAPrivateKey) -> bytes:
    return key.private_bytes(Encoding.PEM, PrivateFormat.TraditionalOpenSSL, NoEncryption())
