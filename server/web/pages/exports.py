"""Records to download: the same files that `export` attaches to a mail."""

from collections.abc import Mapping
from typing import cast
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import Response

from turnpost.games.records import MEDIA_TYPES
from turnpost.server.actions.actors import ANONYMOUS, Actor
from turnpost.server.actions.performing import perform
from turnpost.server.actions.player import looking
from turnpost.server.club.boards import exporting
from turnpost.server.club.members.players import known_player
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.outgoing.mime import zipped
from turnpost.server.store import Player
from turnpost.server.web.layout import page
from turnpost.server.web.pages.playing import actor_at
from turnpost.server.web.parameters import (
    board_in,
    game_named,
    is_play_link,
    number_in,
    seat_in,
    userid_in,
)
from turnpost.server.web.sessions import signed_in_player


def one_board(tx: Transaction, request: Request) -> Response:
    """The whole board, with those of its secrets that the reader may see."""
    if is_play_link(request):
        seat = seat_in(tx, request)
        board, actor = seat.board, actor_at(request, seat)
    else:
        board, actor = board_in(tx, request), Actor(tx.authenticated, is_private=True)
    files = perform(tx, looking.export, actor, {"board": board.id}).files
    by_suffix = {name.rpartition(".")[2]: name for name in files}
    if name := by_suffix.get(request.path_params["suffix"].lower()):
        return _download({name: files[name]})
    where = " and ".join(f"/boards/{board.id}.{suffix}" for suffix in by_suffix)
    raise Refusal(f"This board has no such file. Its record is at {where}.")


def index(tx: Transaction, request: Request) -> Response:
    signed_in_player(tx, request)
    player = _player_in(tx, request)
    return page(tx, request, "exports", player=player, counts=exporting.counts_of(tx, player))


def all_boards(tx: Transaction, request: Request) -> Response:
    """A file cannot say that it is cut, so a page says that first."""
    signed_in_player(tx, request)  # It is much work, which no crawler should start.
    player, game = _player_in(tx, request), game_named(request.path_params["name"])
    values = {"game": game, "player": player.userid, "newest": number_in(request, "from")}
    result = perform(tx, looking.export_all, ANONYMOUS, values)
    found = cast(exporting.Collection, result.facts["found"])
    if "part" in request.query_params or not (found.next_board or values["newest"]):
        return _download(result.files)
    return page(tx, request, "export_part", player=player, game=game, found=found)


def _player_in(tx: Transaction, request: Request) -> Player:
    return known_player(tx, userid_in(request.path_params["userid"]))


def _download(files: Mapping[str, str]) -> Response:
    """One file, or the members of one archive."""
    name, _, member = next(iter(files)).partition("/")
    headers = {"Content-Disposition": f'attachment; filename="{quote(name)}"'}
    if member:
        members = {path.partition("/")[2]: text for path, text in files.items()}
        return Response(zipped(members), media_type="application/zip", headers=headers)
    known = {"json": "application/json", **MEDIA_TYPES}
    media_type = f"{known.get(name.rpartition('.')[2], 'text/plain')}; charset=utf-8"
    return Response(files[name], media_type=media_type, headers=headers)
