"""Passwords: how they are read, hashed and checked.

Argon2 takes about 20 ms, which is too long under the write lock. So a transaction only notes each
hash that it lacks, and goes on with a placeholder to learn of them all. It is then rolled back, and
runs again once they are computed.
"""

import hmac
import re
import unicodedata
from concurrent.futures import ThreadPoolExecutor

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from turnpost.games.options import DASHES
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.identity.tokens import Signer

SHORTEST, LONGEST = 4, 128
# Argon2id at OWASP's minimum: 19 MiB, 2 passes, 1 lane.
_argon2 = PasswordHasher(memory_cost=19 * 1024, time_cost=2, parallelism=1)
# Each thread that has hashed keeps those 19 MiB, so only two ever do.
_hasher = ThreadPoolExecutor(2, "argon2")
_QUOTES = str.maketrans(
    dict.fromkeys("\u2018\u2019\u201a\u201b\u2032", "'")
    | dict.fromkeys("\u201c\u201d\u201e\u201f\u00ab\u00bb", '"')
)


def normalised(password: str) -> str:
    """The same text whether or not a phone has autocorrected it. Some turn `--` into one dash."""
    text = unicodedata.normalize("NFKC", password).translate(_QUOTES).translate(DASHES)
    return re.sub("-+", "-", text).rstrip(".")


class Hashed(str):
    """A password of which only the hash was kept."""


class PasswordHashes:
    """The hashes that one piece of work has needed so far."""

    def __init__(self, signer: Signer, verified: dict[str, str]) -> None:
        self._signer = signer
        # Outlives the work: a keyed digest of the right password, by its stored hash.
        self._verified = verified
        self._checked: dict[str, bool] = {}
        self._made: dict[tuple[str, str], str] = {}
        # Still to compute: checks by their digest, and new passwords by their placeholder.
        self._to_check: dict[str, tuple[str, str]] = {}
        self._to_make: dict[str, tuple[str, str]] = {}

    def matches(self, stored: str, password: str, *, afresh: bool = False) -> bool:
        """Until its hash is computed, a password counts as wrong.

        That way the budget of wrong passwords also bounds how many hashes one mail can ask for.
        `afresh` is for a check that a refusal leaves uncounted. A right password that we remember
        would show by its speed.
        """
        password = normalised(password)
        if stored in self._to_make:
            return self._to_make[stored][1] == password
        digest = self._signer.digest(stored, password)
        if not afresh and hmac.compare_digest(self._verified.get(stored, ""), digest):
            return True
        if digest not in self._checked and len(password) <= LONGEST:
            self._to_check[digest] = (stored, password)
        return self._checked.get(digest, False)

    def new(self, userid: str, password: str) -> str:
        """The hash to store for a new password."""
        if isinstance(password, Hashed):
            return str(password)
        is_one_word = len(password.split()) == 1
        password = normalised(password)
        if not (is_one_word and SHORTEST <= len(password) <= LONGEST):
            raise Refusal(f"A password is one word of {SHORTEST} to {LONGEST} characters.")
        if password.startswith("<") and password.endswith(">"):
            raise Refusal("The angle brackets only mark a blank. Give the password without them.")
        if stored := self._made.get((userid, password)):
            return stored
        placeholder = self._signer.digest("stand-in", userid, password)
        self._to_make[placeholder] = (userid, password)
        return placeholder

    @property
    def is_incomplete(self) -> bool:
        return bool(self._to_check or self._to_make)

    @property
    def lacks_a_check(self) -> bool:
        return bool(self._to_check)

    def compute(self) -> None:
        """Compute what was lacking, one by one, so that other mail's hashes get between."""
        while self._to_check:
            stored, password = self._to_check.pop(digest := next(iter(self._to_check)))
            try:
                _hasher.submit(_argon2.verify, stored, password).result()
            except VerificationError:
                self._checked[digest] = False
            else:
                self._checked[digest] = True
                self._verified[stored] = digest
        while self._to_make:
            _, (userid, password) = self._to_make.popitem()
            stored = self._made[userid, password] = _hasher.submit(_argon2.hash, password).result()
            self._verified[stored] = self._signer.digest(stored, password)
