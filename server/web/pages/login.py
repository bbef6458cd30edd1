"""Signing in, up and out."""

import re

from starlette.requests import Request
from starlette.responses import Response

from turnpost.server.club.members import accounts, players, sign_ins
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.store import AccountState
from turnpost.server.web import sessions
from turnpost.server.web.layout import page, redirect
from turnpost.server.web.parameters import address_in, form_in, userid_in
from turnpost.server.web.repeats import is_repeat, note_done

_OWN_PATH = re.compile(r"/(?!/)[\w./?=&%+~-]{0,300}", re.ASCII)
#: No one is led on to these, since they are only the way in.
_DOORS = ("/login", "/logout", "/signup", "/reset")


def login_page(tx: Transaction, request: Request) -> Response:
    if tx.authenticated and request.method != "POST":
        return redirect(tx, next_page(request))
    can_mail = tx.settings.web_url is not None
    return page(tx, request, "login", back=next_page(request), can_mail=can_mail)


def log_in(tx: Transaction, request: Request) -> Response | Refusal:
    """A wrong password's refusal is returned and not raised, so that its count is committed."""
    form = form_in(request)
    if "link" in form:
        return mail_link(tx, request, next_page(request))
    if "@" in form.get("userid", ""):
        raise Refusal("A password goes with a userid, not an address. Or ask for a link.")
    player = sign_ins.require_member(tx, userid_in(form.get("userid", "")))
    if not (password := form.get("password", "").strip()):
        raise Refusal("Give your password too, or ask for a link.")
    sessions.recognise_browser(tx, request, player)
    try:
        players.authenticate(tx, player.userid, password)
    except Refusal as refusal:
        return refusal
    return sessions.start(tx, request, player, redirect(tx, next_page(request)))


def mail_link(tx: Transaction, request: Request, goal: str) -> Response:
    """To the userid or the address in the form. The link leads on to `goal`."""
    if tx.settings.web_url is None:
        raise Refusal("This club's mail has no links. Sign in with your password.")
    whose = form_in(request).get("userid", "")
    email = address_in(whose) if "@" in whose else None
    player = None if email else sign_ins.require_member(tx, userid_in(whose))
    if not is_repeat(tx, request):
        if email:
            sign_ins.mail_links_to(tx, email, goal)
        elif player:
            sign_ins.mail_link(tx, player, goal)
        note_done(tx, request)
    return _mailed(tx, request, email, player.userid if player else None, is_signup=False)


def _mailed(
    tx: Transaction, request: Request, email: str | None, userid: str | None, *, is_signup: bool
) -> Response:
    facts = {"email": email, "userid": userid, "is_signup": is_signup}
    return page(tx, request, "mailed", 200, back=next_page(request), **facts)


def link_page(tx: Transaction, request: Request) -> Response:
    """Only a button, since mail scanners open every link."""
    try:
        link = sign_ins.link_for(tx, request.path_params["token"])
    except Refusal as refusal:
        is_ready = isinstance(refusal, sign_ins.AlreadyConfirmed)
        return page(tx, request, "link", 410, player=None, reason=str(refusal), is_ready=is_ready)
    is_new = link.player.state is AccountState.PENDING
    return page(tx, request, "link", player=link.player, is_new=is_new, goal=link.goal or "")


def follow_link(tx: Transaction, request: Request) -> Response:
    link = sign_ins.spend_link(tx, request.path_params["token"], form_in(request).get("once", ""))
    onward = redirect(tx, link.goal or next_page(request))
    return sessions.start(tx, request, link.player, onward, by_link=True)


def signup_page(tx: Transaction, request: Request) -> Response:
    return page(tx, request, "signup", back=next_page(request))


def sign_up(tx: Transaction, request: Request) -> Response | Refusal:
    """As in `log_in`, a refusal may have counted a wrong password."""
    accounts.require_open_club(tx)
    form = form_in(request)
    userid, email = userid_in(form.get("userid", "")), address_in(form.get("address", ""))
    if not is_repeat(tx, request):
        password = form.get("password", "").strip()
        try:
            sign_ins.sign_up(tx, userid, password, email, next_page(request))
        except Refusal as refusal:
            return refusal
        note_done(tx, request)
    return _mailed(tx, request, email, userid, is_signup=True)


def log_out(tx: Transaction, request: Request) -> Response:
    if tx.authenticated:
        sessions.signed_in_player(tx, request)
    return sessions.end(tx, request, redirect(tx, "/"))


def next_page(request: Request) -> str:
    """Where to go once signed in: only ever a page of this site.

    Each form on the way in passes it on, and a mailed link stores it.
    """
    path = form_in(request).get("next") or request.query_params.get("next") or request.state.back
    return path if _OWN_PATH.fullmatch(path) and not path.startswith(_DOORS) else "/me"
