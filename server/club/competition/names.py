"""A tournament has a title to read, such as `Spring Cup`, and a name to type, `spring-cup`."""

import re
import unicodedata

NAME = re.compile(r"[a-z0-9][a-z0-9_.-]{0,38}[a-z0-9]")
_TITLE = re.compile(r"[\w '\u2019&.,:!()#+-]{2,40}")
RULE = (
    "A tournament's name has 2 to 40 letters, digits, spaces and plain punctuation, as in Spring"
    " Cup 2030. At least two must be from a-z or 0-9, since they also make its web address."
)


def name_for(title: str) -> str:
    """Letter case, accents and most punctuation do not tell two tournaments apart."""
    plain = re.sub(r"[^a-z0-9_. -]", "", unicodedata.normalize("NFKD", title).casefold())
    return "-".join(filter(None, (word.strip("_.-") for word in plain.split())))


def is_title(text: str) -> bool:
    return bool(_TITLE.fullmatch(text) and NAME.fullmatch(name_for(text)))
