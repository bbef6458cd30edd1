"""One-click unsubscribe (RFC 8058). A mail client posts here; a person gets a button."""

from starlette.requests import Request
from starlette.responses import Response

from turnpost.server.club.members import deliverability
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.club.transaction.visit import Visit
from turnpost.server.tokens import find_tokens
from turnpost.server.web.layout import page


def ask(visit: Visit, request: Request) -> Response:
    return _page(visit, request, is_done=False)


def submit(visit: Visit, request: Request) -> Response:
    """The body always says the same, in one of two encodings, so it is not read."""
    return _page(visit, request, is_done=True)


def _page(visit: Visit, request: Request, *, is_done: bool) -> Response:
    act = deliverability.unsubscribe if is_done else deliverability.can_unsubscribe
    if not any(act(visit, token) for token in find_tokens(request.path_params["token"])[:1]):
        raise Refusal(
            "This link does not work, so nothing was changed. Perhaps it was cut short."
            " You can also reply to any of our mails with the word stop."
        )
    return page(visit, request, "unsubscribe", is_done=is_done)
