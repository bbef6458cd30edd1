"""What a text is read against."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from turnpost.server.commands.prose.meaning import Word
from turnpost.server.commands.prose.moves import Notation
from turnpost.server.languages import Language, Phrase, every_language


@dataclass(frozen=True)
class Situation:
    """With its defaults, a text is read in all languages, and can ask for nothing."""

    languages: tuple[Language, ...] = field(default_factory=every_language)
    #: The players' userids and the sender's name, as `plain` gives them.
    names: frozenset[Phrase] = frozenset()
    notation: Notation = field(default_factory=Notation)
    #: The words that can be asked here, with what each would do. `yes` may accept, or be a move.
    requests: Mapping[Word, str] = field(default_factory=dict)
    #: Acts that give a game away or bind the player. All of the message must be listed words.
    final: frozenset[str] = frozenset()
    #: Where a board holds several games, `I resign` may mean only one of them.
    is_match: bool = False
    #: The sender's move may be a secret, such as where their ships lie. So is any try at one.
    hides_moves: bool = False
    is_answer: bool = False
    last_move: str = ""
    #: A move with this number behind it, or a higher one, is for the queue. None if no move
    #: is to come.
    first_for_later: int | None = None

    def lists_with(self, phrase: Phrase) -> set[str]:
        return {name for language in self.languages for name in language.phrases.get(phrase, ())}
