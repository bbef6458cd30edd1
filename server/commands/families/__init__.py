"""The commands, a family to a module. The help lists them in this order."""

# ruff: noqa: F401, I001
from turnpost.server.commands.families import (
    helping,
    account,
    finding_a_game,
    playing,
    looking,
    talking,
    computer,
    tournament,
)
