"""Unofficial versions of Gobblet Gobblers (3x3) and Gobblet (4x4), games of Blue Orange."""

from turnpost.games.drawing import BUILT_IN_TEMPLATES
from turnpost.games.gobblet.position import GobbletPosition
from turnpost.games.gobblet.rules import RULES_BY_WIDTH, SIDES
from turnpost.games.gobblet.view import GobbletView, view_of
from turnpost.games.interface import Game
from turnpost.games.options import Number, Options


class Gobblet(Game[GobbletPosition]):
    name = "gobblet"
    aliases = ("gobblers",)
    title = "Gobblet"
    summary = "Get your pieces in a line, while larger pieces gobble smaller ones."
    sides = SIDES
    templates = BUILT_IN_TEMPLATES / "gobblet"
    options = (Number("size", default=3, low=3, high=4, square=True),)

    def start(self, options: Options) -> GobbletPosition:
        return GobbletPosition.start(RULES_BY_WIDTH[options.number("size")])

    def view(self, position: GobbletPosition) -> GobbletView:
        return view_of(position)

    def variant(self, options: Options) -> str:
        return "4x4" if options.number("size") == 4 else ""
