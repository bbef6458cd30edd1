"""The part of a letter that may be passed on to another player."""

import re
from collections.abc import Iterable

from turnpost.server.club.passwords import SHORTEST, normalised
from turnpost.server.club.players import USERID, find_player
from turnpost.server.club.visit import Visit
from turnpost.server.commands.contents import Contents, Line
from turnpost.server.commands.grammar import Call
from turnpost.server.commands.lines import NearMiss


def chat_in(visit: Visit, contents: Contents, lines: Iterable[Line]) -> str:
    """The prose of these lines, without any word that may be a password of this letter."""
    if contents.is_unfit_for_chat:
        return ""
    text = "\n".join(line.text for line in lines if line.reading is None).strip()
    text = text[: 2 * visit.settings.limits.chat_characters]
    folded = text.lower()
    found = [word for word in _possible_passwords(contents) if word.lower() in folded]
    secret = [word for word in found if not _is_userid(visit, contents, word)]
    if not secret:
        return text
    longest_first = sorted(secret, key=len, reverse=True)
    return re.sub("|".join(map(re.escape, longest_first)), "(removed)", text, flags=re.I)


def _possible_passwords(contents: Contents) -> set[str]:
    words = _passwords(contents)
    for line in (contents.subject, *contents.lines):
        if isinstance(line.reading, NearMiss):
            words += line.reading.unplaced
    spellings = {spelling for word in words for spelling in (word, normalised(word))}
    return {word for word in spellings if len(word) >= SHORTEST}


def _passwords(contents: Contents) -> list[str]:
    readings = (line.reading for line in (contents.subject, *contents.lines))
    return [word for call in readings if isinstance(call, Call) for word in call.passwords]


def _is_userid(visit: Visit, contents: Contents, word: str) -> bool:
    """Userids are public, unless the word stood in a password's place."""
    userid = word.lower()
    if word in _passwords(contents) or not USERID.fullmatch(userid):
        return False
    return find_player(visit, userid) is not None
