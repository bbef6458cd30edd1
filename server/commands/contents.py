"""What a mail holds: its Subject, its lines, its tokens. Nothing here needs the database."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from turnpost.games import fold
from turnpost.server.actions.fields import OPTIONS
from turnpost.server.commands.command import Command
from turnpost.server.commands.incoming_mail import IncomingMail
from turnpost.server.commands.lines import NearMiss, Reading, read_line
from turnpost.server.commands.subjects import read_subject
from turnpost.server.identity.tokens import Token, find_tokens
from turnpost.server.languages import Phrase, plain
from turnpost.server.outgoing.notices import OUR_MARK

# Past this many lines that start like commands, the rest is not read, and nothing is chat.
MOST_COMMAND_LINES = 200
_MOST_OWN_LINES = 5000
_WRAP_COLUMN = 64  # Clients wrap between 65 and 80.
_GREETING = re.compile(
    r"((hi|hello|hey|hiya|dear|good (morning|afternoon|evening)|morning|greetings|hallo|moin|liebe"
    r"r?|bonjour|salut|hola|ciao|hej|hoi|ol[aá])\b.{0,30}|\S+( \S+){0,2},)",
    re.I,
)


@dataclass(frozen=True, repr=False)
class Line:
    text: str
    reading: Reading


@dataclass(frozen=True, repr=False)
class Contents:
    #: The Subject without tags and `Re:`, and whether it had a `Re:`.
    subject: Line
    is_follow_up: bool
    has_our_subject: bool
    lines: tuple[Line, ...]
    #: The tokens that the mail is addressed with, and then that of the mail it answers.
    addressed: tuple[Token, ...]
    answered: tuple[Token, ...]
    #: So many lines are certainly new. The others may be an old mail that has no quote marks.
    certainly_new: int
    #: The text holds our own words with no quote marks, or too many commands to read them all.
    is_unfit_for_chat: bool
    #: Why the body could not be read.
    unreadable: str | None
    #: Each word of the name that `From` gives.
    sender_names: frozenset[Phrase]

    @property
    def new_lines(self) -> tuple[Line, ...]:
        return self.lines[: self.certainly_new]

    @cached_property
    def commands(self) -> list[tuple[int, Command]]:
        """Each command of the body, with its line's index. `multiple` says nothing there."""
        readings = enumerate(line.reading for line in self.new_lines)
        return [(at, c) for at, c in readings if isinstance(c, Command) and c.name != "multiple"]

    @cached_property
    def old_commands(self) -> list[Command]:
        """Those that do not run, since they may belong to an old mail."""
        lines = self.lines[self.certainly_new :]
        return [line.reading for line in lines if isinstance(line.reading, Command)]

    @property
    def passwords(self) -> list[str]:
        """Those of all its commands, whether they run or not."""
        readings = (line.reading for line in (self.subject, *self.lines))
        return [word for each in readings if isinstance(each, Command) for word in each.passwords]

    @cached_property
    def near_misses(self) -> list[NearMiss]:
        readings = [line.reading for line in self.new_lines]
        if not self.is_follow_up:
            readings.insert(0, self.subject.reading)
        return [reading for reading in readings if isinstance(reading, NearMiss)]

    @cached_property
    def openings(self) -> list[int]:
        return openings_of([line.text for line in self.new_lines])

    @property
    def own_lines(self) -> tuple[Line, ...]:
        """Where our own words have come back unmarked, only the opening can be the sender's."""
        end = max(self.openings, default=-1) + 1 if self.is_unfit_for_chat else _MOST_OWN_LINES
        return self.lines[:end]

    @property
    def own_new_lines(self) -> tuple[Line, ...]:
        return self.own_lines[: self.certainly_new]

    @property
    def fingerprint(self) -> list[str]:
        """What makes two mails with one Message-ID the same. It may hold passwords."""
        return [
            self.subject.text,
            *(command.fingerprint for _, command in self.commands),
            *(self.lines[at].text for at in self.openings if self.addressed or self.answered),
        ]


def openings_of(lines: Sequence[str]) -> list[int]:
    """The first line that is not blank, and after a greeting the second too."""
    written = [at for at, line in enumerate(lines) if line][:2]
    return written if written and _GREETING.fullmatch(lines[written[0]]) else written[:1]


def read_contents(mail: IncomingMail, club_name: str) -> Contents:
    heading = read_subject(mail.subject)
    subject = heading.bare
    # Mail from before the club had its name comes back too.
    names = (club_name.lower(), "turnpost")
    is_ours = subject.lower().startswith(tuple(f"{name}:" for name in names))
    texts, unmarked_quote_from = [line.strip() for line in mail.lines], mail.unmarked_quote_from
    if (
        unmarked_quote_from
        and any(n in texts[unmarked_quote_from].lower() for n in names)
        and _is_echo(texts)
    ):
        texts, unmarked_quote_from = (
            texts[:unmarked_quote_from],
            None,
        )  # That line starts our own mail.
    new = tuple(_read_lines(texts[:unmarked_quote_from]))
    lines = (
        new if unmarked_quote_from is None else (*new, *_read_lines(texts[unmarked_quote_from:]))
    )
    return Contents(
        subject=Line(subject, None if is_ours else read_line(subject, is_subject=True)),
        is_follow_up=heading.is_follow_up,
        has_our_subject=is_ours or " board " in subject,
        lines=lines,
        addressed=tuple(find_tokens(" ".join([*mail.tags[:5], mail.subject[:500]]))),
        answered=tuple(find_tokens(mail.answers or "")),
        certainly_new=len(new),
        unreadable=mail.unreadable,
        sender_names=frozenset((word,) for word in plain(mail.sender_name) if len(word) > 1),
        is_unfit_for_chat=_is_echo(texts)
        or sum(bool(x.reading) for x in lines) >= MOST_COMMAND_LINES,
    )


def _is_echo(texts: Sequence[str]) -> bool:
    return OUR_MARK in " ".join(" ".join(texts).split())


def _read_lines(texts: Sequence[str]) -> Iterator[Line]:
    at = command_lines = 0
    while at < len(texts) and command_lines < MOST_COMMAND_LINES:
        line, length = _unwrapped(texts[at : at + 4])
        yield line
        at += length
        command_lines += line.reading is not None


def _unwrapped(texts: Sequence[str]) -> tuple[Line, int]:
    """The first line, joined to those after it if a client has wrapped it, and how many that is.

    A wrapped near miss is joined too, since its password may be on the next line.
    """
    line, length = Line(texts[0], read_line(texts[0])), 1
    while length < len(texts) and texts[length] and _may_go_on(line.reading, texts[length]):
        following = texts[length]
        is_wrapped = len(texts[length - 1]) + len(following.split()[0]) >= _WRAP_COLUMN
        if not is_wrapped or isinstance(read_line(following), Command):
            break
        text = f"{line.text}\n{following}"
        line, length = Line(text, read_line(text) or line.reading), length + 1
    return line, length


def _may_go_on(reading: Reading, following: str) -> bool:
    """A command that seems whole may still have lost its options to the next line."""
    if isinstance(reading, Command):
        return OPTIONS in reading.action.fields and bool(re.match(r"-\w", fold(following[:40])))
    return isinstance(reading, NearMiss)
