"""Judges by the words round a move whether it is meant to be played."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from turnpost.server.commands.prose import english
from turnpost.server.commands.prose.english import PLEASE, QUOTES, SOUNDS, STOP, plain
from turnpost.server.commands.prose.meaning import Meaning, chat_of
from turnpost.server.commands.prose.mentions import Mention, Reader, mentions_in
from turnpost.server.commands.prose.surroundings import (
    is_in_signature,
    is_put_in_doubt,
    is_taken_back,
)
from turnpost.server.identity.tokens import REMOVED

_PLAY = "play|go|take|choose|pick|try|do|put|place|move|make it|answer|reply|open|start|say"
_PLAYING = "playing|going|taking|choosing|trying|putting|placing|moving|opening|starting"
_I_WILL = (
    "i(?:'ll| will| shall| want to|'d like to| would like to| have to|'ll have to"
    "|(?:'m| am) (?:going to|gonna))?|ill|let'?s|let me"
)
_LEAD_IN = re.compile(
    rf"(?<![\w'])(?:(?P<mine>(?:{_I_WILL}) (?:just |now )?(?:{_PLAY})|(?:i'?m|i am) (?:{_PLAYING})"
    r"|(?:here(?:'s| is) )?my (?:(?:first|next|opening) )?(?:move|turn|go|answer|reply|choice)"
    r"(?: is|'s| will be)?|for my (?:move|turn))"
    rf"|{_PLAY}|{_PLAYING}|it'?s|ich spiele|je joue|juego)(?: with| for| to)?[ :=,-]*$"
)
_TAIL = re.compile(
    rf"(?:[ ,]*(?:(?:{PLEASE}|then|it is|for me|from me|now|this time|is my move)(?![\w'])"
    rf"|(?:\S+ )??{re.escape(REMOVED)}))*"
)
_LOGIN = re.compile(rf"(?:\S+ )?{re.escape(REMOVED)}")
_PRAISE = re.compile(r"\b(?:nice|great|cool|fine|best|love|played|wow|sorry)(?: one)? *$")
_REMARK = re.compile(
    r"[ ,]*(?:really|seriously|(?:what a|good|nice|great|clever|bad) (?:move|one))"
)
#: It says what someone holds or what there is, as `I have two fives` does.
_CLAIM = re.compile(r"\b(?:ha(?:ve|s|d)(?:n't)?|hold|\w+'ve|there|are(?:n't)?|were(?:n't)?)\b")
_LATER = re.compile(r"\b(?:next|later|tomorrow|after|when|once)\b")
_ONLY_SOUNDS = re.compile(rf"(?i)^(?:(?:{SOUNDS}|{PLEASE})\b[ ,.\u2026]*){{1,4}}$")
#: With one of these, a sentence speaks of the move beside it.
_POINTERS = frozenset("it that that's this move idea mistake kidding joking".split())
_MOST_JUDGED = 20
_DASHES = " -\u2013\u2014"


@dataclass(frozen=True)
class Scene:
    """What the words are read against."""

    read: Reader
    #: The players' userids.
    names: frozenset[str]
    #: The board's last move, of which a player often speaks.
    last_move: str | None


def opening_move(lines: Sequence[str], at: int, scene: Scene) -> Meaning:
    """For a reply whose line `at` is a move and no more. Only a second thought can stop that."""
    mentions = _mentions(lines, scene)
    own = [mention for mention in mentions if mention.line == at]
    known = {None, scene.last_move, *(mention.move for mention in own)}
    is_retracted = is_taken_back(["", *lines[at + 1 :]])
    for other in reversed(mentions):
        beside = plain(f"{other.before} {other.after}")
        is_claim = _CLAIM.search(beside) and not _LEAD_IN.search(plain(other.before))
        is_bare = english.has_no_topic(beside) and not is_claim
        if other.move not in known and (is_bare or is_retracted):
            return Meaning(other.move, False, _without_sentences(lines, [*own, other]))
    if is_retracted:
        return Meaning(next((m.move for m in own if m.move), lines[at]), False)
    return Meaning(lines[at], True, chat_of([*lines[:at], *lines[at + 1 :]]))


def move_in(lines: Sequence[str], scene: Scene) -> Meaning:
    """For any other reply."""
    mentions = _mentions(lines, scene)
    judged = {mention: _stated(mention, scene) for mention in mentions[:_MOST_JUDGED]}
    stated = {mention: rest for mention, rest in judged.items() if rest is not None}
    legal = [m for m in mentions if m.move and (m in stated or not _is_by_chance(m))]
    meant = [m for m in stated if (m.move if legal else _is_slip(lines, m))]
    if not meant:
        is_one = len({mention.move for mention in legal}) == 1
        return (
            Meaning(legal[0].move, False, _without_sentences(lines, legal)) if is_one else Meaning()
        )
    first = meant[0]
    above, below = lines[: first.line], lines[first.line + 1 :]
    has_rival = any(mention.move not in (first.move, scene.last_move) for mention in legal)
    is_doubted = is_put_in_doubt(above, first.before) or is_taken_back([first.after, *below])
    if has_rival or is_doubted or _may_be_a_number(first, above, scene):
        return Meaning(first.move, False, _without_sentences(lines, legal))
    above = [line for line in above if not _LEAD_IN.fullmatch(plain(line))]
    return Meaning(first.text, True, chat_of([*above, stated[first], *below]))


def _mentions(lines: Sequence[str], scene: Scene) -> list[Mention]:
    found = mentions_in(lines, scene.read)
    return [m for m in found if not is_in_signature(lines[: m.line], scene.names)]


def _without_sentences(lines: Sequence[str], mentions: Sequence[Mention]) -> str:
    """The chat that goes on if the move was meant after all."""
    kept = list(lines)
    for at in {mention.line for mention in mentions}:
        here = [mention for mention in mentions if mention.line == at]
        ahead = re.match(r".*[.!?] |", here[0].before)
        behind = re.search(r"(?<=[.!?] ).*|$", here[-1].after)
        kept[at] = "".join(part[0] for part in (ahead, behind) if part).strip()
    return chat_of(kept)


def _may_be_a_number(mention: Mention, above: Sequence[str], scene: Scene) -> bool:
    """As `1-2` is under `Score so far`."""
    last = english.first_written(reversed(above))
    is_figures = re.fullmatch(r"(?:[\d\W]|to)+", mention.text) and not mention.before.strip()
    is_open = re.search(r"[\w?]$", last) and not _LEAD_IN.search(last)
    return bool(is_figures and is_open) and not english.is_courtesy(last, scene.names)


def _is_by_chance(mention: Mention) -> bool:
    """As `a 3` is in `a 3 day trip`."""
    words = english.words_of(plain(mention.text))
    return len(words) == 2 and not english.GRAMMAR.isdisjoint(words)


def _is_slip(lines: Sequence[str], mention: Mention) -> bool:
    """Whether a move that is not legal was meant, and is not a score or a telephone number."""
    is_one_word = re.fullmatch(r"(?=.*[^\W\d])\S+", mention.text) is not None
    return is_one_word or not any(lines[: mention.line])


def _stated(mention: Mention, scene: Scene) -> str | None:
    """If its sentence says to play this move: the line without the words that say so."""
    ahead, behind = _ahead_of(mention, scene), _behind(mention, scene)
    if ahead is None or behind is None:
        return None
    is_last_move = mention.text.lower() == (scene.last_move or "").lower()
    if is_last_move and not _LEAD_IN.search(plain(mention.before)):  # As in `d3! Well found.`
        remark = " ".join(STOP.split(plain(behind)))
        return behind if english.is_courtesy(remark, scene.names) and not ahead else None
    return f"{ahead} {behind}".strip()


def _ahead_of(mention: Mention, scene: Scene) -> str | None:
    """The chat before the move on its line. None unless those words can lead up to a move."""
    before = plain(mention.before).rstrip(QUOTES + " (")
    lead_in = _LEAD_IN.search(before, max(len(before) - 60, 0))
    chat = mention.before[: lead_in.start() if lead_in else len(before)]
    clause = STOP.split(_LOGIN.sub(" ", plain(chat)))[-1].lstrip(QUOTES + "\u2022")
    is_mine = lead_in is not None and lead_in["mine"] is not None
    is_courtesy = english.is_courtesy(clause, scene.names) and (
        is_mine or not _PRAISE.search(clause)
    )
    is_apart = is_mine and clause.rstrip().endswith(",") and not english.hedges(clause)
    if not (is_courtesy or (is_apart and not _LATER.search(clause))):
        return None
    return chat_of([_ONLY_SOUNDS.sub("", _LOGIN.sub("", chat)).rstrip(_DASHES)])


def _behind(mention: Mention, scene: Scene) -> str | None:
    """The chat after the move on its line. None unless those words leave the move standing."""
    after = _TAIL.sub("", plain(mention.after).lstrip(QUOTES + ")"), count=1).lstrip(QUOTES)
    clause, *others = STOP.split(after)
    if not english.words_of(clause) and re.match(r"[\s.!]*[?\uff1f]", after[len(clause) :]):
        return None
    is_new_clause = (
        clause.lstrip().startswith(",") and _is_firm(clause) and not _REMARK.match(clause)
    )
    if not (is_new_clause or english.is_courtesy(clause.replace("your move", ""), scene.names)):
        return None
    for part in (*others, *re.findall(f"[{english.EMOJI}]", after)):
        is_about_it = english.has_no_topic(part) or not _POINTERS.isdisjoint(english.words_of(part))
        if is_about_it and english.hedges(part):
            return None
    return mention.after[len(mention.after) - len(after) :].lstrip(f".,;!\u2026{_DASHES}")


def _is_firm(text: str) -> bool:
    return not (english.hedges(text) or english.is_of_another_time(text))
