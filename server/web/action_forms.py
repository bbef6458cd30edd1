"""Carries out a form that templates/web/action_forms.html has drawn from an action's fields."""

from typing import Any

from starlette.requests import Request
from starlette.responses import Response

from turnpost.server.actions.actors import Proof
from turnpost.server.actions.declaring import Action
from turnpost.server.actions.results import Result
from turnpost.server.club.members import players, sign_ins
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.web import sessions
from turnpost.server.web.forms import perform_form
from turnpost.server.web.parameters import form_in


def send_form(
    tx: Transaction,
    request: Request,
    action: Action[Result],
    /,
    *,
    then: str = "",
    by_link: bool = False,
    **given: Any,
) -> Response | Refusal:
    """Like `perform_form`, but it also checks the password if the action needs one.

    With `by_link`, a mailed link that was used a moment ago must stand in for the password.
    A wrong password's refusal is returned and not raised, so that its count is committed.
    """
    player = sessions.signed_in_player(tx, request)
    if action.needs is not Proof.PASSWORD:
        return perform_form(tx, request, action, then=then, **given)
    if not by_link:
        password = form_in(request).get("own_password", "").strip()
        try:
            players.authenticate(tx, player.userid, password)
        except Refusal as refusal:
            return refusal
    elif not sessions.came_by_link(tx, request):
        raise Refusal(
            "Nothing was done. That needs a mailed link, used in this browser within the last"
            f" {sign_ins.LINK_PROVES_FOR_MINUTES} minutes."
        )
    generation = player.key_generation
    response = perform_form(tx, request, action, proof=Proof.PASSWORD, then=then, **given)
    if then and player.key_generation != generation:
        # That has ended all of their sessions, but this browser has just proved itself.
        sessions.start(tx, request, player, response)
    return response
