"""A signed-in player's own pages: their boards, and their settings."""

from starlette.requests import Request
from starlette.responses import Response

from turnpost.server import languages
from turnpost.server.actions.player import account
from turnpost.server.club.boards import listings, vacations
from turnpost.server.club.boards.overview import overview_for
from turnpost.server.club.competition import ladders, tournaments
from turnpost.server.club.members import accounts, local_time, mutes
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.store import Status
from turnpost.server.web.forms import perform_form
from turnpost.server.web.layout import page
from turnpost.server.web.pages import default_forms, talking
from turnpost.server.web.pages.account import change_account
from turnpost.server.web.parameters import form_in
from turnpost.server.web.sessions import signed_in_player


def boards(tx: Transaction, request: Request) -> Response:
    player = signed_in_player(tx, request)
    return page(
        tx,
        request,
        "me",
        player=player,
        own=overview_for(tx, player),
        watched=listings.watched_by(tx, player),
        is_away=vacations.is_on_vacation(tx, player),
        has_more=bool(default_forms.FORMS),
        ladders=ladders.ladders_of(tx, player),
        tournaments=[
            tournament
            for tournament in tournaments.tournaments_of(tx, player)
            if tournament.status in (Status.OPEN, Status.ACTIVE) and player in tournament.staying
        ],
    )


def settings(tx: Transaction, request: Request) -> Response:
    player = signed_in_player(tx, request)
    return page(
        tx,
        request,
        "settings",
        player=player,
        is_away=vacations.is_on_vacation(tx, player),
        days_left=vacations.days_left(player, tx.now),
        languages=[(code, languages.language(code).name) for code in languages.CODES],
        zones=local_time.zone_names(),
        muted=mutes.muted_by(tx, player),
        saved=request.query_params.get("saved"),
    )


def save_settings(tx: Transaction, request: Request) -> Response | Refusal:
    form = form_in(request)
    if "act" in form:
        return change_account(tx, request)
    if "unmute" in form:
        return talking.unmute(tx, request)
    if "days" in form:
        return perform_form(tx, request, account.vacation, then="/settings?saved=vacation#vacation")
    choices = [(name, form[name]) for name in accounts.PREFERENCES if name in form]
    then = "/settings?saved=zone#zone" if "timezone" in form else "/settings?saved=mail"
    return perform_form(tx, request, account.set_, then=then, choices=choices)
