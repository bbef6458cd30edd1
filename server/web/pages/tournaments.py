"""Tournaments: their list, each one's page, and entering one."""

from starlette.requests import Request
from starlette.responses import Response

from turnpost.server.actions.player.tournaments import join, leave, start
from turnpost.server.club.competition import tournaments
from turnpost.server.club.competition.cross_table import tournament_facts
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.store import Tournament
from turnpost.server.web.forms import perform_form
from turnpost.server.web.layout import page
from turnpost.server.web.paging import Listed, read_page
from turnpost.server.web.parameters import LONG_PAGE, form_in, game_named, paging_in

_BUTTONS = {"join": join, "leave": leave, "start": start}


def index(tx: Transaction, request: Request) -> Response:
    name, paging = request.query_params.get("game"), paging_in(request, "page", LONG_PAGE)
    game = game_named(name) if name else None
    found = read_page(tx, tournaments.listing(game, unfinished_first=True), paging)
    return page(tx, request, "tournaments", game=game, listed=found)


def show(tx: Transaction, request: Request) -> Response:
    tournament, paging = _tournament_in(tx, request), paging_in(request, "page")
    rest = tournament.boards[::-1][paging.skip :]
    boards = Listed(rest[: paging.size], len(rest) > paging.size, paging)
    return page(tx, request, "tournament", 200, listed=boards, **tournament_facts(tournament))


def act(tx: Transaction, request: Request) -> Response:
    if action := _BUTTONS.get(form_in(request).get("act", "")):
        return perform_form(tx, request, action, tournament=_tournament_in(tx, request).name)
    raise Refusal("The form must ask to join, leave or start.")


def _tournament_in(tx: Transaction, request: Request) -> Tournament:
    return tournaments.known_tournament(tx, None, request.path_params["name"].lower())
