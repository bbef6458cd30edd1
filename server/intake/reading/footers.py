"""What a phone or an app adds at the end of a line: set words, and then nothing but its name."""

import re

_LONGEST = 1000
_LINK = r"(?: ?[<(\[]? ?https?://[^\s>)\]]++(?: ?[>)\]])?)"
_SET_WORDS = (
    "(?:sent (?:from|via|with|using)|gesendet (?:von|mit|über)|envoyé (?:de|depuis|à partir|avec)"
    "|enviado (?:desde|de|do|a partir|con|com)|inviato (?:da|dal|dall.app|con)"
    "|(?:verstuurd|verzonden) (?:vanaf|vanuit|met|via)|skickat från|sendt fra"
    "|(?:diese nachricht wurde )?von meine[mnr](?:/meiner)?(?=.* gesendet)"
    "|(?:get|obtenir|télécharger?z?|obtener|obter o|baixar o|ottieni|scarica)(?= outlook| bluemail)"
    "|outlook (?:für|voor))"
)
_PRODUCT = (
    "(?:phone|ipad|ios|android|samsung|galaxy|huawei|xperia|pixel|blackberry|mobil|tablet|windows"
    "|outlook|thunderbird|aol|mail|https?:)"
)
# A word with a digit may be a move, so it counts as a name only where a model's would stand.
_NAME = (
    r"(?:(?:Galaxy|Huawei|Xperia) [A-Z]\d+|\[?[A-Z][^\W\d]++(?>(?:[.&-][^\W\d]++)*)\]?|iP\w+|iOS"
    r"|K-9|T-Mobile|AT&T|\dG|\d\d?(?![\w/-])|my|the|an?|all|new|for|on|with|app|device|secure"
    r"|e?mail|(?:smart)?phone|mobile|tablet|de[mr]?|mit|für|gesendet|beziehen|herunterladen|mon|pour"
    r"|appareil|mi|para|dispositivo|mio|per|mijn|voor|apparaat|downloaden|do|meu|o|min)"
)
_FOOTER = re.compile(
    # Behind the sender's own words, a footer is known by its capital.
    rf"(?:^[ *_]*+|(?: -{{1,2}} )?(?=[A-Z]))(?i:{_SET_WORDS}(?=.{{0,50}}{_PRODUCT}))"
    rf"(?:,? {_NAME}{_LINK}?){{1,12}}(?:\. Please excuse my brevity)?[.*_]*$"
    r"|(?:发自我的\w+|Yahoo Mail: Search, Organi[sz]e, Conquer|^\[cid:[^\]]++\])$"
)
_LINK_IN_BRACKETS = re.compile(rf"(?=[<(\[]){_LINK}\.?")


def without_footer(line: str) -> str:
    """The sender's own part of the line, which is empty if all of it is a footer."""
    footer = _FOOTER.search(line, max(len(line) - _LONGEST, 0))
    return line[: footer.start()].rstrip() if footer else line


def is_link(line: str) -> bool:
    """Whether it is a link in brackets on a line of its own, as clients write those of footers."""
    return _LINK_IN_BRACKETS.fullmatch(line) is not None
