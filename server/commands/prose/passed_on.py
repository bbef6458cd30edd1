"""What is left of a reply for the opponent to read."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from itertools import chain

from turnpost.server.commands.prose.meaning import Meaning
from turnpost.server.commands.prose.plans import lines_in
from turnpost.server.commands.prose.sentences import Sentence
from turnpost.server.commands.prose.spans import Role

#: Greetings, courtesies and remarks, with the names, emoji and marks that go with them.
_COURTESIES = re.compile(r"[gck](?:[gckne,]*[gckne])?[,.]?|e+\.?$")
_STRAY_NUMBER = re.compile(r"# ?[0-9]")
_ONLY_FRAME = re.compile(r"[x,]*f[fx,]*")


def with_chat(
    meaning: Meaning,
    text: str,
    sentences: Sequence[Sentence],
    spent: Collection[Sentence],
    private: Collection[Sentence],
    secret: Collection[Sentence],
    plotting: Collection[Sentence],
) -> Meaning:
    """`spent` are the sentences that are wholly an act, and `private` those with a move.

    Those that are `secret` too do not go on even if the reply turns out to be only chat, and nor do
    those that are `plotting`, which may hold a plan.
    """
    plans = [sentence for sentence in sentences if sentence.plan]
    lines = [lines_in(sentence, text) for sentence in plans]
    if any(_STRAY_NUMBER.match(text, span.start) for s in sentences for span in s.spans):
        # The numbered moves may rest on one that we cannot read.
        lines = [[line for line in each if line.startswith("if ")] for each in lines]
    # As in `If e5 then Nf3. Otherwise d4`, where one sentence is as private as the other.
    sequels = [
        s
        for s in sentences
        if (plans or s in plotting) and Role.MOVE in s.shape and not s.plan
        if not (s in private and s.states_move)
    ]
    unlisted = [s for s in sentences if s in private and not s.is_listed]

    def as_talk(sentence: Sentence) -> str:
        if sentence.plan and sentence.is_listed:  # Any other word of it would hint at the plan.
            return _courtesies(sentence, text)
        return "" if sentence.plan or sentence in sequels else sentence.text

    def beside_act(sentence: Sentence) -> str:
        if sentence in spent or sentence in private:
            return _courtesies(sentence, text) if sentence.is_listed else ""
        return "" if _ONLY_FRAME.fullmatch(sentence.shape) else as_talk(sentence)

    talk = _rewritten(text, sentences, lambda s: beside_act(s) if s in secret else as_talk(s))
    return replace(
        meaning,
        conditionals=tuple(chain.from_iterable(lines)),
        chat=_rewritten(text, sentences, beside_act) if meaning.choices else talk,
        chat_if_no=talk,
        lone_words=tuple(filter(None, map(_only_unknown_word, unlisted))),
        has_private_words=bool(unlisted),
        has_unread_plan=bool(sequels) or not all(lines),
    )


def _rewritten(text: str, sentences: Sequence[Sentence], kept: Callable[[Sentence], str]) -> str:
    for sentence in reversed(sentences):
        if (left := kept(sentence)) != sentence.text:
            above, below = text[: sentence.start], text[sentence.end :]
            if not left and above.endswith("\n") and below.startswith("\n"):
                below = below.lstrip("\n") if above.endswith("\n\n") else below[1:]
            text = above + left + (below if left else below.lstrip(" "))
    return re.sub(r" +$", "", text, flags=re.M).strip()


def _courtesies(sentence: Sentence, text: str) -> str:
    spans = sentence.spans
    runs = (run.span() for run in _COURTESIES.finditer(sentence.shape))
    found = (text[spans[first].start : spans[after - 1].end] for first, after in runs)
    return " ".join(each for each in found if each.strip("\"'\u2019\u201d\u00bb.!")).rstrip(" -(")


def _only_unknown_word(sentence: Sentence) -> str | None:
    unknown = [span for span in sentence.spans if span.role is Role.UNKNOWN]
    words = [word for word in sentence.text.split() if any(p.text in word for p in unknown)]
    return words[0] if len(words) == 1 else None
