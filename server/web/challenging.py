"""Starting a board: by a challenge, by taking an open one, or as a rematch."""

import random
import re
from collections.abc import Iterator, Mapping

from starlette.requests import Request
from starlette.responses import Response

from turnpost.games import Game
from turnpost.games.interface import is_plain, players_option, table_sizes
from turnpost.games.options import Option
from turnpost.games.registry import for_examples
from turnpost.server.club.boards import challenges
from turnpost.server.club.boards.options import TERMS
from turnpost.server.club.members import players
from turnpost.server.club.transaction.budgets import spend_on_asking
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.club.transaction.visit import Visit
from turnpost.server.outgoing.phrases import ordinal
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
    game = _game_in(request)
    return page(
        visit,
        request,
        "challenge",
        game=game,
        rival=request.query_params.get("opponent", ""),
        options=_options_of(game),
        sizes=table_sizes(game),
        challenges=board_list(visit, paging_in(request, "open"), Status.OPEN),
    )


def challenge(visit: Visit, request: Request) -> Response:
    player, form, game = member(visit, request), form_in(request), _game_in(request)
    if is_repeat(visit, request):
        raise Refusal("That challenge has been sent already, and is among your boards.")
    first = form.get("opponent") or form.get("userid", "")
    table = [player, _seated(visit, first, "opponent")]
    for text in re.findall(r"[^\s,;]+", form.get("others", ""))[: table_sizes(game)[-1]]:
        table.append(_seated(visit, text, f"{ordinal(min(len(table), 6))} opponent"))
    if form.get("first") == "random":
        random.shuffle(table)
    elif form.get("first") == "opponent":
        table = [*table[1:], player]
    spend_on_asking(visit, player.userid, 1)
    board = challenges.challenge(visit, game, _option_words(game, form), table, asker=player)
    return redirect(visit, f"/boards/{board.id}")


def join(visit: Visit, request: Request) -> Response:
    player, board = member(visit, request), board_in(visit, request)
    is_own = board.status is Status.OPEN and player is board.poster.player
    if is_own or player not in board.players:  # Else a second click.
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
    return game_named(name) if name else for_examples()


def _seated(visit: Visit, text: str, who: str) -> Player | None:
    userid = userid_in(text, f"{who}'s userid")
    return None if userid == players.ANYONE else players.able_player(visit, userid, who)


def _options_of(game: Game) -> list[Option]:
    """Those that the form offers."""
    terms = (term for term in TERMS if term.name != "swap" or is_plain(game))
    return [option for option in (*game.options, *terms) if option is not players_option(game)]


def _option_words(game: Game, form: Mapping[str, str]) -> Iterator[str]:
    """As a mail would give them. An empty field means the default."""
    for option in _options_of(game):
        if value := form.get(f"-{option.name}", "").strip():
            yield option.write(value)
