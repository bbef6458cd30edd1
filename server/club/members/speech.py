"""A player's own words, less the secrets that must reach no one else.

A password is known by its place. To hash every word would let whoever holds a play link test
hundreds of guesses in one chat.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import partial

from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.budgets import HOUR, Budget
from turnpost.server.club.transaction.passwords import LONGEST, SHORTEST, normalised
from turnpost.server.club.transaction.seen import has_seen, record_if_new
from turnpost.server.identity.addresses import mailbox_of, read_address
from turnpost.server.identity.tokens import REMOVED, without_tokens
from turnpost.server.languages import WORD, every_language, in_any_language, plain
from turnpost.server.store import Player

# Emoji and several scripts are spelt with the two joiners.
_INVISIBLE_BUT_MEANT = "\n\u200c\u200d\u00a0"
_ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]++(?:'[\w.+-]++)?(?:@|%40)[\w-]++(?>(?:\.[\w-]++)*)")
#: A word that is long enough for a password, and is not the mark of one that was taken out.
_LONG_WORD = rf"(?!{re.escape(REMOVED)})(?P<word>\S{{{SHORTEST},}})"
#: Words that are too short for a password may stand between, as in `password is`.
_AFTER_LABEL = re.compile(rf"[\s:=]+(?:[^\s.!?]{{1,{SHORTEST - 1}}}:?\s+){{0,3}}?{_LONG_WORD}")
_REST_OF_CLAUSE = re.compile(r".*?(?:[,;.!?](?=\s)|$)", re.M)
_LONGEST_LABEL = 3  # In words.


class Secret(StrEnum):
    PASSWORD = auto()
    #: What stands where a password would, or could not be checked.
    WORD = auto()
    ADDRESS = auto()
    TOKEN = auto()
    #: A line of the board as only its author may see it.
    VIEW = auto()
    #: The other words of a sentence about its author's moves.
    THOUGHT = auto()
    #: A conditional that was not queued.
    PLAN = auto()


@dataclass(frozen=True, repr=False)
class Speech:
    """Text that is safe to pass on. `speech_of` makes it."""

    text: str = ""
    removed: tuple[Secret, ...] = ()


SILENCE = Speech()


def speech_of(
    tx: Transaction,
    author: Player,
    text: str,
    *,
    passwords: Sequence[str] = (),
    lone_words: Sequence[str] = (),
) -> Speech:
    """`passwords` stand in the same mail's commands, and `lone_words` stood alone beside a move."""
    text = readable(tx, text)
    if not text.strip():
        return SILENCE
    emails = [tx.sender.email, *(address.email for address in author.addresses)]
    removers: list[tuple[Secret, Callable[[str], str]]] = [
        (Secret.TOKEN, without_tokens),
        (Secret.ADDRESS, partial(_without_addresses, set(map(mailbox_of, emails)))),
        (Secret.PASSWORD, partial(_without_words, passwords)),
        (Secret.WORD, partial(_without_logins, author.userid)),
        (Secret.WORD, _without_labelled_words),
        (Secret.WORD, partial(_without_lone_passwords, tx, author, lone_words)),
    ]
    removed = []
    for secret, remove in removers:
        text, before = remove(text), text
        removed += [secret] * (text != before)
    return Speech(text, tuple(dict.fromkeys(removed)))


def readable(tx: Transaction, text: str) -> str:
    """As much of a text as is read, less what cannot be seen."""
    text = text[: 2 * tx.settings.limits.chat_characters].expandtabs(4)
    return "".join(c for c in text if c.isprintable() or c in _INVISIBLE_BUT_MEANT)


def _without_addresses(mailboxes: set[str], text: str) -> str:
    def replacement(found: re.Match[str]) -> str:
        # In a link, it may stand straight behind an escape such as %7C.
        escape = found[0][:2] if text[: found.start()].endswith("%") else ""
        address = read_address(found[0].removeprefix(escape).replace("%40", "@").lstrip("._-"))
        return escape + REMOVED if address and mailbox_of(address) in mailboxes else found[0]

    return _ADDRESS.sub(replacement, text)


def _without_words(words: Iterable[str], text: str) -> str:
    spellings = {spelling for word in words for spelling in (word.rstrip("."), normalised(word))}
    patterns = [
        # Marking a plain word inside a longer one would give it away.
        rf"(?<![a-z]){spelling}(?![a-z])" if spelling.isalpha() else re.escape(spelling)
        for spelling in sorted(spellings, key=len, reverse=True)
        if len(spelling) >= SHORTEST
    ]
    return re.sub("|".join(patterns), REMOVED, text, flags=re.I) if patterns else text


def _without_logins(userid: str, text: str) -> str:
    """Less each line that is shaped like a command, and each word behind the userid."""
    lines = (REMOVED if _is_like_command(line, userid) else line for line in text.split("\n"))
    login = re.compile(rf"(?<![\w@.-]){re.escape(userid)}(?: *[:/=] *| +){_LONG_WORD}", re.I)
    return login.sub(_without_its_word, "\n".join(lines))


def _without_its_word(found: re.Match[str]) -> str:
    word = found["word"]
    return found[0] if _is_never_password(word) else found[0].removesuffix(word) + REMOVED


def _is_never_password(word: str) -> bool:
    return plain(word) in in_any_language("never_passwords")


def _is_like_command(line: str, userid: str) -> bool:
    """In any language: a few words, perhaps a board's number, the userid, and more."""
    words = line.split()
    for at, word in enumerate(words[1:-1][:5], start=1):
        if not all(re.fullmatch(r"[\w'#*>:-]+", before) for before in words[:at]):
            return False
        if words[at - 1].removeprefix("#").isdigit() and at > 1:
            # Behind a board, the userid may have a capital, or two letters the wrong way round.
            return sorted(word.lower()) == sorted(userid)
        if word == userid:
            return len(words[at + 1]) >= SHORTEST and not _is_never_password(words[at + 1])
    return False


def _without_labelled_words(text: str) -> str:
    """Less the clause after each word for "password", as in `the password for this is ...`."""
    words, labels = list(WORD.finditer(text)), in_any_language("password")
    for at in reversed(range(len(words))):  # From the end, so that the others keep their places.
        starts = (word.start() for word in words[max(at + 1 - _LONGEST_LABEL, 0) : at + 1])
        end = words[at].end()
        is_label = any(plain(text[start:end]) in labels for start in starts)
        found = _AFTER_LABEL.match(text, end) if is_label else None
        if found and not _is_never_password(found["word"]):
            start = found.start("word")
            text = text[:start] + _REST_OF_CLAUSE.sub(REMOVED, text[start:], count=1)
    return text


def _without_lone_passwords(tx: Transaction, author: Player, more: Sequence[str], text: str) -> str:
    """A word alone on its line is checked against the password, a few times an hour."""
    alone = [line.strip() for line in text.split("\n") if len(line.split()) == 1]
    budget = Budget(tx, "lone_words_per_hour", author.userid)
    for word in dict.fromkeys([*alone, *more]):
        if word in text and _may_be_password(word) and _is_password(tx, author, word, budget):
            text = re.sub(rf"(?<!\S){re.escape(word)}(?!\S)", REMOVED, text)
    return text


def _may_be_password(word: str) -> bool:
    is_listed = any(plain(word) in language.phrases for language in every_language())
    is_ours = REMOVED in word or "://" in word
    return SHORTEST <= len(word) <= LONGEST and bool(plain(word)) and not (is_listed or is_ours)


def _is_password(tx: Transaction, author: Player, word: str, budget: Budget) -> bool:
    """Past the budget, it has to be taken for one. None of this counts as a wrong password."""
    if (stored := author.password_hash) is None:
        return False
    bare = re.sub(r"^\W+|\W+$", "", word)
    # A phone puts a capital on the first word of a line.
    spellings = {s for each in (word, bare) for s in (each, each[0].lower() + each[1:])}
    matches = (tx.hashes.matches(stored, each, afresh=True) for each in spellings)
    checked = ("lone word", author.id, word)  # To check the same word again tells nothing new.
    if not (has_seen(tx, *checked) or budget.spend()):
        return True
    record_if_new(tx, *checked, remember=HOUR)
    return any(matches)
