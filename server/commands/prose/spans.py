"""Cuts a text into moves, listed phrases, marks and unknown words."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from turnpost.games import read_number
from turnpost.server.commands.prose.meaning import Word
from turnpost.server.commands.prose.moves import Mention
from turnpost.server.commands.prose.situation import Situation
from turnpost.server.languages import WORD, Phrase, plain


class Role(StrEnum):
    """Each is one character, so that the shape of a sentence is a string."""

    MOVE = "m"
    #: Its number shows that it is for the queue, as that of `Nc6#4` may.
    LATER_MOVE = "l"
    REQUEST = "r"
    #: The request `no`, which could also deny a move beside it.
    NO = "o"
    GREETING = "g"
    COURTESY = "c"
    REMARK = "k"
    NAME = "n"
    FRAME = "f"
    FILLER = "x"
    IF = "i"
    IF_ANY = "a"
    THEN = "t"
    #: A friendly emoji, or a quotation mark.
    ORNAMENT = "e"
    PAUSE = ","
    QUESTION = "?"
    STOP = "."
    LINE_END = "/"
    UNKNOWN = "u"


@dataclass(frozen=True, repr=False)
class Span:
    role: Role
    start: int
    end: int
    text: str
    mention: Mention | None = None
    word: Word | None = None

    @property
    def is_one_letter(self) -> bool:
        return len(self.text) == 1 and self.text.isalpha()


#: A phrase that is in several lists has the role of the first.
_LISTS = {
    "greetings": Role.GREETING,
    "fillers": Role.FILLER,
    "frames": Role.FRAME,
    "closings": Role.COURTESY,
    "courtesies": Role.COURTESY,
    "remarks": Role.REMARK,
    "if": Role.IF,
    "if_any": Role.IF_ANY,
    "then": Role.THEN,
}
_EMOJI = "😀😁😂😃😄😅😆😉😊😋😎🙂☺😇😍😘😜😛😏😈🤗👍👋👌👏🙏💪🤞🍀❤♥💕🎉🔥☕🎲"
_CLOSERS = "\"')\\]\u2019\u201d\u00bb"
_TOKEN = re.compile(
    "|".join(
        f"(?P<{name}>{pattern})"
        for name, pattern in {
            "UNKNOWN": r"(?<!\S)\S*(?:://|\w@\w+\.)\S*",  # A link or an address.
            "REQUEST": r"\(=\)",
            "ORNAMENT": rf"[:;]-?[)DP](?!\w)|[{_EMOJI}][\ufe0f\U0001f3fb-\U0001f3ff]?"
            "|[\"'\u2018\u2019\u201c\u201d\u201e\u00ab\u00bb]",
            "word": rf"{WORD.pattern}|[\u2654-\u265f]\ufe0f?",  # The latter are chess's figurines.
            "QUESTION": rf"[.!]*[?\uff1f][.!?]*[{_CLOSERS}]*",
            # The full stop of `3. Nf3`, `e.g. e4` or `C2.5` ends no sentence, and nor do three.
            "PAUSE": r"\(\+\)|\.\.+|(?:(?<=(?<![^\s.])\w)|(?<=(?<!\S)\d\d))\.|(?<=[-+\d])\.(?=\d)"
            r"|[-,;:()\[\]<>*`+#\u2010-\u2015\u2022\u2026\u00a1\u00bf]",
            "STOP": rf"[.!\u3002\uff01]+[{_CLOSERS}]*",
            "LINE_END": r"\n",
            "other": r"\S",
        }.items()
    )
)
#: A move or a phrase has at most so many words and marks.
_LONGEST = 40
_MOST_WORDS = 20
#: Nothing but words. `No, draw` is not `no draw`.
_PHRASE = re.compile(rf"{WORD.pattern}(?:(?:-|[ \u00a0]+){WORD.pattern})*")
#: In some games a sign is part of the move, as in `+R-5e` and `8h2b+`.
_OPENING_SIGN = re.compile(r"(?<![-+\w])[-+]\w")
_CLOSING_SIGN = re.compile(r"(?<=\w)[+=]|(?<=\w )[+=](?! *\w)|\(\+\)")
#: A mark of check or mate may stand before it. In `Qh7# 1-0`, the figures are the score.
_MOVE_NUMBER = re.compile(r"[+#]? ?# ?(\d++)(?![-:/\u2010-\u2015]\d)")
_MOVES = re.compile(r"m(?:,?/?m)+")
_ANSWERS = (Word.YES, Word.NO, Word.ACCEPT, Word.REJECT, Word.RESIGN)


def spans_of(text: str, situation: Situation) -> list[Span]:
    """At each place, the longest move or phrase."""
    tokens = list(_TOKEN.finditer(text))
    stretches = [list(_stretches(tokens, at)) for at in range(len(tokens))]
    mentions = situation.notation.mentions_among(
        {_even(s.text) for each in stretches for s in each}
    )
    spans: list[Span] = []
    for token, from_here in zip(tokens, stretches, strict=True):
        if not spans or token.start() >= spans[-1].end:
            known = (_known(each, text, mentions, situation) for each in reversed(from_here))
            spans.append(next(filter(None, known), None) or _single(token, situation))
    return _with_long_runs(spans, text, situation) if situation.notation.takes_runs else spans


def _with_long_runs(spans: list[Span], text: str, situation: Situation) -> list[Span]:
    """A run of moves may be longer than any stretch that has been tried."""
    for found in reversed(list(_MOVES.finditer("".join(span.role for span in spans)))):
        start, end = spans[found.start()].start, spans[found.end() - 1].end
        whole = _even(text[start:end])
        if mention := situation.notation.mentions_among([whole]).get(whole):
            spans[slice(*found.span())] = [Span(Role.MOVE, start, end, text[start:end], mention)]
    return spans


def _stretches(tokens: Sequence[re.Match[str]], at: int) -> Iterator[Span]:
    """The stretches of one sentence from this token on, with a word or its sign at each end."""
    first = tokens[at]
    can_start = first["word"] or _OPENING_SIGN.match(first.string, first.start())
    for last in tokens[at : at + _LONGEST] if can_start else ():
        text = first.string[first.start() : last.end()]
        is_too_long = "\n\n" in text or len(text.split()) > _MOST_WORDS
        can_end = last["word"] or _CLOSING_SIGN.match(last.string, last.start())
        if not is_too_long and (can_end or last[0] == "!?"):  # Chess reads that as praise.
            yield Span(Role.UNKNOWN, first.start(), last.end(), text)
        if is_too_long or last["STOP"] or last["QUESTION"]:
            return


def _even(text: str) -> str:
    """A move in several parts may have a line for each."""
    return " ".join(text.split())


def _known(
    stretch: Span, text: str, mentions: Mapping[str, Mention], situation: Situation
) -> Span | None:
    mention = mentions.get(_even(stretch.text))
    bare = mentions.get(_even(stretch.text[:-1])) if stretch.text[-1] in "+=" else None
    if mention and bare and mention.moves == bare.moves:
        return None  # The sign changes nothing, as in chess's `Bb5+`.
    listed = (
        _listed(stretch, plain(stretch.text), situation)
        if _PHRASE.fullmatch(stretch.text)
        else None
    )
    # A legal move wins over a word of ours, unless that word answers us or resigns.
    if not mention or (listed and (not mention.moves or listed.word in _ANSWERS)):
        return listed
    if number := _MOVE_NUMBER.match(text, stretch.end):  # As in `d3#7`, which the move must keep.
        moves = tuple(f"{move}#{number[1]}" for move in mention.moves)
        mention = replace(mention, text=mention.text + number[0], moves=moves)
        stretch = replace(stretch, end=number.end())
        if situation.first_for_later and read_number(number[1]) >= situation.first_for_later:
            return replace(stretch, role=Role.LATER_MOVE, mention=mention)
    return replace(stretch, role=Role.MOVE, mention=mention)


def _listed(stretch: Span, phrase: Phrase, situation: Situation) -> Span | None:
    lists = situation.lists_with(phrase)
    if word := next((word for word in situation.requests if word in lists), None):
        return replace(stretch, role=Role.NO if word is Word.NO else Role.REQUEST, word=word)
    role = next((role for name, role in _LISTS.items() if name in lists), None)
    if role is None and phrase in situation.names:
        role = Role.NAME
    return replace(stretch, role=role) if role else None


def _single(token: re.Match[str], situation: Situation) -> Span:
    span = Span(Role.__members__.get(token.lastgroup or "", Role.UNKNOWN), *token.span(), token[0])
    if span.role is Role.REQUEST:
        is_possible = Word.PROPOSE in situation.requests
        return replace(span, word=Word.PROPOSE) if is_possible else replace(span, role=Role.PAUSE)
    is_move_number = token[0].isdigit() and token.string.startswith(tuple(".\u2026)"), token.end())
    return replace(span, role=Role.FILLER) if is_move_number else span
