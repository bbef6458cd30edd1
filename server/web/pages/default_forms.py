"""A plain form for each player's action that has no page of its own, drawn from its fields."""

from starlette.requests import Request
from starlette.responses import Response

from turnpost.server.actions.declaring import Action
from turnpost.server.actions.player import FAMILIES
from turnpost.server.actions.results import Result
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.web.action_forms import send_form
from turnpost.server.web.layout import page
from turnpost.server.web.sessions import signed_in_player

#: By route, the actions that a page offers in a way of its own, or whose answer it shows.
OWN_PAGES = {
    "/": ("help", "list", "GAME open", "GAME games"),
    "/games/{name}": ("GAME help",),
    "/games/{name}/ratings": ("GAME ratings", "GAME standings"),
    "/games/{name}/ladder": (
        *("GAME ladder show", "GAME ladder challenge"),
        *("GAME ladder join", "GAME ladder leave"),
    ),
    "/players": ("broadcast",),
    "/players/{userid}": ("GAME history", "all games", "message", "mute", "unmute"),
    "/signup": ("signup",),
    "/reset": ("reset",),
    "/me": ("all show", "GAME showas"),
    "/settings": ("set", "vacation", "change password", "change address", "signoff"),
    "/challenge": ("GAME challenge",),
    "/challenge/invite": ("GAME invite",),
    "/boards/{number}": (
        *("GAME show", "GAME move", "GAME resign", "GAME decline", "GAME chat"),
        *("GAME join", "GAME rematch", "GAME analyse", "GAME lines", "GAME autoroll"),
        *("GAME watch", "GAME unwatch", "GAME hint", "GAME export"),
    ),
    "/boards/{number}/think": ("GAME queue", "GAME unqueue"),
    "/boards/{number}/preview": ("GAME preview", "GAME submit", "GAME confirm"),
    "/tournaments": ("GAME tournament list",),
    "/tournaments/{name}": (
        *("GAME tournament show", "GAME tournament start"),
        *("GAME tournament join", "GAME tournament leave"),
        *("GAME tournament remove", "GAME tournament cancel"),
    ),
    "/organise": ("GAME tournament create",),
}
#: The actions that the web lacks, each with the reason.
BY_MAIL_ONLY = {
    "multiple": "It only says how to read the lines of a mail.",
}


def slug_of(action: Action[Result]) -> str:
    return action.verb.replace(" ", "-")


def _with_default_form(actions: list[Action[Result]]) -> dict[str, Action[Result]]:
    others = {*BY_MAIL_ONLY, *(name for names in OWN_PAGES.values() for name in names)}
    return {slug_of(action): action for action in actions if action.name not in others}


_FAMILIES = {title: _with_default_form(actions) for title, actions in FAMILIES.items()}
FORMS = {slug: action for family in _FAMILIES.values() for slug, action in family.items()}


def index(tx: Transaction, request: Request) -> Response:
    signed_in_player(tx, request)
    return page(tx, request, "actions", families=_FAMILIES)


def show(tx: Transaction, request: Request) -> Response:
    action = _action_in(request)
    signed_in_player(tx, request)
    return page(tx, request, "action", action=action, path=f"/do/{slug_of(action)}")


def send(tx: Transaction, request: Request) -> Response | Refusal:
    return send_form(tx, request, _action_in(request))


def _action_in(request: Request) -> Action[Result]:
    if action := FORMS.get(request.path_params["action"]):
        return action
    raise Refusal("There is no such form.")
