"""Writing to other players, and muting them."""

from starlette.requests import Request
from starlette.responses import Response

from turnpost.server.actions.player import talking
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.web.action_forms import send_form
from turnpost.server.web.forms import perform_form
from turnpost.server.web.parameters import form_in, userid_in


def to_player(tx: Transaction, request: Request) -> Response:
    """The forms on a player's page."""
    form, userid = form_in(request), userid_in(request.path_params["userid"])
    if "mute" in form or "unmute" in form:
        action = talking.mute if "mute" in form else talking.unmute
        return perform_form(tx, request, action, then=f"/players/{userid}", other=userid)
    return perform_form(tx, request, talking.message, players=[userid])


def unmute(tx: Transaction, request: Request) -> Response:
    """From the list in the settings."""
    userid = userid_in(form_in(request)["unmute"])
    return perform_form(tx, request, talking.unmute, then="/settings#muted", other=userid)


def broadcast(tx: Transaction, request: Request) -> Response | Refusal:
    return send_form(tx, request, talking.broadcast)
