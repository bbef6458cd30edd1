"""A game knows only its sides, and its readers know each other by their userids."""

import re
from collections.abc import Mapping, Sequence


def names_of(sides: Sequence[str], players: Sequence[str]) -> dict[str, str]:
    """What to call each side: by its player, unless it has none or shares one with another."""
    pairs = zip(sides, players, strict=False)
    return {side: side for side in sides} | {s: p for s, p in pairs if players.count(p) == 1}


def with_names(text: str, names: Mapping[str, str]) -> str:
    """A game's sentence with the players in it: "Red lost a die" becomes "alice lost a die"."""
    # The players are looked for too, so that a userid that holds a side's name stays whole.
    known = dict(names) | {name: name for name in names.values()}
    words = "|".join(map(re.escape, sorted(known, key=len, reverse=True)))
    return re.sub(rf"(?<!\w)(?:{words})(?!\w)", lambda found: known[found[0]], text)
