"""What a gateway adds: a banner above the text, and a disclaimer or a scanner's note below it.

A notice that we miss goes out as chat, but a sentence that we cut is lost. So a notice must have
its usual place, its usual shape and its usual words, and whole lines are cut or none.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from turnpost.server.intake.reading.attributions import PERSONAL
from turnpost.server.intake.reading.footers import is_link

_NARROWEST, _WIDEST = 65, 80  # Clients wrap between these columns.
_SHORT_LINE = 20
_LONGEST = 3000
_LAST_PASSAGES = 60
_SHORTEST_DISCLAIMER = 120
_PROOFPOINT = "ZjQcmQRYFpfptBanner"


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})", re.IGNORECASE)


_MAIL = "e-?mail|mail|message|nachricht|courriel|correo|mensaje|messaggio|bericht|mensagem"
_THIS_MAIL = rf"(?:this(?: is an external)?|diese|cet?|est[ea]|quest[oa]|dit|deze) (?:{_MAIL})"
_SENDER = "sender|absender|expéditeur|remitente|mittente|afzender|remetente"
_EXTERNAL = r"e[xs]tern[aeo]?[ln]?\b"
_ALERT = (
    "caution|warning|attention|notice|achtung|vorsicht|hinweis|avertissement|atención|precaución"
    "|aviso|attenzione|let op|waarschuwing|atenção|cuidado"
)
_LABEL = rf"(?>(?:\W*+(?:{_ALERT}|{_EXTERNAL}|{_MAIL}|{_SENDER}|use)\b)+)\W*+"
_FROM_OUTSIDE = (
    r"(?:outside|au(?:ß|ss)erhalb|extérieur|dehors|fuera|esterno|buiten|fora)\b.{0,20}?"
    r"(?:organi[sz]|compan|universi|unternehm|entreprise|empresa|aziend|bedrijf)\w*"
    rf"|{_EXTERNAL} (?:{_MAIL}|{_SENDER}|source)|(?:{_MAIL}|{_SENDER}|source) {_EXTERNAL}"
)
_BEWARE = "click|open|caution|careful|klick|öffn|cliqu|ouvr|clic|abr[ai]|apri|klik"
_FILES = "attachment|anhänge|anlagen|pièces? jointe|adjunto|allegat|bijlage|anexo"

_OPENING = re.compile(rf"{_LABEL}|\W*+{_THIS_MAIL}", re.IGNORECASE)
_SOURCE = _words(rf"{_FROM_OUTSIDE}|outside of (?-i:[A-Z])|^\W*+{_EXTERNAL}\W*+$")
_ONLY_SOURCE = re.compile(
    rf"{_LABEL}|(?:{_LABEL}|\W*+){_THIS_MAIL}[^.,]{{0,40}}(?:{_FROM_OUTSIDE})\W*+", re.IGNORECASE
)
_ADVICE = re.compile(
    rf"(?=.*\b(?:{_BEWARE})).*\b(?:{_FILES}|(?:link|lien|enlace).*\b(?:{_SENDER}))", re.IGNORECASE
)
# Microsoft's "You don't often get email from bob@example.net. Learn why this is important".
_FIRST_CONTACT = _words(
    r"(?:often|oft|häufig|souvent|suele|spesso|vaak|costuma)\b.{0,50} \S+@\S+\. .{0,25}"
    r"(?:why|warum|pourquoi|por ?qu|perché|waarom).{0,20}"
    r"(?:important|wichtig|belangrijk)\w*(?: \w+)?(?: ?<?https?://\S+)?\W*$"
)
# Where advice follows a tag, they are cut together as a banner.
_TAG = re.compile(
    rf"\A\s*+\[(?:{_EXTERNAL}|ext)(?: e-?mail| sender)?\]:? *+(?!.*(?:{_FILES}))", re.IGNORECASE
)
_MOVE = re.compile(r"(?<!\S)[A-Za-z]{0,3}\d[^\s@]{0,5}(?!\S)")

#: A disclaimer speaks of secrecy, the recipient, a mistake and a ban. A player's own paragraph may
#: use one or two of those words, so it takes three kinds.
_LEGAL = (
    _words("confiden[tcz]i|privileged|vertraulich|riservat|vertrouwelijk"),
    _words("recipient|addressee|individual|entity|adressat|empfänger|destinat|geadresseerde"),
    _words(
        "in error|by mistake|notify|irrtümlich|par erreur|por (?:error|engano)|per errore"
        "|abusievelijk|per (?:ongeluk|abuis)|delete|lösch|détrui|supprim|elimin|verwijder"
    ),
    _words(
        "prohibi|unauthori[sz]ed|unlawful|disclos|liability|unbefugt|gestattet|interdit|vietat"
        "|verboden|niet toegestaan|proibid|registered (?:in|office)"
    ),
)
_LEGAL_HEADING = re.compile(
    r"(?>(?:\W*+(?:notice|hinweis|aviso|disclaimer|confidentiality|legal|important))+)\W*+",
    re.IGNORECASE,
)
_TWO_SENTENCES = re.compile(r"\w[.;] +\w")
_SCANNED = re.compile(
    rf"(?:{_THIS_MAIL})(?=.*\bvir[ue]).*(?:antivirus|avast|avg|mailscanner|symantec|mimecast)"
    r"|[^.]{0,30}\bvir[^.]{0,20}\. ?www\.av(?:ast|g)\.com",
    re.IGNORECASE,
)
_DECORATION = re.compile(r"[-_=*~# ]{4,}|www\.av(?:ast|g)\.com")
_SENTENCE_END = re.compile(r"[.!?][ *\])]*+$")


def without_marked_banner(text: str) -> str:
    """Less an `[EXTERNAL]` at its start, and what stands between Proofpoint's two marks."""
    text = _TAG.sub("", text)
    above, _, rest = text.partition(f"{_PROOFPOINT}Start")
    _, end_mark, below = rest.partition(f"{_PROOFPOINT}End")
    if not end_mark or above.rpartition("\n")[2].strip():
        return text
    # Proofpoint puts a copy of the text's start above its banner.
    is_copy = above.split(maxsplit=1)[:1] == below.split(maxsplit=1)[:1]
    return below if is_copy else above + below


def without_notices(lines: Sequence[str]) -> list[str]:
    passages = _passages(lines)
    texts = [" ".join(map(str.strip, passage))[:_LONGEST] for passage in passages]
    cut = {*range(_banner_length(texts)), *_closing_notices(texts)}
    own = (passage for index, passage in enumerate(passages) if index not in cut)
    return [line for passage in own for line in passage]


def _passages(lines: Sequence[str]) -> list[list[str]]:
    """Each line, with the lines that it was wrapped onto."""
    passages: list[list[str]] = []
    for line in lines:
        if passages and _goes_on(passages[-1], line):
            passages[-1].append(line)
        else:
            passages.append([line])
    return passages


def _goes_on(passage: Sequence[str], line: str) -> bool:
    """Whether the line is the rest of a sentence, and not the sender's own beside a notice."""
    above, first_word = passage[-1], line.partition(" ")[0]
    is_full = _NARROWEST - len(first_word) <= len(above) <= _WIDEST
    if not is_full or _SENTENCE_END.search(above) or _is_filler(above) or _is_filler(line):
        return False
    if len(line) <= _SHORT_LINE and not _SENTENCE_END.search(line):
        return False
    if len(passage) > 1:
        return True
    starts_afresh = line[0].isupper() and (_is_warning(above) or _OPENING.match(line))
    return not (starts_afresh or _MOVE.search(line))


def _is_filler(text: str) -> bool:
    return not text or is_link(text) or _DECORATION.fullmatch(text) is not None


def _sounds_like_a_player(text: str) -> bool:
    """A command that carries a message may say anything, but it starts in lower case."""
    return text[:1].islower() or text.endswith("?") or PERSONAL.search(text) is not None


def _banner_length(texts: Sequence[str]) -> int:
    """A banner stands first, says that the mail is from outside, and gives nothing but advice."""
    start = len(list(takewhile(_is_filler, texts)))
    run = list(takewhile(_is_warning, texts[start:]))
    names_source = any(map(_SOURCE.search, run)) and _OPENING.match(run[0])
    if not (names_source or any(map(_FIRST_CONTACT.search, run))):
        return 0
    end = start + len(run)
    return end + len(list(takewhile(_is_filler, texts[end:])))


def _is_warning(text: str) -> bool:
    if _sounds_like_a_player(text) or _MOVE.search(text):
        return False
    return bool(_ADVICE.match(text) or _ONLY_SOURCE.fullmatch(text) or _FIRST_CONTACT.search(text))


def _closing_notices(texts: Sequence[str]) -> Iterator[int]:
    """The indexes of each paragraph that is a notice, and of the formal text that follows it."""
    start = max(len(texts) - _LAST_PASSAGES, 0)
    while start < len(texts):
        paragraph = list(takewhile(_is_formal, texts[start:]))
        lead_in = next(filter(None, reversed(texts[:start])), "")
        # Below a colon, it is the sender who shows a notice.
        is_shown = lead_in.endswith(":") and not _LEGAL_HEADING.fullmatch(lead_in)
        if not is_shown and _is_notice(paragraph):
            above = takewhile(_is_heading, reversed(texts[:start]))
            below = takewhile(lambda text: _is_heading(text) or _is_formal(text), texts[start:])
            first, start = start - len(list(above)), start + len(list(below))
            yield from range(first, start)
        else:
            start += 1


def _is_heading(text: str) -> bool:
    return _is_filler(text) or _LEGAL_HEADING.fullmatch(text) is not None


def _is_formal(text: str) -> bool:
    sentence = text.partition(". ")[0]
    if _sounds_like_a_player(text) or _MOVE.search(sentence):
        return False
    return bool(_SCANNED.match(text)) or any(words.search(sentence) for words in _LEGAL)


def _is_notice(texts: Sequence[str]) -> bool:
    if len(texts) > 1 and _OPENING.match(texts[1]) and _is_disclaimer(" ".join(texts[1:])):
        return False  # The first line may be the sender's own.
    return _is_disclaimer(" ".join(texts)) or bool(_SCANNED.match(" ".join(texts)))


def _is_disclaimer(paragraph: str) -> bool:
    is_long = len(paragraph) >= _SHORTEST_DISCLAIMER and _TWO_SENTENCES.search(paragraph)
    is_legal = sum(bool(words.search(paragraph)) for words in _LEGAL) >= 3
    return bool(is_long) and is_legal
