"""A form that is sent again is carried out once, and leads where it led the first time.

Each form is drawn with a random name in its field `once`. What was done is stored with the work
itself, so it is still known after a restart.
"""

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.budgets import DAY
from turnpost.server.club.transaction.seen import answer_to, has_seen, record_answer, record_if_new
from turnpost.server.web.layout import page
from turnpost.server.web.parameters import form_in, is_play_link

#: A board's script lists here the names of its forms that have had no answer.
_IN_DOUBT = "X-Sent-Form"
_MOST_IN_DOUBT = 10


def is_repeat(tx: Transaction, request: Request) -> bool:
    return "once" in form_in(request) and has_seen(tx, *_identity(request))


def note_done(tx: Transaction, request: Request, leads_to: str | None = None) -> None:
    if name := form_in(request).get("once"):
        record_answer(tx, leads_to, *_identity(request), remember=DAY)
        if _IN_DOUBT in request.headers:
            record_if_new(tx, _IN_DOUBT, name, remember=DAY)


def answer_again(tx: Transaction, request: Request) -> Response:
    address = answer_to(tx, *_identity(request))
    # If the form has ended the session, its page would only ask to sign in.
    if address and (tx.authenticated or is_play_link(request)):
        return RedirectResponse(address, 303)
    return page(tx, request, "done", blocks=(), back="/me")


def done_in_doubt(tx: Transaction, request: Request) -> list[str]:
    """Which of the forms that the script asks after have been carried out."""
    names = request.headers.get(_IN_DOUBT, "").split()[-_MOST_IN_DOUBT:]
    return [name for name in names if has_seen(tx, _IN_DOUBT, name)]


def _identity(request: Request) -> tuple[object, ...]:
    """Without the session's key, since the form may be sent again after another sign-in."""
    values = sorted(item for item in form_in(request).items() if item[0] != "key")
    return "form", request.scope["path"], values
