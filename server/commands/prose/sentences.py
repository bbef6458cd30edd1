"""Groups the spans of a text into sentences, and says what shape each has.

A shape has one character for each span, as `Role` lists them: `Hi Bob, I play e4!` is `gn,fm.`
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from turnpost.server.commands.prose.meaning import SWITCHES, Word
from turnpost.server.commands.prose.situation import Situation
from turnpost.server.commands.prose.spans import Role, Span, spans_of

#: An unknown word with a capital is written N here. Behind a greeting or courtesy it is a name, if
#: no other word follows: `Hi Mary Ann, e4` and `Cheers, Al`.
_NAME = re.compile(r"(?<=[gc])[Nn]{1,2}(?=[,.e]|$)|(?<=[gc],)[Nn]{1,2}(?=[.e]|,?$)")
#: A move that is a bare letter is written L here, and a bare word or number W. It is talk if the
#: sentence runs on through it: `a good one`, `I have 2 kids`. Only a letter can start such talk.
_TALK = re.compile(r"(?<!i)L(?=[ugcknfro])|(?<=[ugcknLW])W(?=[ugcknfL])")
#: As in `Hi Bob, nice one, I play`. A courtesy or remark must be set off from the move, since
#: `see you 12/25` and `nice move e4` are talk. So must `no`.
_BEFORE = r"(?>(?:[xfer,]|g[,n]*|o(?=[,c])|[ck][ckn]*+(?=[,e]))*)"
#: As in `please, good luck Bob, draw?`
_AFTER = r"(?>(?:[xfe,gcnm]|r[x,]*\??)*)"
#: As in `if Nc6, then I play Bb5, if a6 then Ba4`, or moves with later numbers, as in `Nc6#4`.
_CONDITIONAL = r"(?:(?:i[x,]*[ml]|a)[,xftiaml]*[ml]|l(?:[,x]*l)*)[xe,]*"
_STATES_MOVE = re.compile(rf"{_BEFORE}m{_AFTER}(?:{_CONDITIONAL})?\.?")
_BESIDE_MOVE = {None, Word.YES, Word.NO, Word.PROPOSE, Word.REJECT, *SWITCHES}
_PLAN = re.compile(r"i[^ml]*[ml][^ml]*[ml]|i[ml],?[xt]|a[,xft]*[ml]|l")
_WHOLE_PLAN = re.compile(rf"{_CONDITIONAL}\.?")
_HALF_PLAN = re.compile(r"[^m]*i[^m]*m[^m.?]*")
_STARTS_PLAN = re.compile(r"[,x]*[ia]")
#: Only one that starts with a bare `if` in small letters, and no number, may go on with another.
_BARE_IF = re.compile(r"[a-z]+ (?!\d+ ?[.\u2026])")
_REST_OF_PLAN = re.compile(r"[,xftia]*[ml][,xftiaml]*e*\.?")
#: A mail program may have broken a line of text that has so many characters.
_LONG_LINE = 60


@dataclass(frozen=True, repr=False, eq=False)
class Sentence:
    spans: Sequence[Span]
    text: str
    #: Whether what came before it had ended, so that it does not go on with other words.
    stands_apart: bool = True

    @property
    def start(self) -> int:
        return self.spans[0].start

    @property
    def end(self) -> int:
        return self.spans[-1].end

    @cached_property
    def shape(self) -> str:
        return "".join(span.role for span in self.spans)

    @cached_property
    def is_listed(self) -> bool:
        """Whether we know each of its words. An `if` must be part of a conditional."""
        return not re.search("[uita]", re.sub(_CONDITIONAL, "", self.shape))

    @cached_property
    def states_move(self) -> bool:
        """Whether it is wholly a move, but for greetings, frames, courtesies and an offer."""
        is_in_shape = _STATES_MOVE.fullmatch(self.shape) is not None
        return self.stands_apart and is_in_shape and all(p.word in _BESIDE_MOVE for p in self.spans)

    @cached_property
    def plan(self) -> Sequence[Span]:
        """Its spans from an `if` on, if two moves follow that, or one and a word such as `then`."""
        found = _PLAN.search(self.shape)
        # Two moves may look like one, as those of `if e5 d4` do.
        last = re.search(r"im(?=\.?$)", self.shape)
        found = found or (last if last and " " in self.spans[last.end() - 1].text else None)
        return self.spans[found.start() :] if found else ()

    @property
    def before_plan(self) -> Sequence[Span]:
        return self.spans[: len(self.spans) - len(self.plan)]

    @property
    def has_whole_plan(self) -> bool:
        """Whether its plan is a conditional and nothing else, with no unknown word before it."""
        head, tail = self.shape[: -len(self.plan)], self.shape[-len(self.plan) :]
        return bool(self.plan and _WHOLE_PLAN.fullmatch(tail)) and (not head or self.is_listed)

    @property
    def has_ended(self) -> bool:
        """One word and a full stop may be an abbreviation, and a question may be about a move."""
        if self.is_listed:
            return self.stands_apart or self.shape.endswith(Role.STOP)
        is_one_word = " " not in self.text and self.text.endswith(".")
        return self.shape.endswith((Role.STOP, Role.ORNAMENT)) and not is_one_word


def sentences_of(text: str, situation: Situation) -> list[Sentence]:
    sentences: list[Sentence] = []
    for spans in _between_ends(spans_of(text, situation)):
        sentence = Sentence(_with_talk(_with_names(spans)), text[spans[0].start : spans[-1].end])
        if sentences and _is_wrapped(sentences[-1], sentence, text):
            first = sentences.pop()
            whole = [*first.spans, *sentence.spans]
            sentences.append(Sentence(whole, text[first.start : sentence.end], first.stands_apart))
        else:
            sentences.append(
                replace(sentence, stands_apart=not sentences or sentences[-1].has_ended)
            )
    return sentences


def is_only_courtesies(text: str, situation: Situation) -> bool:
    return all(sentence.is_listed for sentence in sentences_of(text, situation))


def _between_ends(spans: Sequence[Span]) -> Iterator[list[Span]]:
    run: list[Span] = []
    for span in spans:
        if span.role is not Role.LINE_END:
            run.append(span)
        if run and span.role in (Role.LINE_END, Role.STOP, Role.QUESTION):
            yield run
            run = []
    if run:
        yield run


def _with_names(spans: list[Span]) -> list[Span]:
    shape = "".join("N" if _may_be_name(span) else span.role for span in spans)
    names = {at for name in _NAME.finditer(shape) for at in range(*name.span())}
    return [replace(p, role=Role.NAME) if at in names else p for at, p in enumerate(spans)]


def _with_talk(spans: list[Span]) -> list[Span]:
    """A move that is only a word of its sentence becomes an unknown word, but keeps its mention."""
    shape = "".join(_letter_for_talk(span) for span in spans)
    talk = {found.start() for found in _TALK.finditer(shape)}
    return [replace(p, role=Role.UNKNOWN) if at in talk else p for at, p in enumerate(spans)]


def _letter_for_talk(span: Span) -> str:
    if span.role is not Role.MOVE or not (span.text.isalpha() or span.text.isdigit()):
        return span.role
    return "L" if span.is_one_letter else "W"


def _may_be_name(span: Span) -> bool:
    return span.role is Role.UNKNOWN and span.text.isalpha() and span.text.istitle()


def _is_wrapped(first: Sentence, second: Sentence, text: str) -> bool:
    """Whether two lines are one sentence: of prose, or the halves of a conditional."""
    starts_plan = _STARTS_PLAN.match(second.shape)
    if _HALF_PLAN.fullmatch(first.shape) and Role.MOVE in second.shape and not starts_plan:
        return True
    is_open = first.shape[-1] not in (Role.STOP, Role.QUESTION) and not first.is_listed
    is_next_line = text.count("\n", first.end, second.start) == 1
    if is_next_line and _may_go_on_with_plan(first, second, text):
        return True
    return is_open and is_next_line and second.text[0].islower() and not second.is_listed


def _may_go_on_with_plan(first: Sentence, second: Sentence, text: str) -> bool:
    """Under a short and whole plan, a lone move is the player's own, and `if` starts another."""
    if not first.plan or first.plan[0].role is Role.LATER_MOVE or first.text[-1] in ".!?":
        return False
    if not _REST_OF_PLAN.fullmatch(second.shape):
        return False
    is_long = first.end - text.rfind("\n", 0, first.end) > _LONG_LINE
    is_broken_off = first.text.endswith(",") or first.shape[-1] in "xftia"
    if _STARTS_PLAN.match(second.shape):
        return (is_long or is_broken_off) and _BARE_IF.match(second.text) is not None
    return is_long or is_broken_off or second.text[0].isdigit() or second.shape.count("m") > 1
