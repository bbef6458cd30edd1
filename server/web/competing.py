"""Tournaments: their list, each one's page, and entering one."""

from starlette.requests import Request
from starlette.responses import Response

from turnpost.server.club.boards.listings import Page
from turnpost.server.club.competition import tournaments, withdrawals
from turnpost.server.club.competition.cross_table import facts_of
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.store import Status, Tournament
from turnpost.server.web.layout import page, redirect
from turnpost.server.web.listed import listed
from turnpost.server.web.parameters import LONG_PAGE, form_in, game_named, paging_in
from turnpost.server.web.sessions import member


def index(tx: Transaction, request: Request) -> Response:
    name, paging = request.query_params.get("game"), paging_in(request, "page", LONG_PAGE)
    game = game_named(name) if name else None
    size, skip = paging.size, paging.skip
    found = tournaments.latest(tx, game, unfinished_first=True, limit=size, skip=skip)
    return page(tx, request, "tournaments", game=game, listed=listed(found, paging))


def show(tx: Transaction, request: Request) -> Response:
    tournament, paging = _tournament_in(tx, request), paging_in(request, "page")
    boards = Page(tournament.boards[::-1][paging.skip :][: paging.size], len(tournament.boards))
    facts = facts_of(tournament)
    return page(tx, request, "tournament", 200, listed=listed(boards, paging), **facts)


def act(tx: Transaction, request: Request) -> Response:
    player, tournament = member(tx, request), _tournament_in(tx, request)
    match form_in(request).get("act"):
        case "join":
            tournaments.join(tx, tournament, player)
        case "start":
            tournaments.start(tx, tournament, player)
        case "leave" if tournament.status is Status.ACTIVE:
            raise Refusal(
                f"You are still in {tournament.name}: it has started, so leaving would now resign"
                " your boards. To do that all the same, use the command tournament leave."
            )
        case "leave":
            withdrawals.leave(tx, tournament, player)
        case _:
            raise Refusal("The form must ask to join, leave or start.")
    return redirect(tx, f"/tournaments/{tournament.name}")


def _tournament_in(tx: Transaction, request: Request) -> Tournament:
    if found := tournaments.public_tournament(tx, request.path_params["name"].lower()):
        return found
    raise Refusal("No tournament has that name.")
