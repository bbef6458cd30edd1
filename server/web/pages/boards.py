"""A board: its page, and the board alone as text, picture or JSON."""

from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response

from turnpost.games.drawing import with_font
from turnpost.server.actions.player import computer, talking
from turnpost.server.club.boards import challenges, exporting, log, moves, offers, records
from turnpost.server.club.boards.overview import waiting_after
from turnpost.server.club.boards.seat_tokens import play_token
from turnpost.server.club.boards.seats import faces_computer, seat_of
from turnpost.server.club.boards.stamps import stamps_of
from turnpost.server.club.computer import analysis, hints
from turnpost.server.club.notifications.views import BoardView, view_of
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.referee import Position
from turnpost.server.store import Board, Offer, Player, Seat
from turnpost.server.web import pictures
from turnpost.server.web.forms import perform_form
from turnpost.server.web.layout import page, root_of
from turnpost.server.web.long_poll import OpenPage
from turnpost.server.web.parameters import board_in, is_play_link, number_in
from turnpost.server.web.repeats import done_in_doubt
from turnpost.server.web.sessions import visitor_of
from turnpost.server.web.story import story_of

_CHAT_LINES = 50


def path_of(tx: Transaction, request: Request, board: Board, reader: Player | None) -> str:
    """Of the board's page, as this request has reached it."""
    seat = seat_of(board, reader) if is_play_link(request) else None
    return f"/play/{play_token(tx, seat)}" if seat else f"/boards/{board.id}"


def board_page(
    tx: Transaction, request: Request, board: Board, reader: Player | None, asked: int | None = None
) -> Response:
    """If the reader plays here, the page is their own: it has their forms and the chat.

    With `asked`, it stays at that move as the game goes on.
    """
    is_undone = asked is not None and log.was_taken_back(tx, board, asked)
    pinned = None if is_undone else asked
    view = view_of(tx, board, reader).after(pinned)
    facts = {
        "view": view,
        "here": root_of(tx.settings) + path_of(tx, request, board, reader),
        "back": f"/boards/{board.id}",
        "pinned": pinned,
        "undone": asked if is_undone else None,
        "stamp": stamps_of(tx, [board.id])[board.id],
        "done_in_doubt": done_in_doubt(tx, request),
        "whole_story": story_of(tx, view),
        "review": analysis.review_of(tx, board) if board.ended_at else None,
        "record_suffix": exporting.own_suffix(tx, board) if board.moves else None,
        "own": view.seat and _own_facts(tx, view, view.seat),
    }
    return page(tx, request, "board", 200, **facts)


def _own_facts(tx: Transaction, view: BoardView, seat: Seat) -> dict[str, object]:
    board, player = view.board, seat.player

    def undone_for(asker: Seat) -> tuple[str, ...]:
        kept = offers.last_move_by(asker) if board.to_move and view.drawing else None
        return () if kept is None else tuple(map(str, view.shown_record[kept:]))

    hint = hints.given_to(seat) if view.is_my_move else None
    offerer = None if board.offered_by is None else board.seats[board.offered_by]
    is_challenged = board.asker_id != player.id and moves.may_decline(seat)
    return {
        "chat": log.recent_chat(tx, board, player, _CHAT_LINES),
        "new_chat": log.new_chat(tx, [board], player).get(board),
        "rulings": log.rulings(tx, board),
        "longest_chat": tx.settings.limits.chat_characters,
        "waiting": waiting_after(tx, board, player),
        "undoable": undone_for(seat),
        "asked_back": undone_for(offerer) if offerer and board.offer is Offer.UNDO else (),
        "may_decline": is_challenged and moves.is_keyword(seat, "decline"),
        "may_draw": offers.may_draw(board),
        "is_resignation_open": offers.is_resignation_open(board),
        "may_have_hints": board.to_move and not seat.is_out and hints.are_allowed(seat),
        # A hint's mail opens with the move and the reason.
        "hint": view.notice("board/hint", verdict=hint).blocks[:2] if hint else (),
        "faces_computer": faces_computer(seat),
        "rematch": challenges.running_rematch(tx, seat),
    }


def show(tx: Transaction, request: Request) -> Response:
    board = board_in(tx, request)
    return board_page(tx, request, board, tx.authenticated, number_in(request, "move"))


def analyse(tx: Transaction, request: Request) -> Response:
    return perform_form(tx, request, computer.analyse, board=board_in(tx, request).id)


def watch(tx: Transaction, request: Request) -> Response:
    number = board_in(tx, request).id
    return perform_form(tx, request, talking.watch, then=f"/boards/{number}", board=number)


def unwatch(tx: Transaction, request: Request) -> Response:
    number = board_in(tx, request).id
    return perform_form(tx, request, talking.unwatch, then=f"/boards/{number}", board=number)


def as_text(tx: Transaction, request: Request) -> Response:
    return PlainTextResponse(position_in(tx, request).drawing + "\n")


def as_svg(tx: Transaction, request: Request) -> Response:
    position = position_in(tx, request)
    if svg := pictures.inline(position.game, position.options, position.moves, position.viewer):
        # On its own, the picture must carry its font, which takes a style element.
        policy = "default-src 'none'; style-src 'unsafe-inline'; font-src data:"
        headers = {"Content-Security-Policy": f"{policy}; frame-ancestors 'none'"}
        return Response(with_font(str(svg)), media_type="image/svg+xml", headers=headers)
    raise _no_picture(position)


async def as_png(position: Position) -> Response:
    if png := await pictures.png(position):
        return Response(png, media_type="image/png")
    raise _no_picture(position)


def position_in(tx: Transaction, request: Request) -> Position:
    return _view(tx, request).position


def as_json(tx: Transaction, request: Request) -> Response:
    try:
        view = _view(tx, request)
    except Refusal as refusal:
        return JSONResponse({"error": str(refusal)}, 404)
    return JSONResponse(records.summary(view.board, number_in(request, "move")))


def waiting(tx: Transaction, request: Request) -> OpenPage:
    board, seen = board_in(tx, request), request.query_params.get("seen", "")
    if request.query_params.get("as", "") != visitor_of(request).userid:
        seen = ""  # Another tab has signed in or out since the page was drawn.
    return OpenPage(board.id, seen, is_player=tx.authenticated in board.players)


def _view(tx: Transaction, request: Request) -> BoardView:
    return view_of(tx, board_in(tx, request)).after(number_in(request, "move"))


def _no_picture(position: Position) -> Refusal:
    return Refusal(f"This board has no picture. As text, it is /boards/{position.board}.txt.")
