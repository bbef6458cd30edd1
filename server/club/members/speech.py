"""A player's own words, less the secrets that must reach no one else."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import partial

from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.passwords import LONGEST, SHORTEST, normalised
from turnpost.server.identity.addresses import mailbox_of, read_address
from turnpost.server.identity.tokens import REMOVED, without_tokens
from turnpost.server.store import Player

# Emoji and several scripts are spelt with the two joiners.
_INVISIBLE_BUT_MEANT = "\n\u200c\u200d\u00a0"
_ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]++(?:'[\w.+-]++)?(?:@|%40)[\w-]++(?:\.[\w-]++)*+")
_JOINTS = re.compile(r"['\u2019:=/,;.()<>\[\]\u2013\u2014-]")
_LABEL = re.compile(r"pass|pw|login|secret", re.I)
# A password may start or end with marks of its own, so each may belong to it or to the sentence.
_MOST_MARKS = 3
_MOST_SUSPECTS = 4000


class Secret(StrEnum):
    PASSWORD = auto()
    ADDRESS = auto()
    TOKEN = auto()
    #: A line of the board as only its author may see it.
    VIEW = auto()


@dataclass(frozen=True, repr=False)
class Speech:
    """Text that is safe to pass on. `speech_of` makes it."""

    text: str = ""
    removed: tuple[Secret, ...] = ()


SILENCE = Speech()


def speech_of(
    tx: Transaction, author: Player, text: str, *, passwords: Sequence[str] = (), near: str = ""
) -> Speech:
    """`passwords` stand in the same mail's commands, and `near` is more of that mail's text."""
    text = text[: 2 * tx.settings.limits.chat_characters].expandtabs(4)
    text = "".join(c for c in text if c.isprintable() or c in _INVISIBLE_BUT_MEANT)
    if not text.strip():
        return SILENCE
    found = tx.hashes.found_among(author.password_hash or "", _suspects(author, text, near))
    emails = [tx.sender.email, *(address.email for address in author.addresses)]
    removers: dict[Secret, Callable[[str], str]] = {
        Secret.TOKEN: without_tokens,
        Secret.ADDRESS: partial(_without_addresses, set(map(mailbox_of, emails))),
        Secret.PASSWORD: partial(_without_passwords, author.userid, [*passwords, *found]),
    }
    removed = []
    for secret, remove in removers.items():
        text, before = remove(text), text
        removed += [secret] * (text != before)
    return Speech(text, tuple(removed))


def _suspects(author: Player, text: str, near: str) -> list[str]:
    """All that could be the password, the likeliest first."""
    ranks: dict[str, tuple[int, ...]] = {}
    for line in f"{text}\n{near}".split("\n"):
        words = line.split()
        for at, word in enumerate(words):
            is_named = any(
                _LABEL.search(before) or before.lower() == author.userid
                for before in words[max(at - 2, 0) : at]
            )
            for unlikeliness, spelling in _spellings(word, author.userid):
                is_odd = not (spelling.isalpha() and spelling[1:].islower())
                rank = (unlikeliness, not is_named, not is_odd, len(words), -len(spelling))
                ranks[spelling] = min(rank, ranks.get(spelling, rank))
    possible = (word for word in ranks if SHORTEST <= len(word) <= LONGEST)
    return sorted(possible, key=ranks.__getitem__)[:_MOST_SUSPECTS]


def _spellings(word: str, userid: str) -> Iterator[tuple[int, str]]:
    """How a password may hide in a word, each with how far-fetched that is."""
    # Some scripts have no spaces between words.
    for piece in dict.fromkeys([word[: 2 * LONGEST], *re.findall(f"[!-~]{{4,{LONGEST}}}", word)]):
        for unlikeliness, spelling in _trimmed(piece):
            yield unlikeliness, spelling
            yield unlikeliness + 1, spelling[:1].lower() + spelling[1:]  # A phone adds a capital.
            yield unlikeliness + 1, spelling.removeprefix(userid)
            yield from (
                (unlikeliness + 2, case) for case in (spelling.lower(), spelling.capitalize())
            )


def _trimmed(word: str) -> Iterator[tuple[int, str]]:
    inner = [at for at, character in enumerate(word) if character.isalnum()] or [0, len(word) - 1]
    first, last = inner[0], inner[-1] + 1
    bare = word[first:last]
    yield from ((0, bare), (1, word))
    for start in range(max(first - _MOST_MARKS, 0), first + 1):
        for end in range(last, min(last + _MOST_MARKS, len(word)) + 1):
            yield int(bare.isalpha()), word[start:end]
    for joint in list(_JOINTS.finditer(bare))[:8]:
        yield from ((1, bare[joint.end() :]), (1, word[first + joint.end() :]))
        yield 2, bare[: joint.start()]
    yield from ((2, piece) for piece in re.findall(r"[^\W_]+", word)[:8])


def _without_addresses(mailboxes: set[str], text: str) -> str:
    def replacement(found: re.Match[str]) -> str:
        # In a link, it may stand straight behind an escape such as %7C.
        escape = found[0][:2] if text[: found.start()].endswith("%") else ""
        address = read_address(found[0].removeprefix(escape).replace("%40", "@").lstrip("._-"))
        return escape + REMOVED if address and mailbox_of(address) in mailboxes else found[0]

    return _ADDRESS.sub(replacement, text)


def _without_passwords(userid: str, passwords: Iterable[str], text: str) -> str:
    spellings = {s for word in passwords for s in (word.rstrip("."), normalised(word))}
    patterns = [
        # Marking a plain word inside a longer one would give it away.
        rf"(?:(?<![a-z])|(?<={re.escape(userid)})){spelling}(?![a-z])"
        if spelling.isalpha()
        else re.escape(spelling)
        for spelling in sorted(spellings, key=len, reverse=True)
        if len(spelling) >= SHORTEST
    ]
    return re.sub("|".join(patterns), REMOVED, text, flags=re.I) if patterns else text
