"""The words by which a sentence is judged.

These lists only ever choose between acting and asking. What they lack costs a question.
"""

import re
from collections.abc import Iterable

from turnpost.server.identity.tokens import REMOVED

#: The closed classes: determiners, pronouns, prepositions, conjunctions, auxiliaries, particles.
GRAMMAR = frozenset(
    """a an the this that these those my your his her its our their some any no every each all both
    either neither another other such what which whose who whom i me you he him she it we us they
    them myself yourself mine yours someone anyone everyone something anything nothing everything
    about above across after against along among around as at before behind below between by down
    during for from in inside into near of off on onto out over past per since through to toward
    under until up upon via with within without and but or nor so yet because although though if
    unless when where whether while why how than then am is are was were be been being do does did
    done have has had can could may might must shall should will would not never now here there
    again also too very just still already only even yes please i'm i'll i'd i've it's that's
    what's let's lets don't dont doesn't didn't isn't wasn't can't cant won't wont you're""".split()
)
#: Words of short remarks, which no one is called.
EVERYDAY = GRAMMAR | frozenset(
    """absolutely account address ahead alright always amazing another awesome bad best better big
    board brilliant broken bring busy bye calendar call came cancel certainly challenge cheers club
    come cool count date deadline dear decline definitely delete details easy e-mail email enough
    error event excellent fail fails fair fantastic feature fine first form friend fun game games
    get give glad go good got great happy hard hello help hey hi hmm info invite issue keep last
    later league leave let link list little looks love made mail make many maybe message mistake
    more much need new news next nice nope ok okay old open page perfect perhaps play player players
    pretty problem problems process quick quite rather ready remove request right season see seems
    send sent sheet sign sorry sounds spam start stop support sure take talk team tell terrible
    thank thanks thx time tomorrow took tournament trouble try unsubscribe update user userid
    username wait want week well went wonderful works wow wrong yeah year yep yourname
    beaucoup bitte dank danke favor gracias grazie merci mille muchas nein non por vielen""".split()
)

EMOJI = "\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff\ufe0f\u200d"
#: What may stand round a move without changing it.
QUOTES = "\"'`*_\u2018\u2019\u201c\u201d\u201e\u00ab\u00bb[]<>"
#: The end of a sentence: its mark, a dash, a bracket, a smiley or an emoji.
STOP = re.compile(
    rf"[:;]-?[()DP](?!\w)|[.!?;()\u2026\u3002\uff01\uff1f\u2013\u2014{EMOJI}]|(?<!\S)-+|-+(?!\S)"
    r"|-(?=[^\W\d]{2})(?<!\w-)"
)

_GREETING = (
    "hi|hello|hey|hiya|dear|yo|greetings|(?:good )?(?:morning|afternoon|evening)|hallo|moin|servus"
    "|lieber?|bonjour|bonsoir|salut|hola|ciao|hej|hoi|ol[aá]"
)
_THANKS = (
    "(?:many )?thanks(?: a lot| again| so much)?|thank you(?: very much)?|thanx|thx|ta|ty|cheers"
    "|(?:best|kind) (?:regards|wishes)|regards|all the best|best|love|bye|sorry|danke|merci|gracias"
    "|grazie|obrigad[oa]|bedankt|tack"
)
PLEASE = "please|pls|plz|bitte|por favor|per favore|s'il (?:te|vous) pla[iî]t|svp"
#: These answer nothing, and only take up the thread.
SOUNDS = (
    "ok(?:ay|ey)?|k|alright|all right|right|well|so|then|now|and|anyway|fine|oh|ah|aha|ha(?:ha)*"
    "|lol|hm+|u[hm]+|er+|wow|ouch|cool|nice|great|nice one|well played|here goes|here we go|yes"
    "|here you go|let's see|finally|in that case"
)
_WISHES = (
    "(?:good|best of) luck(?: to you)?|have fun|gl(?: ?hf)?|hf|gg|good game|enjoy|take that"
    "|your (?:turn|go)|over to you|back to you|you're up|see you(?: soon)?|x+"
)
#: Stands for a player's userid in the patterns below.
NAME = "\x01"
_SOMEONE = rf" (?:there|again|all|(?!(?:{'|'.join(GRAMMAR)})\b)[^\s,]+)"
_COURTESY = (
    rf"(?:{_GREETING})(?:{_SOMEONE}){{1,2}}?(?= ?,)|(?:{_GREETING}|{_THANKS})(?:{_SOMEONE})??"
    rf"|(?:sorry|apologies|thanks|thank you) (?:for|about)(?: [^\s,]+){{1,5}}?(?= ,)"
    rf"|{PLEASE}|{SOUNDS}|{_WISHES}|{NAME}"
)
_COURTESIES = re.compile(rf"[ ,]*(?:(?:{_COURTESY})(?:[ ,]+|$)){{0,6}}")

_DOUBT = (
    "maybe|perhaps|possibly|probably|might|may|could|would|should|shall|can|if|unless|whether|or"
    "|unsure|wonder(?:ing)?|think(?:ing)?|thought|guess|suppose|consider(?:ing)?|tempt(?:ed|ing)"
    "|nearly|almost|legal|illegal|allowed|instead|example|e\\.g|such as|(?:what|how) about"
    "|(?<!the )(?<!to )(?<!n't )(?<!long )wait|vielleicht|oder|peut-être|quizás?|tal vez"
    "|forse|[\U0001f914\u2753\u2754]"
)
_DENIAL = (
    "no|not|never|nope|nah|cannot|\\w+n't|dont|wont|cant|but|except|rather|wrong|mistake|oops"
    "|ignore|scratch|cancel|forget|kidding|joking|jk|nicht|kein|pas|non|[\u274c\U0001f6ab]"
)
_OTHER_TIME = "was|were|had|did|played|went|last|earlier|next|later|tomorrow|after|before|when"
_ABOUT_A_MOVE = frozenset(
    """actually certain change go going hang hold idea make mean meant mind move one play really
    second sorry sure think try work works yet""".split()
)
_DOUBTS = re.compile(rf"(?<!\w)(?:{_DOUBT}|not (?:sure|certain))(?!\w)")
_HEDGES = re.compile(rf"(?<!\w)(?:{_DOUBT}|{_DENIAL})(?!\w)")
_OTHER_TIMES = re.compile(rf"(?<!\w)(?:{_OTHER_TIME})(?!\w)")
_SOUND = re.compile(SOUNDS)


def plain(text: str) -> str:
    """In lower case, with one kind of apostrophe and space, and each character in its place."""
    lowered = text.replace("\u0130", "i").lower()  # The one letter whose lower case is longer.
    return re.sub(r"\s", " ", re.sub(r"(?<=\w)[\u2019\u02bc`\u00b4](?=\w)", "'", lowered))


def first_written(lines: Iterable[str]) -> str:
    """The first line that is not blank, made `plain`. Empty if there is none."""
    return plain(next(filter(None, lines), ""))


def words_of(text: str) -> list[str]:
    return re.findall(r"\w+(?:'\w+)*", text)


def is_courtesy(text: str, names: frozenset[str]) -> bool:
    """Whether the text is only greetings, thanks, wishes and these players' names."""
    words = re.findall(r",|[^\s,]+", text.replace(REMOVED, " "))
    spelt = " ".join(NAME if word in names else word for word in words)
    return len(words) < 20 and not hedges(text) and _COURTESIES.fullmatch(spelt) is not None


def is_only_courtesies(text: str, names: frozenset[str]) -> bool:
    """As `is_courtesy`, for text as it was written, of any number of sentences."""
    return all(
        is_courtesy(part, names) for line in text.split("\n") for part in STOP.split(plain(line))
    )


def doubts(text: str) -> bool:
    return _DOUBTS.search(text) is not None


def hedges(text: str) -> bool:
    """Whether the text doubts or denies something."""
    return _HEDGES.search(text) is not None


def is_of_another_time(text: str) -> bool:
    return _OTHER_TIMES.search(text) is not None


def has_no_topic(text: str) -> bool:
    """Whether the text can only be about the move beside it, as `no wait` or `is this legal`."""
    return all(
        word in GRAMMAR or word in _ABOUT_A_MOVE or _SOUND.fullmatch(word) or hedges(word)
        for word in words_of(text)
    )
