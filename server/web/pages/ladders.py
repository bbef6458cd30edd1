"""A game's ladder, with the buttons to join it, challenge on it and leave it."""

from starlette.requests import Request
from starlette.responses import Response

from turnpost.server.actions.player.ladders import challenge, join, leave
from turnpost.server.club.competition.ladder_play import require_ladder
from turnpost.server.club.notifications.ladder_news import ladder_facts
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.web.forms import perform_form
from turnpost.server.web.layout import page
from turnpost.server.web.parameters import form_in, game_named

_BUTTONS = {"join": join, "leave": leave, "challenge": challenge}


def show(tx: Transaction, request: Request) -> Response:
    game = game_named(request.path_params["name"])
    require_ladder(game)
    return page(tx, request, "ladder", 200, **ladder_facts(tx, game, tx.authenticated))


def act(tx: Transaction, request: Request) -> Response:
    game = game_named(request.path_params["name"])
    if action := _BUTTONS.get(form_in(request).get("act", "")):
        then = "" if action is challenge else f"/games/{game.name}/ladder"
        return perform_form(tx, request, action, then=then, game=game)
    raise Refusal("The form must ask to join, leave or challenge.")
