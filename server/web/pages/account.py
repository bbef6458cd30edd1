"""A player's own account: its addresses, its password, also a forgotten one, and its end."""

from urllib.parse import urlencode

from starlette.requests import Request
from starlette.responses import Response

from turnpost.server.actions.player import account
from turnpost.server.club.members.sign_ins import LINK_PROVES_FOR_MINUTES
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.web import sessions
from turnpost.server.web.action_forms import send_form
from turnpost.server.web.layout import page
from turnpost.server.web.pages import login
from turnpost.server.web.parameters import address_in, form_in


def change_account(tx: Transaction, request: Request) -> Response | Refusal:
    """The account's forms on the page of the settings."""
    match form_in(request).get("act"):
        case "change-address":
            emails, then = _wanted_addresses(tx, request), "/settings?saved=addresses#addresses"
            return send_form(tx, request, account.change_address, then=then, emails=emails)
        case "change-password":
            then = "/settings?saved=password#password"
            return send_form(tx, request, account.change_password, then=then)
        case "signoff":
            return send_form(tx, request, account.signoff)
    raise Refusal("There is no such form.")


def _wanted_addresses(tx: Transaction, request: Request) -> list[str]:
    """The form names only what changes, so an old tab drops no address that it did not show."""
    form = form_in(request)
    present = tx.authenticated.addresses if tx.authenticated else []
    kept = [address.email for address in present if f"remove {address.email}" not in form]
    new = form.get("address", "").strip()
    return [*kept, address_in(new)] if new else kept


def reset_page(tx: Transaction, request: Request) -> Response:
    return page(
        tx,
        request,
        "reset",
        back=login.next_page(request),
        can_mail=tx.settings.web_url is not None,
        came_by_link=sessions.came_by_link(tx, request),
        minutes=LINK_PROVES_FOR_MINUTES,
    )


def mail_reset_link(tx: Transaction, request: Request) -> Response:
    return login.mail_link(tx, request, goal=_reset_path(request))


def reset(tx: Transaction, request: Request) -> Response | Refusal:
    """A link that was used a moment ago proves as much as the code of `reset` does."""
    then = f"{_reset_path(request)}&saved=yes"
    return send_form(tx, request, account.change_password, then=then, by_link=True)


def _reset_path(request: Request) -> str:
    return f"/reset?{urlencode({'next': login.next_page(request)}, safe='/')}"
