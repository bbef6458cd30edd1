"""Reactions and read receipts: mail that a client writes when its user has written nothing."""

import re
from collections.abc import Sequence

from turnpost.server.intake.reading.attributions import TIME
from turnpost.server.intake.reading.containers import Unwrapped
from turnpost.server.intake.reading.mime import Part

_LONGEST = 600
_TYPES = {
    "text/vnd.google.email-reaction+json",
    "multipart/report",
    "message/disposition-notification",  # RFC 8098
    "message/global-disposition-notification",  # RFC 6533
}
_REACTED = re.compile(
    r" (?:reacted (?:to your (?:message|e-?mail)|via gmail)|(?:hat )?auf (?:ihre|deine) nachricht"
    r" reagiert|reagierte auf ihre nachricht|hat (?:über|per|mit) gmail reagiert"
    r"|a réagi (?:à votre message|(?:via|depuis) gmail)"
    r"|(?:reaccionó|ha reaccionado) (?:a [st]u mensaje|a través de gmail)"
    r"|reagiu (?:[àa] sua mensagem|pelo gmail)|ha reagito (?:al tuo messaggio|tramite gmail)"
    r"|heeft (?:gereageerd op (?:uw|je) bericht|op (?:uw|je) bericht gereageerd)"
    r"|reageerde op (?:uw|je) bericht|reagerade på ditt meddelande)"
    r"(?: with \S{1,12})? ?[:.]?(?: ?<https?://\S++)?$",
    re.IGNORECASE,
)
_NOT_A_NAME = re.compile(
    r"\b(?:I|You|We|He|She|They|How|Who)\b|\w (?!(?:v[ao]n|d[aeiu]|de[lnr]|l[ae]|bin)\b)[a-z\d]"
)
# In any language, Outlook names its picture in English.
_OUTLOOK_REACTION = re.compile(r"\[(?:like|heart|celebrate|laugh|surprised|sad)\] .{1,150}:")
_PHONE_REACTION = re.compile(
    r'(?:Liked|Loved|Disliked|Laughed at|Emphasi[sz]ed|Questioned|Reacted \S{1,12} to) [“"].*[”"]'
)
_RECEIPT_SUBJECT = re.compile(
    r"(?:\[[^\]]{1,30}\] *){0,3}(?:(?:not )?read|(?:nicht )?gelesen|(?:non )?lu|(?:no )?leído"
    r"|(?:non )?letto|(?:não )?lid[ao]|(?:niet )?gelezen|läst|lest|læst|luettu|przeczytan[eo]"
    r"|прочитано|прочтено|已读|開封済み?|(?:read|return) receipt|lesebestätigung"
    r"|empfangsbestätigung|accusé de (?:réception|lecture))(?: \(\w+\))? ?[-:\uff1a]",
    re.IGNORECASE,
)
_RECEIPT_TEXT = re.compile(
    r"this is a (?:read |return )?receipt for the (?:e-?)?mail"
    r"|(?:your|the) message\b.*\b(?:subject|sent|to):.*"
    r" (?:was|has been) (?:read|displayed|deleted without being read)"
    r"|the message sent on .* has been displayed|your message was read on .*\d:\d\d",
    re.IGNORECASE,
)
_YOUR_MESSAGE = re.compile(
    r"(?:your|ihre|votre|su|tu|il tuo|il|a sua|sua|uw|ditt|ваше) "
    r"(?:message|nachricht|mensaje|messaggio|mensagem|bericht|meddelande|сообщение)$",
    re.IGNORECASE,
)


def is_reaction_or_receipt(unwrapped: Unwrapped, subject: str, lines: Sequence[str]) -> bool:
    if unwrapped.has_winmail_report or any(map(_is_marked, unwrapped.parts)):
        return True
    written = [line.strip()[:_LONGEST] for line in lines[:20] if line]
    text = " ".join(written)[:_LONGEST]
    if _RECEIPT_SUBJECT.match(subject):
        # A person may write "Read: this" too, but then with words of their own.
        return not written or bool(
            _YOUR_MESSAGE.match(written[0]) or TIME.search(text) or _RECEIPT_TEXT.match(text)
        )
    return bool(_RECEIPT_TEXT.match(text)) or (len(written) <= 4 and _is_reaction(text))


def _is_marked(part: Part) -> bool:
    return (
        part.type in _TYPES
        or part.keyword("content-disposition") == "reaction"  # RFC 9078, 2
        or part.get("content-class", "").lower() == "urn:content-classes:mdn"
    )


def _is_reaction(text: str) -> bool:
    """All of the new text must be the client's one sentence."""
    if _OUTLOOK_REACTION.fullmatch(text) or _PHONE_REACTION.fullmatch(text):
        return True
    reacted = _REACTED.search(text)
    return reacted is not None and not _NOT_A_NAME.search(text, 0, reacted.start())
