"""Which lines of a letter are its author's own words, for another player to read."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from itertools import pairwise

from turnpost.games import fold
from turnpost.server.club.boards.private_lines import without_private_lines
from turnpost.server.club.members.players import ANYONE, COMPUTERS, USERID, find_player
from turnpost.server.club.members.speech import Speech, speech_of
from turnpost.server.club.transaction import Transaction
from turnpost.server.commands.contents import Contents, Line
from turnpost.server.commands.grammar import Call
from turnpost.server.commands.lines import NearMiss, Reading
from turnpost.server.commands.prose.english import GRAMMAR, is_only_courtesies
from turnpost.server.commands.prose.logins import reads_as_prose
from turnpost.server.store import Player


def with_prose_from(
    tx: Transaction, contents: Contents, start: int, authors: Collection[str]
) -> Contents:
    """From this line on the text has a reader, so what only resembles a command is prose."""
    newcomers = [call.values["userid"] for _, call in contents.calls if call.name == "signup"]

    def is_player(word: str) -> bool:
        is_named = word in (*authors, *newcomers, ANYONE, *COMPUTERS)
        return is_named or bool(USERID.fullmatch(word) and find_player(tx, word))

    lines = [
        line if at < start or _is_meant(tx, line, authors, is_player) else Line(line.text, None)
        for at, line in enumerate(contents.lines)
    ]
    return replace(contents, lines=tuple(lines))


def _is_meant(
    tx: Transaction, line: Line, authors: Collection[str], is_player: Callable[[str], bool]
) -> bool:
    """Whether it is a command, or an attempt at one that may hold a password. No hash would find
    a mistyped or a new one."""
    reading = line.reading
    if reading is None:
        return False
    if isinstance(reading, NearMiss):
        if "<" in line.text:  # It shows how a command goes.
            return False
        words = [fold(word[:40]) for word in reading.unplaced[:4]]
        if reading.names_a_command or reading.usages[0].startswith("change password"):
            return not reading.names_a_command or any(map(is_player, words))
        return any(word in authors and after not in GRAMMAR for word, after in pairwise(words))
    if reading.name == "signup":
        return not is_prose_signup(tx, line)
    if len(reading.passwords) > 1 and not all(
        w.isalpha() and len(w) < 12 for w in reading.passwords
    ):
        return True  # A new password, or a code for one.
    return (
        reading.board_number is not None
        or any(userid in authors for userid in reading.userids)
        or all(map(is_player, reading.userids))
    )


def with_asides(contents: Contents, author: Player, *, at_board: bool) -> Contents:
    """Among prose, a bare `help` or `list` is said in passing. A board has its own `help`."""
    is_among_prose = bool(contents.calls) and has_prose(contents, author)

    def is_aside(call: Reading) -> bool:
        if (
            isinstance(call, Call)
            and call.command.is_everyday_word
            and not any(call.values.values())
        ):
            return is_among_prose or (at_board and call.name == "help")
        return False

    lines = (Line(line.text, None) if is_aside(line.reading) else line for line in contents.lines)
    return replace(contents, lines=tuple(lines))


def has_prose(contents: Contents, author: Player) -> bool:
    """Whether it says more than its commands and some courtesies."""
    texts = (line.text for line in contents.own_lines[:100] if not line.reading)
    return not is_only_courtesies("\n".join(texts)[:2000], frozenset([author.userid]))


def is_prose_signup(tx: Transaction, line: Line) -> bool:
    call = line.reading
    if not (isinstance(call, Call) and call.name == "signup") or call.values["emails"]:
        return False
    return reads_as_prose(
        line.text, call.values["userid"], call.values["password"], tx.sender.email
    )


def is_withheld(line: Line, *, is_talk: bool = False) -> bool:
    """Whether a line that stands among chat, and does not run, is kept from the chat's reader."""
    if isinstance(line.reading, Call):
        is_harmless = is_talk or line.reading.command.is_everyday_word
        return bool(line.reading.passwords) or not is_harmless
    return line.reading is not None


def speech_in(
    tx: Transaction,
    contents: Contents,
    lines: Sequence[Line],
    author: Player,
    *,
    is_talk: bool = False,
) -> Speech:
    """The prose among these lines."""
    text = "\n".join(line.text for line in lines if not is_withheld(line, is_talk=is_talk))
    commands = [line for line in (contents.subject, *contents.lines) if line.reading]
    calls = [line.reading for line in commands if isinstance(line.reading, Call)]
    passwords = [word for call in calls for word in call.passwords]
    near = "\n".join(line.text for line in commands[:10] if isinstance(line.reading, NearMiss))
    speech = speech_of(tx, author, text, passwords=passwords, near=near)
    # Other text may hold a move, which must be read first.
    return without_private_lines(tx, author, speech) if is_talk else speech
