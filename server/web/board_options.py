"""A form that starts boards: its game, which options it offers, and how they are read.

templates/web/options.html draws them.
"""

from collections.abc import Iterable, Mapping

from starlette.requests import Request

from turnpost.games import Game
from turnpost.games.interface import is_plain, players_option
from turnpost.games.options import Option
from turnpost.server.club.boards.positions import require_offered
from turnpost.server.club.transaction import Transaction
from turnpost.server.referee.terms import terms_for
from turnpost.server.web.parameters import game_in
from turnpost.server.web.sessions import signed_in_player


def game_to_start(tx: Transaction, request: Request) -> Game:
    """Such a form is only for a signed-in player, and for a game that the club offers."""
    signed_in_player(tx, request)
    game = game_in(request)
    require_offered(game)
    return game


def offered_options(game: Game) -> list[Option]:
    """The game's own and the clocks, but not who plays or who starts."""
    needless = {"swap", "noswap", "random"}
    if is_plain(game):  # The form has the one that departs from the game's default.
        needless.remove("noswap" if game.swaps_by_default else "swap")
    terms = (term for term in terms_for(game) if term.name not in needless)
    return [option for option in (*game.options, *terms) if option is not players_option(game)]


def option_words(options: Iterable[Option], form: Mapping[str, str]) -> list[str]:
    """What the form says of these options, as a mail would. An empty field means the default."""
    values = ((option, form.get(f"-{option.name}", "").strip()) for option in options)
    return [option.write(value) for option, value in values if value]
