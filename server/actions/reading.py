"""Typed words, from which fields read their values: those of a line, or of one input of a form."""

from dataclasses import dataclass, field

from turnpost.games import Game, fold, tidy
from turnpost.server.club.transaction.refusal import Refusal

_QUOTES = tuple("\"'\u2018\u2019\u201c\u201d\u201e\u00ab\u00bb")


class UsageError(Refusal):
    """The words do not fit the usage. The reason repeats none of them."""


@dataclass
class WordReader:
    left: list[str]
    game: Game | None = None
    takes_options: bool = False
    #: How many words the fields after the present one need.
    reserved: int = 0
    #: What has been read so far, of each kind.
    options: list[str] = field(default_factory=list)
    passwords: list[str] = field(default_factory=list)
    userids: list[str] = field(default_factory=list)
    #: Words that a phrase has taken only because no later field seemed to need them.
    guessed: list[str] = field(default_factory=list)

    def more(self) -> bool:
        """Whether a word is left. Options may stand anywhere, and are set aside."""
        while self.left and self._is_option(self.left[0]):
            self.options.append(self.left.pop(0))
        return bool(self.left)

    def peek(self) -> str:
        return fold(self.left[0]) if self.more() else ""

    def take(self, what: str) -> str:
        """The next word, in lower case."""
        self.more()
        return fold(self.take_as_typed(what))

    def take_phrase(self, what: str) -> str:
        """The words between quotation marks, or up to an option or those that later fields need."""
        self.more()
        phrase = [self.take_as_typed(what)]
        if phrase[0].startswith(_QUOTES):
            phrase[0] = phrase[0][1:]
            while not phrase[-1].endswith(_QUOTES):
                phrase.append(self.take_as_typed("closing quotation mark"))
            return tidy(" ".join(phrase)[:-1])
        spare = sum(not self._is_option(word) for word in self.left) - self.reserved
        while len(phrase) <= spare and not self._is_option(self.left[0]):
            phrase.append(self.left.pop(0))
        self.guessed += phrase[1:]
        return tidy(" ".join(phrase))

    def _is_option(self, word: str) -> bool:
        return self.takes_options and fold(word).startswith("-")

    def take_move(self) -> str:
        """Like `take`, but in its own letter case unless the game is known to ignore that."""
        typed = tidy(self.take_as_typed("move"))
        return typed.lower() if self.game and not self.game.case_matters else typed

    def take_password(self, what: str) -> str:
        self.passwords.append(self.take_as_typed(what))
        return self.passwords[-1]

    def take_as_typed(self, what: str = "word") -> str:
        """The next word as it stands, even if it starts with a dash."""
        if not self.left:
            raise UsageError(f"The {what} is missing.")
        return self.left.pop(0)

    def require_end(self, reason: str) -> None:
        if self.more():
            hint = " An option is one word, as in -name=30." if self.options else ""
            raise UsageError(reason + hint)
