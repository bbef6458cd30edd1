"""What a reply asks for."""

from dataclasses import dataclass
from enum import StrEnum, auto


class Word(StrEnum):
    """What a reply can ask in place of a move. Each language has a list of each name."""

    YES = auto()
    NO = auto()
    #: Neither yes nor no: the text that we asked about is dropped.
    CANCEL = auto()
    RESIGN = auto()
    RESIGN_GAME = auto()
    RESIGN_MATCH = auto()
    PROPOSE = auto()
    UNDO = auto()
    WITHDRAW = auto()
    ACCEPT = auto()
    REJECT = auto()
    DECLINE = auto()
    SWAP = auto()
    PASS = auto()
    CONFIRM = auto()
    REMATCH = auto()
    HINT = auto()
    BOARD = auto()
    RULES = auto()
    HELP = auto()
    STOP = auto()
    AUTOROLL = auto()
    AUTOROLL_OFF = auto()


#: These change nothing, so they need no question.
LOOKING = frozenset({Word.HINT, Word.BOARD, Word.RULES, Word.HELP})
#: These go with a move, as the end of its text.
SWITCHES = frozenset({Word.AUTOROLL, Word.AUTOROLL_OFF})


@dataclass(frozen=True, repr=False)
class Meaning:
    #: Each `Word` or move that the reply may ask for. With none, it is chat.
    choices: tuple[str, ...] = ()
    #: There is one choice, and it needs no question.
    is_sure: bool = False
    #: These two go with a move. Each conditional is a line, in the words of the command `queue`.
    offers_draw: bool = False
    conditionals: tuple[str, ...] = ()
    #: The text that may be passed on with the choice, and the text if all of it was only talk.
    chat: str = ""
    chat_if_no: str = ""
    #: Words that stood alone beside a move, as a password would.
    lone_words: tuple[str, ...] = ()
    #: A sentence about a move has unlisted words, and is left out of `chat`.
    has_private_words: bool = False
    #: A sentence starts as a conditional does but is none, and is left out of both texts.
    has_unread_plan: bool = False

    @property
    def act(self) -> str | None:
        """What is done at once."""
        return self.choices[0] if self.is_sure else None
