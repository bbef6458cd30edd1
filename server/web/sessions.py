"""Who a request comes from: its cookie, and the proof that a form is that session's own."""

import hmac
from dataclasses import dataclass
from datetime import timedelta
from urllib.parse import urlsplit

from starlette.requests import Request
from starlette.responses import Response

from turnpost.server.club.members import sign_ins
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.config.settings import Settings
from turnpost.server.store import Player
from turnpost.server.web.parameters import form_in

COOKIE = "turnpost"
#: It outlasts the session, and gives the browser a budget of wrong passwords that no stranger has.
_BROWSER_COOKIE = "turnpost-browser"
_BROWSER_KNOWN_FOR = timedelta(days=400)  # Browsers keep no cookie for longer.


class Forbidden(Refusal):
    """The form is not to be trusted, so it is not drawn again either."""


class SignInNeeded(Refusal):
    pass


@dataclass(frozen=True)
class Visitor:
    """What every page knows as `me`. The player is `tx.authenticated`."""

    userid: str = ""
    #: Each of the session's forms carries it.
    form_key: str = ""
    #: Why the request's cookie is no longer good.
    ended: str = ""


def identify_visitor(tx: Transaction, request: Request) -> None:
    request.state.visitor = Visitor()
    if cookie := request.cookies.get(COOKIE):
        try:
            tx.authenticated = tx.recognised = sign_ins.session_for(tx, cookie).player
        except Refusal as refusal:
            request.state.visitor = Visitor(ended=str(refusal))
        else:
            key = tx.signer.digest("form", cookie)
            request.state.visitor = Visitor(tx.authenticated.userid, key)


def recognise_browser(tx: Transaction, request: Request, player: Player) -> None:
    """Note whether the player has signed in with this browser since they set their password."""
    mark = request.cookies.get(_BROWSER_COOKIE, "")
    if hmac.compare_digest(mark.encode(), _browser_mark(tx, player).encode()):
        tx.recognised = player


def _browser_mark(tx: Transaction, player: Player) -> str:
    return tx.signer.digest("browser", player.password_hash)


def visitor_of(request: Request) -> Visitor:
    return getattr(request.state, "visitor", Visitor())


def signed_in_player(tx: Transaction, request: Request) -> Player:
    """The signed-in player. A POST must also be a form of their session."""
    visitor = visitor_of(request)
    if tx.authenticated is None:
        raise SignInNeeded(f"{visitor.ended or 'You are not signed in.'} Nothing was done.")
    key = form_in(request).get("key", "")
    if request.method == "POST" and not hmac.compare_digest(
        key.encode(), visitor.form_key.encode()
    ):
        raise Forbidden(
            f"Nothing was done: that form was not drawn for this sign-in as {visitor.userid}."
            " Load its page again."
        )
    return tx.authenticated


def came_by_link(tx: Transaction, request: Request) -> bool:
    return tx.authenticated is not None and sign_ins.came_by_link(tx, request.cookies[COOKIE])


def require_own_site(request: Request, settings: Settings, *, has_secret: bool) -> None:
    """Browsers say where a form came from, in one of two headers. Other programs send neither.

    On a play link the Origin is withheld. That will do only if the form needs a secret.
    """
    site, origin = request.headers.get("Sec-Fetch-Site"), request.headers.get("Origin")
    if site:
        is_own = site in ("same-origin", "none")
    elif origin == "null":
        is_own = has_secret
    else:
        hosts = (request.headers.get("Host"), urlsplit(settings.web.base_url or "").netloc.lower())
        is_own = origin is None or (origin.partition("://")[2] or origin) in filter(None, hosts)
    if not is_own:
        raise Forbidden("Nothing was done: that form came from another site.")


def start(
    tx: Transaction, request: Request, player: Player, response: Response, *, by_link: bool = False
) -> Response:
    sign_ins.sign_out(tx, request.cookies.get(COOKIE, ""))
    token = sign_ins.open_session(tx, player, by_link=by_link)
    _set_cookie(tx, response, COOKIE, str(token), sign_ins.SESSION_LASTS)
    _set_cookie(tx, response, _BROWSER_COOKIE, _browser_mark(tx, player), _BROWSER_KNOWN_FOR)
    return response


def end(tx: Transaction, request: Request, response: Response) -> Response:
    sign_ins.sign_out(tx, request.cookies.get(COOKIE, ""))
    _set_cookie(tx, response, COOKIE, "", timedelta())
    return response


def _set_cookie(
    tx: Transaction, response: Response, name: str, value: str, lasts: timedelta
) -> None:
    url = urlsplit(tx.settings.web.base_url or "")
    # HttpOnly, so that no script can steal it.
    # Lax, since a link in a mail must find its reader signed in.
    response.set_cookie(
        name,
        value,
        max_age=int(lasts.total_seconds()),
        path=url.path or "/",
        secure=url.scheme == "https",
        httponly=True,
        samesite="lax",
    )
