"""Renders templates/web/, and knows where the site lies within its host."""

import hashlib
import secrets
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from urllib.parse import quote, urlsplit

from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse

from turnpost import games
from turnpost.games import drawing, registry
from turnpost.server.actions.player import ACTIONS
from turnpost.server.club.boards.positions import names_at
from turnpost.server.club.members.players import timezone_of_sender
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.config.settings import Branding, Settings
from turnpost.server.outgoing import phrases
from turnpost.server.web import pictures, wording
from turnpost.server.web.parameters import form_in
from turnpost.server.web.sessions import SignInNeeded, visitor_of
from turnpost.templates.loading import BUILT_IN, Templates

#: The files that are served as they are, and their types.
STATIC = {
    "site.css": "text/css",
    "board.css": "text/css",
    "tournament.css": "text/css",
    "board.js": "text/javascript",
    "picking.js": "text/javascript",
    "redrawing.js": "text/javascript",
    "sharing.js": "text/javascript",
    "think.css": "text/css",
    "think.js": "text/javascript",
    "dice.css": "text/css",
    "dice.js": "text/javascript",
    "challenge.js": "text/javascript",
    "me.js": "text/javascript",
    "settings.js": "text/javascript",
    "icon.svg": "image/svg+xml",
    drawing.FONT.name: "font/otf",
}


class StaleForm(Refusal):
    """The form was drawn for a board that has changed since."""


def root_of(settings: Settings) -> str:
    """The path of `web.base_url`, with which every link starts."""
    return urlsplit(settings.web.base_url or "").path


def page(
    tx: Transaction, request: Request, template: str, status: int = 200, /, **facts: object
) -> HTMLResponse:
    """If a form was refused, its page comes again, with the reason and with what was typed."""
    refusal, typed = getattr(request.state, "refusal", None), form_in(request)
    if isinstance(refusal, StaleForm):
        typed.pop("move", None)  # One more click would play it, though it now means another move.
    if refusal and status == 200:
        status = {StaleForm: 409, SignInNeeded: 403}.get(type(refusal), 422)
    if isinstance(refusal, SignInNeeded) or not refusal:
        typed = {}
    times = {"now": tx.now, "timezone": timezone_of_sender(tx)}
    facts = {"refusal": str(refusal or ""), "typed": typed} | times | facts
    return _render(tx.settings, request, template, status, facts)


def redirect(tx: Transaction, path: str) -> RedirectResponse:
    return RedirectResponse(root_of(tx.settings) + path, 303)


def error_page(settings: Settings, request: Request, status: int, reason: str = "") -> HTMLResponse:
    return _render(settings, request, "trouble", status, {"status": status, "reason": reason})


def _render(
    settings: Settings, request: Request, template: str, status: int, facts: dict[str, object]
) -> HTMLResponse:
    common = {
        "me": visitor_of(request),
        "back": getattr(request.state, "back", "/me"),
        "query": dict(request.query_params),
        "can_sign_up": settings.signup != "closed",
    }
    return HTMLResponse(templates_for(settings).render(f"{template}.html", common | facts), status)


@cache
def static_file(name: str, club_folder: Path | None) -> bytes:
    if name == drawing.FONT.name:
        return drawing.FONT.read_bytes()
    with suppress(OSError):
        return ((club_folder or BUILT_IN) / "web" / name).read_bytes()
    return (BUILT_IN / "web" / name).read_bytes()


def templates_for(settings: Settings) -> Templates:
    return _templates(
        root_of(settings), settings.address, settings.branding, settings.templates_dir
    )


@cache
def _templates(root: str, address: str, branding: Branding, club_folder: Path | None) -> Templates:
    def mailto(subject: str) -> str:
        return f"mailto:{quote(address, safe='@')}?subject={quote(subject)}"

    filters = phrases.FILTERS | wording.FILTERS | {"mailto": mailto}
    templates = Templates(
        [BUILT_IN / "web"], overridden_in=["web"], autoescape=True, filters=filters
    )
    # A changed file gets a new address, so browsers may keep the files for good.
    digests = {name: hashlib.sha256(static_file(name, club_folder)).hexdigest() for name in STATIC}
    templates.set_globals(
        root=root,
        random_name=partial(secrets.token_hex, 8),
        address=address,
        club=branding,
        static={name: f"{root}/static/{name}?v={digest[:10]}" for name, digest in digests.items()},
        actions={action.name: action for action in ACTIONS},
        games={game.name: game for game in games.installed()},
        offered_games=registry.offered,
        leading_games=registry.leading,
        games_by_family=registry.by_family,
        has_picture=drawing.has_picture,
        picture=pictures.inline,
        names_at=names_at,
        badge=pictures.badge,
        goal_of=pictures.goal,
        effect_of=pictures.effect,
    )
    return templates
