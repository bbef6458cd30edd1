"""How an action is declared.

    @action("GAME resign", SEAT)
    def resign(tx: Transaction, seat: Seat) -> Result:
        \"""Give up a board.\"""

The fields give the usage line and the form, and say who may do it. The docstring is the help. The
function gets a value for each field, and also `game` or `actor` if it has such a parameter.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from types import ModuleType
from typing import Any, Generic, TypeVar

from turnpost.games import Game
from turnpost.server.actions.actors import Actor, Proof
from turnpost.server.actions.reading import WordReader
from turnpost.server.club.transaction import Transaction

ResultT = TypeVar("ResultT")
#: In an action's name, it stands for the name of any game.
GAME = "GAME"


@dataclass(frozen=True)
class Call:
    """One use of an action: what a field needs to look its value up."""

    tx: Transaction
    action: "Action[Any]"
    actor: Actor
    game: Game | None


@dataclass(frozen=True)
class Field:
    """One argument of an action."""

    #: The function's parameter.
    name: str
    usage: str
    #: What a form or `--help` calls it. Without one, a form has no input for it.
    label: str = ""
    #: Checks the shape of the words, and needs no database.
    read: Callable[[WordReader], Any] = WordReader.take_as_typed
    #: Finds the board or the player that the words name, or refuses.
    look_up: Callable[[Call, Any], Any] = lambda call, value: value
    #: For a field that stands for the actor. In a line, a userid and a password follow it.
    needs: Proof = Proof.NONE
    is_secret: bool = False
    #: A release had its action without it, so a command's fingerprint has it only if it is given.
    is_addition: bool = False

    @property
    def is_optional(self) -> bool:
        return self.usage.startswith("[") and self.usage.endswith("]")

    @property
    def fewest_words(self) -> int:
        """In a line, with any userid and password that follow it."""
        own = bool(self.usage) and not self.is_optional
        return own + (2 if self.needs > Proof.NONE else 0)


@dataclass(frozen=True, eq=False)
class Action(Generic[ResultT]):
    name: str
    fields: tuple[Field, ...]
    function: Callable[..., ResultT]
    needs: Proof
    #: How much of the actor's hourly budget it takes, since it causes much mail or thought.
    cost: int = 0
    #: If it cannot be undone: gives what to ask first, from the action's arguments.
    question: Callable[..., str | None] | None = None
    #: It only reads, so it needs no lock.
    is_query: bool = False
    #: Other names, good anywhere, and names too common in prose to count outside a Subject.
    aliases: tuple[str, ...] = ()
    subject_aliases: tuple[str, ...] = ()
    #: Its name starts many sentences, so a long line that does not fit is prose.
    is_everyday_word: bool = False
    #: It exists to pass text on, so a line under it that looks like a command is text too.
    is_talk: bool = False

    @property
    def usage(self) -> str:
        words = [self.name]
        for field in self.fields:
            words += [field.usage, "<userid> <password>" if field.needs > Proof.NONE else ""]
        return " ".join(filter(None, words))

    def usage_for(self, game: str | None) -> str:
        return self.usage.replace(GAME, game or GAME)

    @property
    def verb(self) -> str:
        """Its name without the game."""
        return self.name.removeprefix(f"{GAME} ")

    @property
    def paragraphs(self) -> list[str]:
        """The help. Its first paragraph is the summary."""
        text = inspect.getdoc(self.function) or ""
        return [" ".join(paragraph.split()) for paragraph in text.split("\n\n")]

    @cached_property
    def parameters(self) -> frozenset[str]:
        return frozenset(inspect.signature(self.function).parameters)


def action(
    name: str, *fields: Field, needs: Proof = Proof.NONE, **traits: Any
) -> Callable[[Callable[..., ResultT]], Action[ResultT]]:
    """Declare the function as an action. `traits` are the optional fields of `Action`."""
    strictest = max([needs, *(field.needs for field in fields)])
    return lambda function: Action(name, fields, function, strictest, **traits)


def declared_in(module: ModuleType) -> list[Action[Any]]:
    return [value for value in vars(module).values() if isinstance(value, Action)]
