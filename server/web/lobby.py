"""The pages on which to find things: the front page, games, ratings and players."""

from functools import cache

from starlette.requests import Request
from starlette.responses import Response

from turnpost.games import Game, drawing
from turnpost.server.club.boards import listings
from turnpost.server.club.boards.listings import BY_LAST_MOVE, RUNNING_FIRST, Page, Which
from turnpost.server.club.competition import ratings, tournaments
from turnpost.server.club.members import players
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.outgoing.markup import Block, read_blocks
from turnpost.server.referee import ask
from turnpost.server.store import AccountState, Status
from turnpost.server.web import pictures
from turnpost.server.web.layout import page
from turnpost.server.web.listed import board_list, listed
from turnpost.server.web.parameters import LONG_PAGE, folded, game_named, paging_in

#: How much of a list stands on a page that leads to the whole of it.
_TASTE = 10


def front(tx: Transaction, request: Request) -> Response:
    return page(
        tx,
        request,
        "front",
        back="/me",
        challenges=board_list(tx, paging_in(request, "open"), Status.OPEN),
        recent=board_list(tx, paging_in(request, "page"), Which.ALL, order=BY_LAST_MOVE),
        tournaments=tournaments.latest(tx, None, unfinished_first=True, limit=_TASTE // 2),
    )


def game(tx: Transaction, request: Request) -> Response:
    game = game_named(request.path_params["name"])
    return page(
        tx,
        request,
        "game",
        game=game,
        lessons=pictures.lessons(game),
        rules=_rules(game),
        leagues=ratings.leagues(tx, game, "rating", limit=_TASTE),
        tournaments=tournaments.latest(tx, game, unfinished_first=True, limit=_TASTE),
    )


def league(tx: Transaction, request: Request) -> Response:
    game, paging = game_named(request.path_params["name"]), paging_in(request, "page", LONG_PAGE)
    leagues = ratings.leagues(tx, game, "rating", limit=paging.size, skip=paging.skip)
    variant = request.query_params.get("variant", leagues[0].variant if leagues else "")
    rows = next((Page(x.top, x.size) for x in leagues if x.variant == variant), Page([], 0))
    variants = [league.variant for league in leagues]
    facts = {"game": game, "variant": variant, "variants": variants}
    return page(tx, request, "ratings", 200, listed=listed(rows, paging), **facts)


def search(tx: Transaction, request: Request) -> Response:
    asked, paging = request.query_params.get("q", "")[:100], paging_in(request, "page", LONG_PAGE)
    part = "".join(filter(str.isprintable, folded(asked)))
    found = listings.players_like(tx, part, limit=paging.size, skip=paging.skip)
    rated = [row for row in ratings.ratings_of(tx, *found.items) if row.rated_boards]
    return page(tx, request, "players", asked=asked, listed=listed(found, paging), rated=rated)


def player(tx: Transaction, request: Request) -> Response:
    userid = request.path_params["userid"].lower()
    player = players.find_player(tx, userid) if players.USERID.fullmatch(userid) else None
    if player is None or player.state is AccountState.PENDING:
        raise Refusal("No player has that userid.")
    boards = board_list(tx, paging_in(request, "page"), Which.ALL, player, order=RUNNING_FIRST)
    rows = ratings.ratings_of(tx, player)
    return page(tx, request, "player", player=player, listed=boards, ratings=rows)


@cache
def _rules(game: Game) -> tuple[Block, ...]:
    return tuple(read_blocks(ask(game, drawing.help_text)))
