"""The board to think on. Its address holds the line, so we keep nothing until it is saved."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any
from urllib.parse import urlencode

from markupsafe import Markup
from starlette.requests import Request
from starlette.responses import Response

from turnpost.games import IllegalMove, drawing, tidy
from turnpost.server.actions.actors import Actor
from turnpost.server.actions.performing import perform
from turnpost.server.actions.player import playing
from turnpost.server.club.boards import log, pending_moves, queue, queue_reading, thinking
from turnpost.server.club.boards.events import QueueDropped
from turnpost.server.club.boards.line_reader import MOST_MOVES
from turnpost.server.club.boards.seats import seat_of
from turnpost.server.club.boards.thinking import Saving, Thought
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.referee import GameFault, runs
from turnpost.server.referee.shown import in_a_line, show_rolls, shown_moves
from turnpost.server.store import Board, Player, Seat
from turnpost.server.web.layout import StaleForm, page, redirect
from turnpost.server.web.pages.boards import path_of
from turnpost.server.web.pages.playing import actor_at, own_seat_in, remove_lines
from turnpost.server.web.parameters import (
    board_in,
    form_in,
    is_play_link,
    number_in,
    seat_in,
)

_LONGEST_MOVE = 200


@dataclass(frozen=True)
class ThinkingUrl:
    """All that the page's address says."""

    #: That of the real board's page.
    path: str
    thought: Thought
    #: The position on show is the one after so many moves.
    at: int
    is_flipped: bool
    #: Why the address could not be followed in full.
    trouble: str = ""

    @property
    def fields(self) -> list[tuple[str, str]]:
        """They name the very position, whatever the real board does meanwhile."""
        thought = self.thought
        fields = [("from", _mark(thought.board, thought.start))]
        fields += [("m", step.text) for step in thought.steps]
        return [*fields, ("at", str(self.at)), *[("flip", "1")] * self.is_flipped]

    def link(self, **changes: Any) -> str:
        other = replace(self, **changes)
        fields = other.fields
        if other.at == len(other.thought.moves):  # The end keeps up with the real board.
            left_out = ("at",) if other.thought.steps else ("at", "from")
            fields = [field for field in fields if field[0] not in left_out]
        return f"{self.path}/think?{urlencode(fields, safe='/:,')}".removesuffix("?")


def _mark(board: Board, count: int) -> str:
    """Names the board's first moves, so that no line is laid on other ones after an undo."""
    digest = hashlib.sha256(ascii(board.moves[:count]).encode()).hexdigest()
    return f"{count}.{digest[:6]}"


def _url_in(tx: Transaction, request: Request, board: Board, reader: Player | None) -> ThinkingUrl:
    asked, total = request.query_params, len(board.moves)
    path, is_flipped = path_of(tx, request, board, reader), "flip" in asked
    mark = asked.get("from", _mark(board, total))
    start = next((n for n in range(total + 1) if mark.startswith(f"{n}.")), None)
    if start is None or mark != _mark(board, start):
        trouble = "A move before your line has been taken back, so this is the board as it is now."
        return ThinkingUrl(path, thinking.thought_of(board, total), total, is_flipped, trouble)
    texts = [text[:_LONGEST_MOVE] for text in asked.getlist("m")]
    thought, at = thinking.thought_of(board, start, texts), number_in(request, "at")
    end = len(thought.moves)
    is_whole = end >= start + len(texts)
    trouble = (
        "" if is_whole else "This address holds a move that is not legal, so the line ends early."
    )
    return ThinkingUrl(path, thought, end if at is None else min(at, end), is_flipped, trouble)


def show(tx: Transaction, request: Request) -> Response:
    """With `move`, it leads to the address that has that move. With `draft`, it draws that."""
    if is_play_link(request):
        seat = seat_in(tx, request)
        board, reader = seat.board, None if seat.board.ended_at else seat.player
    else:
        board, reader = board_in(tx, request), tx.authenticated
    url, asked = _url_in(tx, request, board, reader), request.query_params
    if is_play_link(request) and reader is None and request.method != "POST":
        return redirect(tx, url.link())
    own = seat_of(board, reader)
    near = ((own.side if own else 0) + url.is_flipped) % 2
    position = url.thought.position(url.at)
    try:
        if (draft := asked.get("draft")) and not url.trouble:
            if position.turn is None or not drawing.has_picture(position.game):
                raise Refusal("No move is made in parts here.")
            svg = position.draft_svg(draft[:_LONGEST_MOVE], near)
            return page(tx, request, "draft", svg=Markup(svg))
        if "move" in asked and not url.trouble:
            text = tidy(asked["move"][:_LONGEST_MOVE])
            thought, at = thinking.with_move(url.thought, url.at, text)
            return redirect(tx, url.link(thought=thought, at=at))
    except (Refusal, IllegalMove) as error:
        request.state.refusal = Refusal(str(error))
    facts = {
        "shown": url,
        "seat": own,
        "back": f"/boards/{board.id}",
        "own": own and _own_facts(url, own),
    }
    return page(tx, request, "think", 200, **facts | _position_facts(url, near))


def _position_facts(url: ThinkingUrl, near: int) -> dict[str, object]:
    thought = url.thought
    position = thought.position(url.at)
    position = replace(position, viewer=near if position.game.faces_reader else position.turn)
    svg = ""
    with suppress(GameFault):  # The board as text will do.
        if drawing.has_picture(position.game):
            svg = position.svg() if position.turn is None else position.draft_svg("", near)
    return {
        "position": position,
        "svg": Markup(svg),
        "rolls": show_rolls(position, (roll for roll, weight in position.chances if weight)),
        "last": shown_moves(position, url.at - 1)[0] if url.at else None,
        "line": shown_moves(thought.position(len(thought.moves)), thought.start),
    }


def _own_facts(url: ThinkingUrl, seat: Seat) -> dict[str, object]:
    thought, board = url.thought, seat.board
    saving, lines = thinking.saving_of(thought, seat), queue.lines_of(seat)
    start = thought.start + len(saving.played)

    def link_to(line: queue.Line) -> str:
        """Its first move is on show. A move that is not named cannot be, nor any after it."""
        known = [move.text for move in takewhile(lambda move: move != queue.ANY, line)]
        if not known:
            return ""
        saved = thinking.thought_of(board, len(board.moves), known)
        return url.link(thought=saved, at=len(board.moves) + 1)

    return {
        "saving": saving,
        "most_moves": MOST_MOVES,
        "played": in_a_line(shown_moves(thought.position(start), thought.start)),
        "queued": saving.queued and queue.written(board, saving.queued, saving.played),
        "is_saved": bool(saving.queued) and queue.holds(seat, saving.queued),
        "replaced": [lines.index(line) + 1 for line in queue.replaced_by(seat, saving.queued)],
        "lines": [(queue.written(board, line), link_to(line)) for line in lines],
    }


def submit(tx: Transaction, request: Request) -> Response:
    """Remove saved lines, save this one, or with `play` make its first move and save the rest."""
    seat, form = own_seat_in(tx, request), form_in(request)
    board = seat.board
    url = _url_in(tx, request, board, seat.player)
    then = url.path if "play" in form else url.link()
    if form.get("revision") != f"{board.id}.{board.revision}" or url.trouble:
        raise StaleForm(
            "Nothing was played, saved or removed: the real board has changed since that page was"
            " drawn. Look at your line again."
        )
    if "unqueue" in form:
        remove_lines(tx, request, seat)
    else:
        saving = thinking.saving_of(url.thought, seat)
        _save(tx, actor_at(request, seat), seat, saving, may_play="play" in form)
    return redirect(tx, then)


def _save(tx: Transaction, actor: Actor, seat: Seat, saving: Saving, *, may_play: bool) -> None:
    board = seat.board
    start = board.moves + saving.played

    def add_line() -> None:
        if saving.queued and board.moves != start:
            # The opponent's autoroll has gone on. A refusal would take back a roll.
            log.record(tx, QueueDropped(board, seat.player, None))
        elif saving.queued:
            plan = queue_reading.plan_of(saving.queued)
            perform(tx, playing.queue, actor, {"seat": board.id, "plan": plan})

    if not (saving.played or saving.queued):
        raise Refusal("This line has no move of yours that could be saved.")
    if not saving.played:
        return add_line()
    if not may_play:
        raise Refusal("It is your turn, so saving this line would play its first move.")
    move = runs.written(saving.played)
    pending_moves.require_no_word(seat, move)
    perform(tx, playing.move, actor, {"seat": board.id, "move": move, "add_lines": add_line})
    return None
