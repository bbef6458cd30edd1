"""What a player can do at a board, signed in or by its play link."""

from datetime import timedelta

from markupsafe import Markup
from starlette.requests import Request
from starlette.responses import Response

from turnpost.games import IllegalMove, fold
from turnpost.server.actions.actors import Actor, Proof
from turnpost.server.actions.fields import read_count
from turnpost.server.actions.performing import perform
from turnpost.server.actions.player import playing, talking
from turnpost.server.actions.reading import WordReader
from turnpost.server.club.boards import moves, talk
from turnpost.server.club.boards.positions import position_of
from turnpost.server.club.boards.seats import own_seat, require_turn
from turnpost.server.club.members.speech import speech_of
from turnpost.server.club.notifications.views import view_of
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.referee import runs
from turnpost.server.store import Board, Player, Seat
from turnpost.server.web.layout import StaleForm, page, redirect
from turnpost.server.web.long_poll import OpenPage
from turnpost.server.web.pages.boards import board_page, path_of
from turnpost.server.web.parameters import (
    board_in,
    form_in,
    is_play_link,
    number_in,
    seat_in,
)
from turnpost.server.web.sessions import Forbidden, signed_in_player

#: A play link ends with its board, but a page that is open keeps its chat for so long.
_LAST_WORDS = timedelta(days=7)
_FROM_OPEN_PAGE = "X-Open-Page"


def own_seat_in(tx: Transaction, request: Request) -> Seat:
    if is_play_link(request):
        return seat_in(tx, request)
    player, board = signed_in_player(tx, request), board_in(tx, request)
    try:
        return own_seat(board, player)
    except Refusal as refusal:
        raise Forbidden(f"{refusal} Nothing was done.") from None


def actor_at(request: Request, seat: Seat) -> Actor:
    proof = Proof.TOKEN if is_play_link(request) else Proof.SESSION
    return Actor(seat.player, proof, is_private=True, only_board=seat.board.id)


def show(tx: Transaction, request: Request) -> Response:
    """Also after a refusal, when it shows the board as it is now."""
    seat = own_seat_in(tx, request)
    reader = _reader(tx, request, seat.board, seat.player)
    if reader is None and request.method != "POST":
        return redirect(tx, f"/boards/{seat.board.id}")
    return board_page(tx, request, seat.board, reader, number_in(request, "move"))


def preview(tx: Transaction, request: Request) -> Response:
    """The board as a move, or a draft of part of one, would leave it, as a piece of the page."""
    seat, asked = own_seat_in(tx, request), request.query_params
    board, position = seat.board, position_of(seat.board)
    try:
        _require_fresh(seat, asked.get("revision"))
        require_turn(seat)
        if draft := asked.get("draft"):
            return page(tx, request, "draft", svg=Markup(position.draft_svg(draft[:200])))
        run = moves.legal_run(seat, position, asked.get("move", ""))
    except (Refusal, IllegalMove) as error:
        request.state.refusal = error if isinstance(error, Refusal) else Refusal(str(error))
        return board_page(tx, request, board, _reader(tx, request, board, seat.player))
    view = view_of(tx, board, seat.player)
    if not view.keeps_secrets:
        view = view.previewing(board.moves + run)
    move = runs.written(run) if view.keeps_secrets or run[1:] else view.previewed
    return page(tx, request, "preview", view=view, seat=seat, move=move)


def submit(tx: Transaction, request: Request) -> Response:
    """A move, a word such as `resign`, chat, or the removal of queued lines."""
    seat, form = own_seat_in(tx, request), form_in(request)
    board, player = seat.board, seat.player  # After a swap, the seat is the other player's.
    is_chat = "chat" in form and "move" not in form
    if board.ended_at and not (is_chat and _reader(tx, request, board, player)):
        raise StaleForm(f"Board {board.id} is {board.status}, so nothing was played or passed on.")
    actor = actor_at(request, seat)
    values = {"seat": board.id, "speech": speech_of(tx, player, form.get("chat", ""))}
    if "unqueue" in form:
        _require_fresh(seat, form.get("revision"))
        remove_lines(tx, request, seat)
    elif not is_chat:
        _require_fresh(seat, form.get("revision"))
        if fold(form.get("move", "")) == "resign" and position_of(board).may_resign_a_game:
            raise Refusal("Say how much you give up: resign game, or resign match.")
        perform(tx, playing.move, actor, values | {"move": form.get("move", "")})
    else:
        perform(tx, talking.chat, actor, values)
    return redirect(tx, path_of(tx, request, board, _reader(tx, request, board, player)))


def remove_lines(tx: Transaction, request: Request, seat: Seat) -> None:
    numbers = playing.LINES.read(WordReader(form_in(request)["unqueue"].split()))
    values = {"seat": seat.board.id, "numbers": numbers}
    perform(tx, playing.unqueue, actor_at(request, seat), values)


def note_read(tx: Transaction, request: Request) -> Response:
    talk.note_read(
        own_seat_in(tx, request), read_count(WordReader([form_in(request).get("to", "")]))
    )
    return Response(status_code=204)


def waiting(tx: Transaction, request: Request) -> OpenPage:
    seat, seen = seat_in(tx, request), request.query_params.get("seen", "")
    is_player = _reader(tx, request, seat.board, seat.player) is not None
    return OpenPage(seat.board.id, seen, is_player)


def _reader(tx: Transaction, request: Request, board: Board, player: Player) -> Player | None:
    """None once the request's play link no longer reaches the board."""
    if board.ended_at is None or not is_play_link(request):
        return player
    is_open = _FROM_OPEN_PAGE in request.headers and tx.now < board.ended_at + _LAST_WORDS
    return player if is_open else None


def _require_fresh(seat: Seat, revision: str | None) -> None:
    if revision != f"{seat.board.id}.{seat.board.revision}":
        raise StaleForm(
            "Nothing was played this time: the board has changed since that form was drawn."
            " Here it is as it is now."
        )
