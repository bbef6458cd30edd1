"""Tournaments: their list, opening one, and each one's page with its buttons."""

from starlette.requests import Request
from starlette.responses import Response

from turnpost.server.actions.player.tournaments import cancel, create, join, leave, remove, start
from turnpost.server.club.competition import formats, tournaments
from turnpost.server.club.competition.tables import tournament_facts
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.store import Tournament
from turnpost.server.web.board_options import game_to_start, offered_options, option_words
from turnpost.server.web.forms import perform_form
from turnpost.server.web.layout import page
from turnpost.server.web.paging import Listed, read_page
from turnpost.server.web.parameters import LONG_PAGE, form_in, game_in, game_named, paging_in

_BUTTONS = {"join": join, "leave": leave, "start": start, "remove": remove, "cancel": cancel}


def index(tx: Transaction, request: Request) -> Response:
    name, paging = request.query_params.get("game"), paging_in(request, "page", LONG_PAGE)
    game = game_named(name) if name else None
    found = read_page(tx, tournaments.listing(game, unfinished_first=True), paging)
    return page(tx, request, "tournaments", game=game, listed=found)


def form(tx: Transaction, request: Request) -> Response:
    game = game_to_start(tx, request)
    rounds = {"swiss": formats.SWISS, "usual_rounds": formats.USUAL_SWISS_ROUNDS}
    return page(tx, request, "organise", 200, game=game, options=offered_options(game), **rounds)


def organise(tx: Transaction, request: Request) -> Response:
    sent, game = form_in(request), game_in(request)
    # The form also sends the hidden choices of the other formats.
    match sent.get("format"):
        case "knockout":
            chosen = [formats.KNOCKOUT.write(True)]
        case "swiss":
            chosen = option_words([formats.SWISS], sent) or ["-swiss"]
        case _:
            chosen = option_words([formats.SINGLE, formats.TOGETHER], sent)
    options = chosen + option_words(offered_options(game), sent)
    return perform_form(tx, request, create, game=game, options=options)


def show(tx: Transaction, request: Request) -> Response:
    tournament, paging = _tournament_in(tx, request), paging_in(request, "page")
    rest = tournament.boards[::-1][paging.skip :]
    boards = Listed(rest[: paging.size], len(rest) > paging.size, paging)
    return page(tx, request, "tournament", 200, listed=boards, **tournament_facts(tournament))


def act(tx: Transaction, request: Request) -> Response:
    if action := _BUTTONS.get(form_in(request).get("act", "")):
        return perform_form(tx, request, action, tournament=_tournament_in(tx, request).name)
    raise Refusal("The form must ask to join, leave, start, remove or cancel.")


def _tournament_in(tx: Transaction, request: Request) -> Tournament:
    return tournaments.known_tournament(tx, None, request.path_params["name"])
