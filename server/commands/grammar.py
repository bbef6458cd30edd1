"""How a command is declared, and how a line is read against it.

    @command("GAME resign", SEAT)
    def resign(visit: Visit, seat: Seat) -> None:
        \"""Give up a board.\"""

The slots give the usage, the reading and the checks; the docstring is the help. A handler may also
ask for `game`, and for `speech`: what the sender wrote under the command. It returns its
`Answer`, or None if the events that it causes answer the sender.
"""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from turnpost.games import Game, fold, tidy
from turnpost.server.club.members.speech import Speech
from turnpost.server.club.telling.post import Answer
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.store import Player

GAME = "GAME"
Handler = Callable[..., Answer | None]


class UsageError(Exception):
    """The line does not fit the usage. The reason repeats none of its words."""


@dataclass
class Words:
    """The words after a command's name, as the slots use them up."""

    left: list[str]
    game: Game | None = None
    takes_options: bool = False
    options: list[str] = field(default_factory=list)
    passwords: list[str] = field(default_factory=list)
    userids: list[str] = field(default_factory=list)

    def more(self) -> bool:
        """Whether a word is left. Options may stand anywhere, and are set aside."""
        while self.takes_options and self.left and fold(self.left[0]).startswith("-"):
            self.options.append(self.left.pop(0))
        return bool(self.left)

    def peek(self) -> str:
        return fold(self.left[0]) if self.more() else ""

    def take(self, what: str) -> str:
        """The next word, in lower case."""
        if not self.more():
            raise UsageError(f"The {what} is missing.")
        return fold(self.left.pop(0))

    def take_move(self) -> str:
        """Like `take`, but in its own letter case if the game needs that."""
        typed = self.left[0] if self.more() else ""
        folded = self.take("move")
        return tidy(typed) if self.game and self.game.case_matters else folded

    def take_password(self, what: str) -> str:
        """The next word as it stands, even if it starts with a dash."""
        if not self.left:
            raise UsageError(f"The {what} is missing.")
        self.passwords.append(self.left.pop(0))
        return self.passwords[-1]


@dataclass(frozen=True)
class Slot:
    """One argument of a handler. `read` checks only its shape; `look_up` may then refuse it."""

    name: str
    usage: str
    read: Callable[[Words], Any]
    look_up: Callable[[Transaction, "Call", Any], Any] = lambda tx, call, value: value


@dataclass(frozen=True)
class Command:
    name: str
    slots: tuple[Slot, ...]
    handler: Handler
    #: Other names, good anywhere, and names too common in prose to count outside a Subject.
    aliases: tuple[str, ...] = ()
    subject_aliases: tuple[str, ...] = ()
    #: Its name starts many sentences, so a long line that does not fit is prose.
    is_everyday_word: bool = False
    #: It only reads, so its answer can be drawn with no lock held.
    is_query: bool = False
    #: It exists to pass text on, so a line under it that looks like a command is text too.
    is_talk: bool = False

    @property
    def usage(self) -> str:
        return " ".join([self.name, *(slot.usage for slot in self.slots)])

    def usage_for(self, game: str | None) -> str:
        return self.usage.replace(GAME, game or GAME)

    @property
    def paragraphs(self) -> list[str]:
        """The help. Its first paragraph is the summary."""
        text = inspect.getdoc(self.handler) or ""
        return [" ".join(paragraph.split()) for paragraph in text.split("\n\n")]

    @property
    def family(self) -> str:
        """The title of its group in the help: the first line of its module's docstring."""
        return (inspect.getdoc(inspect.getmodule(self.handler)) or "").partition(".")[0]

    @cached_property
    def parameters(self) -> frozenset[str]:
        return frozenset(inspect.signature(self.handler).parameters)

    def read(self, game: Game | None, words: Sequence[str]) -> "Call":
        """Raises UsageError unless all of the words fit."""
        rest = Words(list(words), game, takes_options="options" in self.parameters)
        values = {slot.name: slot.read(rest) for slot in self.slots}
        if rest.more():
            hint = " An option is one word, as in -name=30." if rest.options else ""
            raise UsageError(f"There are more words than this command takes.{hint}")
        return Call(self, game, values, tuple(rest.passwords), tuple(rest.userids))


@dataclass(frozen=True, repr=False)  # No repr: it holds a password.
class Call:
    """A line that fits a command."""

    command: Command
    game: Game | None
    values: dict[str, Any]
    passwords: tuple[str, ...]
    userids: tuple[str, ...]

    @property
    def name(self) -> str:
        return self.command.name.replace(GAME, self.game.name if self.game else GAME)

    @property
    def usage(self) -> str:
        return self.command.usage_for(self.game.name if self.game else None)

    @property
    def fingerprint(self) -> str:
        """The same for the same command, however it was spelt. It holds the password."""
        return f"{self.name} {self.values}"

    @property
    def board_number(self) -> int | None:
        """The board at which it would act for its player."""
        return self.values["seat"][0] if "seat" in self.values else None

    def look_up(self, tx: Transaction) -> dict[str, Any]:
        """The boards and players that the words name, with any password checked."""
        slots = self.command.slots
        return {slot.name: slot.look_up(tx, self, self.values[slot.name]) for slot in slots}

    def run(self, tx: Transaction, speech_of: Callable[[Player], Speech]) -> Answer | None:
        """Do it, or raise Refusal and change nothing but the count of wrong passwords."""
        arguments = self.look_up(tx)
        if "game" in self.command.parameters:
            arguments["game"] = self.game
        if "speech" in self.command.parameters:
            assert tx.authenticated
            arguments["speech"] = speech_of(tx.authenticated)
        try:
            with tx.all_or_nothing():
                return self.command.handler(tx, **arguments)
        except Refusal as refusal:
            if seat := arguments.get("seat"):  # So that the refusal can be answered with a move.
                refusal.board, refusal.player = seat.board, seat.player
            raise


#: Every command, in the order of the help.
COMMANDS: list[Command] = []


def command(name: str, *slots: Slot, **traits: Any) -> Callable[[Handler], Handler]:
    """Declare the function as a command. `traits` are the optional fields of `Command`."""

    def declare(handler: Handler) -> Handler:
        COMMANDS.append(Command(name, slots, handler, **traits))
        return handler

    return declare
