"""The plain description of what one mail asks for."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from turnpost.server.club.notifications.post import Answer
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.commands.command import Command
from turnpost.server.identity.tokens import Token

MOST_STEPS = 50


@dataclass(frozen=True, repr=False, eq=False)
class Step:
    """One thing to do. `run` may return an answer, or raises Refusal and changes nothing."""

    #: What a report calls it.
    name: str
    run: Callable[[Transaction], Answer | None]
    command: Command | None = None
    #: It needs no password or token, so the budget for such commands applies.
    is_anonymous: bool = False
    #: What a reply to its refusal may do.
    token: Token | None = None

    @property
    def is_query(self) -> bool:
        return self.command is not None and self.command.action.is_query


class MailKind(Enum):
    """What a mail holds. Each kind has its own budget of answers."""

    COMMAND = auto()
    UNCLEAR = auto()
    CHAT = auto()
    NOTHING = auto()


@dataclass(frozen=True, repr=False)
class Agenda:
    steps: list[Step]
    kind: MailKind = MailKind.COMMAND
    #: Whether the replies go in one report.
    is_multiple: bool = False
    #: How many lines start like a command and are not run.
    unrun: int = 0
    #: How many commands are not run since they may belong to an old mail.
    old: int = 0


def refusing(reason: str, usages: tuple[str, ...] = ()) -> Step:
    def run(tx: Transaction) -> None:
        raise Refusal(reason, send=usages)

    return Step("not a command", run, is_anonymous=True)
