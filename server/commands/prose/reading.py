"""Decides what a text asks for: an act, a question, or nothing. docs/mail.md gives the rule."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter

from turnpost.server.commands.prose.afterthoughts import may_be_taken_back
from turnpost.server.commands.prose.meaning import LOOKING, SWITCHES, Meaning, Word
from turnpost.server.commands.prose.passed_on import with_chat
from turnpost.server.commands.prose.sentences import Sentence, sentences_of
from turnpost.server.commands.prose.signatures import Signed
from turnpost.server.commands.prose.situation import Situation
from turnpost.server.commands.prose.spans import Role, Span
from turnpost.server.languages import plain

#: People ask for these, so a question mark is no sign of doubt.
_ASKED_FOR = {Word.PROPOSE, Word.UNDO, Word.REMATCH, *LOOKING}
#: Beside a move these say nothing more. Any other request is a rival to it.
_LESSER = {Word.YES, Word.NO, Word.REJECT, Word.PROPOSE, Word.REMATCH, Word.STOP, *LOOKING}
#: The bare word may be said to the opponent, as in `Resign!`
_TAUNTS = {(Word.RESIGN,), (Word.STOP,)}
_FIGURES = re.compile(r"[\W\dx]+")
#: These may touch a move of figures or join its figures, as may the marks of its own notation.
_PLAIN_MARKS = "-.,!()*#\u00d7\u2013\u2014\u2026\u2192"
#: A square as any game might write it, such as `a1` or `1A`.
_SQUARE = re.compile(r"\b(?:[a-z]\d+|\d+[a-z])\b", re.I)
#: No remark, emoji or quotation mark may stand where it could make a joke of a final act. So
#: `Ouch! I resign, well played` fits, and `I resign, haha` does not.
_FINAL_MESSAGE = re.compile(r"[^ue?]*[rmo][^uek?]*")
#: As in `After Nc6 I play Bb5`, or `if swap then e5`.
_SEVERAL_MOVES = re.compile(r"m[^m]*m|i[^it]*t[^mt]*m")
#: With no frame, a remark follows the move, or stands before it in its sentence.
_PRAISE = re.compile(r"(?!.*f)(?:.*m.*k|.*k[^.]*m).*")


@dataclass(frozen=True, repr=False)
class _Finding:
    """A move or a request in the text."""

    span: Span
    sentence: Sentence
    #: What it may mean.
    acts: tuple[str, ...]
    #: Its sentence says to do that, and nothing else.
    is_stated: bool


def meaning_of_signed(signed: Signed, situation: Situation) -> Meaning:
    """One whose signature raises a question must be able to answer it, so then it is not read."""
    if situation.is_answer:
        return meaning_of(signed.above, situation)
    return meaning_of(signed.text, situation, signed.signature)


def meaning_of(text: str, situation: Situation, signature: str = "") -> Meaning:
    """The signature may raise a question, but is never chat."""
    sentences = sentences_of(f"{text}\n\n{signature}", situation)
    own = [sentence for sentence in sentences if sentence.start < len(text)]
    moves, requests = _moves(text, sentences, situation), list(_requests(own, situation))
    found = _rivals(moves, requests, situation)
    switches = _switches_beside_a_move(found)
    found = [finding for finding in found if finding not in switches]
    offers = [r for r in requests if moves and r.acts == (Word.PROPOSE,) and _is_set_off(r)]
    choices = tuple(dict.fromkeys(act for finding in found for act in finding.acts))

    is_stated = all(f.is_stated and f.sentence.start < len(text) for f in (*found, *offers))
    is_sure = len(choices) == 1 and is_stated
    if is_sure and choices[0] in situation.final:
        is_sure = _FINAL_MESSAGE.fullmatch("".join(each.shape for each in sentences)) is not None
    elif is_sure and choices[0] not in LOOKING:
        is_sure = not may_be_taken_back(text, found[-1].sentence, own, situation)

    choices = choices if is_sure else _all_that_fit(found, situation)
    if stated := [switch for switch in switches if switch.is_stated]:
        choices = tuple(f"{choice} {stated[-1].acts[0]}" for choice in choices)
    meaning = Meaning(choices, is_sure, bool(offers))
    said_to_us = [*found, *stated, *(requests if situation.is_answer else offers)]
    spent = {finding.sentence for finding in said_to_us if finding.sentence.is_listed}
    secret = set(filter(_may_hold_move, own)) if situation.hides_moves else set()
    private = secret | {finding.sentence for finding in moves}
    plotting = set(filter(_may_hold_plan, own)) if situation.first_for_later else set()
    return with_chat(meaning, text, own, spent, private, secret, plotting - private)


def _switches_beside_a_move(found: Sequence[_Finding]) -> list[_Finding]:
    """Beside a request such as `resign`, a switch is a rival like any other."""
    acts = [act for each in found if each.span.word not in SWITCHES for act in each.acts]
    is_move = acts and not any(isinstance(act, Word) for act in acts)
    return [each for each in found if is_move and each.span.word in SWITCHES]


def _may_hold_move(sentence: Sentence) -> bool:
    return any(span.mention for span in sentence.spans) or bool(_SQUARE.search(sentence.text))


def _may_hold_plan(sentence: Sentence) -> bool:
    """While the game goes on, two moves in a sentence may be a line in words that we lack."""
    moves = [span.text for span in sentence.spans if span.role is Role.MOVE]
    is_about_play = Role.IF in sentence.shape or Role.FRAME in sentence.shape
    # Figures alone are far more often a score or a date.
    is_talk = all(map(_FIGURES.fullmatch, moves)) and not is_about_play
    return not is_talk and _SEVERAL_MOVES.search(sentence.shape) is not None


def _moves(text: str, sentences: Sequence[Sentence], situation: Situation) -> list[_Finding]:
    """Each legal move outside a conditional, or else a try at a move that is not legal."""
    legal, illegal, talk, has_unknown_words = [], [], list[_Finding](), False
    # `d3! Good move.` may praise the last move. In some games its text is a legal move again.
    shapes = "".join(sentence.shape for sentence in sentences)
    praised = situation.last_move.lower() if _PRAISE.fullmatch(shapes) else ""
    for sentence in sentences:
        for span in sentence.before_plan:
            if not (mention := span.mention):
                continue
            if span.role is not Role.MOVE:
                talk += [_Finding(span, sentence, mention.moves, False)] if mention.moves else []
                continue
            is_stated = sentence.states_move and span.text.lower() != praised
            if mention.moves:
                # As in `Time for my bishop. c4`.
                may_be_part = (
                    has_unknown_words and situation.notation.moves_containing(mention.text)[1:]
                )
                is_stated &= not (
                    mention.is_doubtful or may_be_part or _may_be_a_sign(span, sentence, text)
                )
                legal.append(_Finding(span, sentence, mention.moves, is_stated))
            elif is_stated and (sentence is sentences[0] or re.search(r"[^\W\d]", span.text)):
                # Further down, figures alone are as likely a score or a date.
                illegal.append(_Finding(span, sentence, (mention.text,), is_stated))
            elif moves := situation.notation.moves_containing(mention.text):
                legal.append(_Finding(span, sentence, tuple(moves), is_stated=False))
        has_unknown_words |= not sentence.is_listed
    if any(finding.is_stated for finding in legal):
        # `I did not expect d5!` speaks of the opponent's move, though we could take on d5.
        legal = [f for f in legal if _is_legal(f) or f.span.text not in situation.last_move]
    if illegal:  # As in `Nf3. Sorry, Nc4`, where the second is the one that is meant.
        legal = [replace(finding, is_stated=False) for finding in legal]
    if legal:
        # Talk may still correct the move, as in `4. I now think 5 is better`. But one who writes
        # `4` does not go on with letters, so there `a` is only a word.
        uses_letters = any(finding.span.is_one_letter for finding in legal)
        legal += [finding for finding in talk if uses_letters or not finding.span.is_one_letter]
    return legal or illegal[:1]


def _may_be_a_sign(span: Span, sentence: Sentence, text: str) -> bool:
    """Figures or a letter may be a heart, a time or an initial: `<3`, `10:15`, `Bye, D`."""
    assert span.mention
    if span.is_one_letter:
        is_announced = Role.FRAME in sentence.shape or Role.FILLER in sentence.shape
        return not is_announced and text.strip(" \n.!") != span.text
    if not _FIGURES.fullmatch(span.text):
        return False
    safe = set(_PLAIN_MARKS).union(*span.mention.moves)
    touching = text[span.start - 1 : span.start] + text[span.end : span.end + 1]
    marks = re.findall(r"[^\w\s]", touching) + re.findall(r"(?<=\d)[^\w\s](?=\d)", span.text)
    return not safe.issuperset(marks)


def _is_legal(finding: _Finding) -> bool:
    return bool(finding.span.mention and finding.span.mention.moves)


def _requests(sentences: Sequence[Sentence], situation: Situation) -> Iterator[_Finding]:
    for sentence in sentences:
        for span in sentence.spans:
            if span.word:
                act = situation.requests[span.word]
                yield _Finding(span, sentence, (act,), _states(span, act, sentence, situation))


def _states(span: Span, act: str, sentence: Sentence, situation: Situation) -> bool:
    if not (sentence.is_listed and sentence.stands_apart):
        return False
    may_mean_less = situation.is_match and act is Word.RESIGN and span.word is not Word.RESIGN_MATCH
    if may_mean_less and not situation.is_answer:
        return False
    if sentence.text.lower().rstrip(".") == span.word:  # It is the command's own word.
        return True
    if plain(span.text) in _TAUNTS or may_mean_less:
        return False
    if (
        _is_filler(span, situation) and not situation.is_answer
    ):  # `OK` may only mean "I have seen it".
        return False
    return act in _ASKED_FOR or Role.QUESTION not in sentence.shape


def _is_filler(span: Span, situation: Situation) -> bool:
    return "fillers" in situation.lists_with(plain(span.text))


def _is_set_off(finding: _Finding) -> bool:
    """Whether no unknown word touches it, as one does in `I won't offer a draw`."""
    at = bisect_left(finding.sentence.spans, finding.span.start, key=attrgetter("start"))
    return Role.UNKNOWN not in finding.sentence.shape[max(at - 1, 0) : at + 2]


def _may_be_meant(request: _Finding) -> bool:
    """One word in the middle of a sentence, such as `draw` or `no`, is only talk."""
    is_weighty = _is_set_off(request) or len(plain(request.span.text)) > 1
    return is_weighty and request.acts[0] not in LOOKING


def _rivals(
    moves: list[_Finding], requests: list[_Finding], situation: Situation
) -> list[_Finding]:
    """Those findings that ask for something of their own, in the order of the text."""
    if moves:
        requests = [request for request in requests if request.acts[0] not in _LESSER]
    else:
        requests = [request for request in requests if request.is_stated or _may_be_meant(request)]
    # `OK, I resign` is one request, and so is `No, forget it`.
    weighty = [r for r in requests if not _is_filler(r.span, situation)]
    if moves or weighty:
        requests = weighty
    if any(r.acts == (Word.CANCEL,) for r in requests):
        requests = [r for r in requests if r.acts != (Word.NO,)]
    return sorted([*moves, *requests], key=lambda finding: finding.span.start)


def _all_that_fit(found: Sequence[_Finding], situation: Situation) -> tuple[str, ...]:
    """The choices for a question. An illegal move is none, since `yes` could not play it."""
    choices: list[str] = []
    for finding in found:
        mention = finding.span.mention
        if mention is None or mention.moves:
            choices += finding.acts
        if mention and not (finding.is_stated and len(found) > 1):
            choices += situation.notation.moves_containing(mention.text)
    return tuple(dict.fromkeys(choices))
