import re
from pathlib import Path

ROOT = Path(__file__).parent.parent
_POSSESSIVE_GROUP = re.compile(r"(?<!\\)\)(?:[*+?]|\{+[\d,]+\}+)\+")


def test_no_pattern_repeats_a_group_possessively():
    """Before 3.11.5, Python matches `(?:ab)*+` wrongly (gh-106052). Write `(?>(?:ab)*)`."""
    sources = [*ROOT.glob("server/**/*.py"), *ROOT.glob("games/**/*.py")]

    assert sources
    assert [file.name for file in sources if _POSSESSIVE_GROUP.search(file.read_text())] == []
