"""Finds the words that people reply with in place of a move."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from turnpost.server.commands.prose import english
from turnpost.server.commands.prose.english import PLEASE, QUOTES, SOUNDS, STOP, plain
from turnpost.server.commands.prose.meaning import Meaning, Word, chat_of
from turnpost.server.commands.prose.surroundings import is_put_in_doubt, is_taken_back
from turnpost.server.identity.tokens import REMOVED

_I = "i(?: hereby| will|'ll| must| have to|'d like to| would like to| want to)?"
_WE = (
    "(?:(?:shall|can|could) we|let'?s|(?:do you )?(?:want|wanna)(?: to)?|(?:how|what) about|fancy)"
)
_SHOW = "(?:(?:can|could|may) (?:i|you) )?(?:show|send|resend|give|see|have|get|i need)(?: me)?"
_OFFER = "(?: (?:the|your) (?:draw|undo|offer|draw offer))?"
_GIVE_UP = "(?:resign|give up|concede|surrender|forfeit)"
_MATCH = "(?:whole )?match"
_RESIGNS_ALL = re.compile(rf"(?i)^resign\W*$|\b{_GIVE_UP} th(?:e|is) {_MATCH}\b")
_PHRASES = {
    word: re.compile(pattern)
    for word, pattern in {
        Word.YES: "y|yes|yeah|yea|yep|yup|aye|sure|ok(?:ay)?|correct|of course|go ahead|do it"
        "|(?:yes )?(?:play it|do|i do|i did|that's right)|yes (?:thanks|thank you)|ja|oui|s[ií]",
        Word.CANCEL: "(?:cancel|forget|ignore|delete|drop)(?: it| that)?|never ?mind|neither"
        "|(?:don'?t|do not) (?:send|pass)(?: it| that| anything)?(?: on)?",
        Word.NO: "n|no|nope|nah|no way|not (?:yet|now)|no (?:thanks|thank you)|nein|non",
        Word.ACCEPT: f"(?:yes )?(?:{_I} )?(?:accept|agree)(?: to)?{_OFFER}"
        "|(?:draw )?(?:accepted|agreed)|deal",
        Word.REJECT: f"(?:no )?(?:{_I} )?(?:reject|decline|refuse){_OFFER}|no draw"
        "|(?:let'?s )?play on|(?:draw )?(?:rejected|declined)",
        Word.DECLINE: f"(?:no )?(?:{_I} )?(?:(?:have to|must) )?decline"
        "(?: (?:it|(?:the|this|your) (?:challenge|game|one)))?|(?:challenge )?declined",
        Word.RESIGN: f"(?:i think )?(?:{_I} {_GIVE_UP}|resigns?)"
        f"(?: (?:this|the) (?:game|one|board|{_MATCH})| now)?",
        Word.PROPOSE: f"propose|(?:(?:{_I} )?(?:offer|propose)(?: you)? "
        f"|{_WE} (?:call it |agree to )?|call it )?(?:a )?draw",
        Word.UNDO: "(?:(?:can|may) i )?(?:undo|take ?back)(?: (?:that|my (?:last )?move))?",
        Word.SWAP: f"(?:{_I} )?swap(?: sides)?",
        Word.PASS: "pass",
        Word.CONFIRM: "(?:i )?confirm(?:ed)?",
        Word.REMATCH: f"(?:{_WE} (?:have |play )?)?(?:(?:a )?re-?match|another (?:game|one|round)"
        "|play again)",
        Word.HINT: f"(?:{_SHOW} )?(?:a )?hint",
        Word.BOARD: f"(?:{_SHOW} )?(?:the )?board(?: again)?|show",
        Word.RULES: f"(?:{_SHOW} |what are )?(?:the )?rules|how (?:do i|do you|to) play",
        Word.HELP: "(?:i need )?help(?: me)?",
        Word.STOP: "(?:stop|unsubscribe)(?: me)?"
        "|remove me(?: from (?:this|the|your) (?:mailing )?list)?"
        "|stop (?:e?-?mailing|writing to|sending)(?: me)?(?: (?:these|this|e?-?mails?))*",
    }.items()
}
_CLAUSE_END = re.compile(f"(?:{STOP.pattern}|,)+|$")
#: These count only if the reply says nothing else, since they are often said to the opponent.
_ALONE = {Word.HINT, Word.BOARD, Word.RULES, Word.HELP, Word.STOP, Word.PASS}
#: These answer something, so they count only at the start.
_ANSWERS = {Word.YES, Word.NO, Word.ACCEPT, Word.REJECT, Word.CONFIRM, Word.SWAP}
#: These may end the game or the mail, so nothing near them may put them in doubt.
_FINAL = {Word.STOP, Word.DECLINE, Word.RESIGN, Word.YES, Word.ACCEPT}
_MOST_CLAUSES = 40


@dataclass(frozen=True)
class _Clause:
    line: int
    start: int
    end: int
    text: str
    #: The marks that end it.
    marks: str


def word_in(lines: Sequence[str], names: frozenset[str], among: set[Word]) -> Meaning:
    """The first of these words that has a clause to itself."""
    clauses = list(_clauses(lines))
    for at, clause in enumerate(clauses):
        word = next((w for w in _words_for(clause.text, names) if w in among), None)
        if word is None:
            continue
        said = [c for c in clauses if c is not clause and not english.is_courtesy(c.text, names)]
        is_first = not any(other in said for other in clauses[:at])
        if (said and word in _ALONE and not _has_own_line(lines, clause, is_first)) or (
            word in _ANSWERS and not is_first
        ):
            continue
        line = lines[clause.line]
        ahead = re.sub(rf"(?i)^(?:{SOUNDS})\W*$", "", line[: clause.start].strip())
        behind = re.sub(rf"(?i)^(?:{PLEASE})\W*$", "", line[clause.end :].strip())
        left = f"{ahead} {behind}".strip()
        rest = [*lines[: clause.line], left, *lines[clause.line + 1 :]]
        beside = [other.text for other in said if other.line == clause.line]
        is_whole_line = len(line.split()) == len(clause.text.split())
        is_sure = _is_sure(word, clause, beside, is_first and is_whole_line)
        if word in _FINAL:
            is_sure &= _is_borne_out(word, clause, lines, has_more=bool(said))
        return Meaning(word, is_sure, chat_of(rest), left)
    return Meaning()


def resigns_all(lines: Sequence[str]) -> bool:
    """Only the command's own word, or the match by name, is sure to mean all of a match."""
    return any(map(_RESIGNS_ALL.search, lines))


def _clauses(lines: Sequence[str]) -> Iterator[_Clause]:
    count = 0
    for at, line in enumerate(lines):
        # The mark's brackets would end a clause.
        text, start = plain(line).replace(REMOVED, " " * len(REMOVED)), 0
        for end in _CLAUSE_END.finditer(text):
            if words := " ".join(text[start : end.start()].split()).strip(QUOTES + " "):
                yield _Clause(at, start, end.end(), words, end[0])
                if (count := count + 1) == _MOST_CLAUSES:
                    return
            start = end.end()


def _words_for(text: str, names: frozenset[str]) -> Iterator[Word]:
    """The clause as it stands, and then with less and less of its padding."""
    words = text.split()
    if len(words) > 12:
        return
    for start in range(len(words)):
        for end in range(len(words), start, -1):
            ahead, core, behind = (
                " ".join(p) for p in (words[:start], words[start:end], words[end:])
            )
            found = [word for word, phrase in _PHRASES.items() if phrase.fullmatch(core)]
            if found and english.is_courtesy(ahead, names) and english.is_courtesy(behind, names):
                yield from found


def _has_own_line(lines: Sequence[str], clause: _Clause, is_first: bool) -> bool:
    """As a word has above a signature."""
    return is_first and not chat_of([lines[clause.line][clause.end :]]) and "!" not in clause.marks


def _is_sure(word: Word, clause: _Clause, beside: Sequence[str], is_opening_line: bool) -> bool:
    """`beside` are the other clauses of its line that are more than courtesy."""
    is_asked, is_hedged = "?" in clause.marks, any(map(english.hedges, beside))
    match word:
        case Word.RESIGN:  # Without `I`, it may be said to the opponent.
            if not re.search(r"\bi\b", clause.text):
                is_calm = not re.search("[!?]", clause.marks)
                return clause.text == "resign" and is_opening_line and is_calm
            return not (is_asked or is_hedged or english.hedges(clause.text))
        case Word.YES | Word.ACCEPT | Word.CONFIRM | Word.SWAP | Word.DECLINE:
            return not (is_asked or is_hedged)
        case Word.PROPOSE | Word.REMATCH:
            return not is_hedged
    return True


def _is_borne_out(word: Word, clause: _Clause, lines: Sequence[str], *, has_more: bool) -> bool:
    line, below = lines[clause.line], lines[clause.line + 1 :]
    if is_put_in_doubt(lines[: clause.line], line[: clause.start]) or is_taken_back(
        [line[clause.end :], *below]
    ):
        return False
    if word is Word.RESIGN:  # It may be quoted, or give up on something else.
        is_quoted = re.search('["\u201c\u201d]', line[clause.start : clause.end])
        return not (
            is_quoted or ("give up" in clause.text and any("?" in x for x in lines) and has_more)
        )
    following = english.first_written(below)
    if word is Word.STOP:  # The bare word is often banter.
        is_lone = re.fullmatch(r"(?:please )?stop(?:,? please)?\.?", plain(line)) and not any(
            below[:1]
        )
        return "?" not in clause.marks and bool(
            is_lone or re.search("unsub|remove|ing", clause.text)
        )
    if has_more and re.fullmatch("ok|okay|sure", clause.text):  # They also just take up the thread.
        return False
    return not re.match(r"(?:but|if|only|unless|no)\b", following) and not re.match(
        r"yeah\W+right", plain(line)
    )
