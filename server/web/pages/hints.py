"""The Hint button of a board's page. The answer is stored at the seat, where that page finds it."""

from starlette.requests import Request
from starlette.responses import Response

from turnpost.server.actions.actors import Actor, Proof
from turnpost.server.actions.performing import perform
from turnpost.server.actions.player import computer
from turnpost.server.club.computer import jobs
from turnpost.server.club.transaction import Transaction
from turnpost.server.store import Task
from turnpost.server.web.layout import redirect
from turnpost.server.web.pages.boards import path_of
from turnpost.server.web.pages.playing import own_seat_in
from turnpost.server.web.parameters import is_play_link


def ask(tx: Transaction, request: Request) -> Response:
    seat = own_seat_in(tx, request)
    # A second click finds the first one's answer, or its job.
    if not (seat.hint or jobs.is_under_way(tx, seat.board, Task.HINT)):
        proof = Proof.TOKEN if is_play_link(request) else Proof.SESSION
        actor = Actor(seat.player, proof, is_private=True, only_board=seat.board.id)
        perform(tx, computer.hint, actor, {"seat": seat.board.id})
    return redirect(tx, path_of(tx, request, seat.board, seat.player))
