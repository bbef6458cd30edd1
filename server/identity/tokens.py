"""Signed tokens, which stand in for a password in reply addresses, Message-IDs and links.

A token is its kind, some numbers and a signature: `r-c-1-7-<20 characters>`. It has one letter
case, since mail hosts may fold a local part, and it fits within a local part's 64 characters.
"""

import base64
import hmac
import re
from dataclasses import dataclass, field
from enum import Enum

from cryptography.fernet import Fernet

_SIGNATURE_LENGTH = 20  # In base 32, that is 100 bits.
_TOKEN = re.compile(
    rf"([a-z])((?:-[0-9a-f]{{1,8}}){{1,3}})-([a-z2-7]{{{_SIGNATURE_LENGTH}}})", re.I | re.A
)
#: This stands in a text where a token or another secret was taken out.
REMOVED = "(removed)"
#: A mail's References end with a copy of its own Message-ID, which starts with this.
SPARE_ID = "ref."


class Purpose(Enum):
    """What a token is for. Each comment names its numbers."""

    REPLY = "r"  # board, player, revision
    PLAY = "p"  # board, player
    CONFIRM = "c"  # player
    INVITATION = "i"  # invitation
    UNSUBSCRIBE = "u"  # player; or 0 and a digest of an address that holds none
    QUESTION = "q"  # question
    HELD = "h"  # three random numbers, which are the key to a held mail
    MESSAGE = "w"  # author, reader
    SIGN_IN = "l"  # sign-in
    SESSION = "s"  # sign-in
    SENT = "m"  # address, two random numbers


@dataclass(frozen=True)
class Token:
    purpose: Purpose
    numbers: tuple[int, ...]
    signature: str = field(repr=False)

    def __str__(self) -> str:
        return "-".join([self.purpose.value, *(f"{n:x}" for n in self.numbers), self.signature])


@dataclass(frozen=True)
class Signer:
    secret: bytes = field(repr=False)

    def sign(self, purpose: Purpose, *numbers: int, tied_to: object = "") -> Token:
        """A token that stops working when `tied_to`, such as a key generation, changes."""
        mac = self._mac("token", purpose.value, *numbers, tied_to)
        signature = base64.b32encode(mac[:15]).decode().lower()[:_SIGNATURE_LENGTH]
        return Token(purpose, numbers, signature)

    def verifies(self, token: Token, tied_to: object = "") -> bool:
        """Whether the token is one of ours, and is still tied to the same thing."""
        expected = self.sign(token.purpose, *token.numbers, tied_to=tied_to)
        return hmac.compare_digest(expected.signature, token.signature)

    def digest(self, *parts: object) -> str:
        """A key for text that must not be stored, and that no one can guess from the key."""
        return self._mac("digest", *parts)[:16].hex()

    def cipher(self, *secret: object) -> Fernet:
        """For stored text that only whoever brings `secret` again can have opened."""
        key = self.digest("signing key", *secret) + self.digest("encryption key", *secret)
        return Fernet(base64.urlsafe_b64encode(bytes.fromhex(key)))

    def _mac(self, *parts: object) -> bytes:
        message = ascii([str(part) for part in parts]).encode()
        return hmac.digest(self.secret, message, "sha256")


def find_tokens(text: str) -> list[Token]:
    """Whatever in `text` has the shape of a token. Nothing is verified yet."""
    purposes = {purpose.value: purpose for purpose in Purpose}
    found = []
    for letter, digits, signature in _TOKEN.findall(text.lower()):
        numbers = tuple(int(number, 16) for number in digits.split("-")[1:])
        if letter in purposes and max(numbers) < 2**31:  # Larger ones overflow an SQL integer.
            found.append(Token(purposes[letter], numbers, signature))
    return found


def whole_token(text: str, purpose: Purpose) -> Token | None:
    """The token that `text` is, with nothing before or after it. It is not verified yet."""
    found = (token for token in find_tokens(text) if token.purpose is purpose)
    return next((token for token in found if str(token) == text.lower()), None)


def without_tokens(text: str) -> str:
    """`text` with signatures removed, also where a client has wrapped a link over two lines."""
    wrapped = rf"(-[0-9a-f]{{1,8}}\s*-)(?:\s*[a-z2-7]){{{_SIGNATURE_LENGTH}}}(?![a-z0-9])"
    return re.sub(wrapped, rf"\1{REMOVED}", _TOKEN.sub(REMOVED, text), flags=re.I)
