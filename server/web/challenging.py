"""Starting a board: by a challenge, by taking an open one, or as a rematch."""

import random
from collections.abc import Iterator, Mapping

from starlette.requests import Request
from starlette.responses import Response

from turnpost import games
from turnpost.games import Game
from turnpost.server.club.boards import challenges
from turnpost.server.club.boards.options import TERMS
from turnpost.server.club.members import players
from turnpost.server.club.transaction.budgets import spend_on_asking
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.club.transaction.visit import Visit
from turnpost.server.store import Player, Status
from turnpost.server.web.layout import page, redirect
from turnpost.server.web.listed import board_list
from turnpost.server.web.parameters import (
    board_in,
    form_in,
    game_named,
    is_repeat,
    paging_in,
    userid_in,
)
from turnpost.server.web.playing import own_seat_in
from turnpost.server.web.sessions import member


def form(visit: Visit, request: Request) -> Response:
    member(visit, request)
    return page(
        visit,
        request,
        "challenge",
        game=_game_in(request),
        rival=request.query_params.get("opponent", ""),
        terms=TERMS,
        challenges=board_list(visit, paging_in(request, "open"), Status.OPEN),
    )


def challenge(visit: Visit, request: Request) -> Response:
    player, form, game = member(visit, request), form_in(request), _game_in(request)
    if is_repeat(visit, request):
        raise Refusal("That challenge has been sent already, and is among your boards.")
    pair = [player, _opponent(visit, form)]
    if form.get("first") == "random":
        random.shuffle(pair)
    elif form.get("first") == "opponent":
        pair.reverse()
    spend_on_asking(visit, player.userid, 1)
    board = challenges.challenge(visit, game, _option_words(game, form), pair, asker=player)
    return redirect(visit, f"/boards/{board.id}")


def join(visit: Visit, request: Request) -> Response:
    player, board = member(visit, request), board_in(visit, request)
    if board.status is Status.OPEN or player not in board.players:  # Else a second click.
        challenges.join(visit, board, player)
    return redirect(visit, f"/boards/{board.id}")


def rematch(visit: Visit, request: Request) -> Response:
    seat = own_seat_in(visit, request)
    if (board := challenges.running_rematch(visit, seat)) is None:
        spend_on_asking(visit, seat.player.userid, 1)
        board = challenges.rematch(visit, seat)
    return redirect(visit, f"/boards/{board.id}")


def _game_in(request: Request) -> Game:
    name = form_in(request).get("game") or request.query_params.get("game")
    return game_named(name) if name else games.installed()[0]


def _opponent(visit: Visit, form: Mapping[str, str]) -> Player | None:
    userid = userid_in(form.get("opponent") or form.get("userid", ""), "opponent's userid")
    return None if userid == players.ANYONE else players.able_player(visit, userid, "opponent")


def _option_words(game: Game, form: Mapping[str, str]) -> Iterator[str]:
    """As a mail would give them. An empty field means the default."""
    for option in (*game.options, *TERMS):
        if value := form.get(f"-{option.name}", "").strip():
            yield option.write(value)
