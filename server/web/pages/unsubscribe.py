"""One-click unsubscribe (RFC 8058). A mail client posts here; a person gets a button."""

from starlette.requests import Request
from starlette.responses import Response

from turnpost.server.club.members import deliverability
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.identity.tokens import find_tokens
from turnpost.server.web.layout import page


def ask(tx: Transaction, request: Request) -> Response:
    return _page(tx, request, is_done=False)


def submit(tx: Transaction, request: Request) -> Response:
    """The body always says the same, in one of two encodings, so it is not read."""
    return _page(tx, request, is_done=True)


def _page(tx: Transaction, request: Request, *, is_done: bool) -> Response:
    act = deliverability.unsubscribe if is_done else deliverability.can_unsubscribe
    if not any(act(tx, token) for token in find_tokens(request.path_params["token"])[:1]):
        raise Refusal(
            "This link does not work, so nothing was changed. Perhaps it was cut short."
            " You can also reply to any of our mails with the word stop."
        )
    return page(tx, request, "unsubscribe", is_done=is_done)
