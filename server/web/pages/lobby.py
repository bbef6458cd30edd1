"""The pages on which to find things: the front page, games, ratings and players."""

from contextlib import suppress
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response

from turnpost.games import drawing, fold
from turnpost.games.engines.program import words_of
from turnpost.server.club.boards import listings
from turnpost.server.club.boards.listings import BY_END, BY_LAST_MOVE, Which
from turnpost.server.club.competition import ladders, ratings, tournaments
from turnpost.server.club.computer.engines import engine_in_use
from turnpost.server.club.members import mutes, players
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.outgoing.markup import read_blocks
from turnpost.server.referee import ask
from turnpost.server.store import AccountState, Status
from turnpost.server.web import pictures
from turnpost.server.web.layout import page
from turnpost.server.web.paging import Listed, board_list, read_page
from turnpost.server.web.parameters import LONG_PAGE, Paging, game_named, paging_in

#: The start of a list, on a page that links to the whole of it.
_FIRST_FIVE = Paging("page", number=1, size=5)
_FIRST_TEN = Paging("page", number=1, size=10)
_FOR_A_WEEK = {"Cache-Control": "max-age=604800", "Vary": "Accept-Encoding"}


def front(tx: Transaction, request: Request) -> Response:
    return page(
        tx,
        request,
        "front",
        back="/me",
        challenges=board_list(tx, paging_in(request, "open"), Status.OPEN),
        recent=board_list(tx, paging_in(request, "page"), Which.ALL, order=BY_LAST_MOVE),
        tournaments=read_page(tx, tournaments.listing(None, unfinished_first=True), _FIRST_FIVE),
    )


def catalogue(tx: Transaction, request: Request) -> Response:
    return page(tx, request, "games")


def thumbnail(tx: Transaction, request: Request) -> Response:
    """It is a file of its own, so that a browser fetches it once, and only when it is in sight."""
    if svg := pictures.showcase(game_named(request.path_params["name"])):
        return Response(svg, media_type="image/svg+xml", headers=_FOR_A_WEEK)
    raise Refusal("This game has no picture.")


def game(tx: Transaction, request: Request) -> Response:
    game = game_named(request.path_params["name"])
    return page(
        tx,
        request,
        "game",
        game=game,
        engine=_program_in(engine_in_use(tx, game) or ""),
        has_ladder=ladders.is_for_two(game),
        lessons=pictures.lessons(game),
        rules=read_blocks(ask(game, drawing.help_text)),
        leagues={
            variant: read_page(tx, ratings.league(game, variant, "rating"), _FIRST_TEN)
            for variant in ratings.variants(tx, game, "rating")
        },
        own=ratings.own_lines(tx, game, tx.authenticated),
        tournaments=read_page(tx, tournaments.listing(game, unfinished_first=True), _FIRST_TEN),
    )


def _program_in(command: str) -> str:
    """Its name alone, since the path and the arguments are the admin's business."""
    with suppress(ValueError):
        return Path(words_of(command)[0]).name
    return ""


def league(tx: Transaction, request: Request) -> Response:
    game, paging = game_named(request.path_params["name"]), paging_in(request, "page", LONG_PAGE)
    variants = ratings.variants(tx, game, "rating")
    variant = request.query_params.get("variant", variants[0] if variants else "")
    # Only a known variant goes into a query, since PostgreSQL fails on text with a NUL in it.
    if variant in variants:
        rows = read_page(tx, ratings.league(game, variant, "rating"), paging)
    else:
        rows = Listed([], has_more=False, paging=paging)
    own = ratings.own_lines(tx, game, tx.authenticated).get(variant)
    return page(
        tx, request, "ratings", game=game, variant=variant, variants=variants, listed=rows, own=own
    )


def search(tx: Transaction, request: Request) -> Response:
    asked, paging = request.query_params.get("q", "")[:100], paging_in(request, "page", LONG_PAGE)
    part = "".join(filter(str.isprintable, fold(asked)))
    found = read_page(tx, listings.players_like(part), paging)
    rated = [row for row in ratings.ratings_of(tx, *found.items) if row.is_rated]
    may_broadcast = tx.authenticated and tx.authenticated.may_broadcast
    return page(
        tx, request, "players", asked=asked, listed=found, rated=rated, may_broadcast=may_broadcast
    )


def player(tx: Transaction, request: Request) -> Response:
    userid = request.path_params["userid"].lower()
    player = players.find_player(tx, userid) if players.USERID.fullmatch(userid) else None
    if player is None or player.state is AccountState.PENDING:
        raise Refusal("No player has that userid.")
    return page(
        tx,
        request,
        "player",
        player=player,
        is_muted=tx.authenticated and mutes.who_mute(tx, player, [tx.authenticated]),
        running=read_page(tx, listings.running_of(player), paging_in(request, "running")),
        ended=board_list(tx, paging_in(request, "page"), Which.INACTIVE, player, order=BY_END),
        ranks={row: ratings.rank_of(tx, row) for row in ratings.ratings_of(tx, player)},
    )
