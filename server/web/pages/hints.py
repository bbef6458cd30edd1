"""The Hint button of a board's page. The answer is stored at the seat, where that page finds it."""

from starlette.requests import Request
from starlette.responses import Response

from turnpost.server.actions.performing import perform
from turnpost.server.actions.player import computer
from turnpost.server.club.computer import jobs
from turnpost.server.club.transaction import Transaction
from turnpost.server.store import Task
from turnpost.server.web.layout import redirect
from turnpost.server.web.pages.boards import path_of
from turnpost.server.web.pages.playing import actor_at, own_seat_in


def ask(tx: Transaction, request: Request) -> Response:
    seat = own_seat_in(tx, request)
    # A second click finds the first one's answer, or its job.
    if not (seat.hint or jobs.is_under_way(tx, seat.board, Task.HINT)):
        perform(tx, computer.hint, actor_at(request, seat), {"seat": seat.board.id})
    return redirect(tx, path_of(tx, request, seat.board, seat.player))
