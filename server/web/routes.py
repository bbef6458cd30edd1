"""Which address leads to which page."""

from collections.abc import Callable
from typing import NamedTuple

from starlette.requests import Request
from starlette.responses import Response

from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.web.pages import (
    account,
    boards,
    challenges,
    default_forms,
    dice,
    exports,
    hints,
    home,
    ladders,
    lobby,
    login,
    playing,
    talking,
    thinking,
    tournaments,
    unsubscribe,
)

Page = Callable[[Transaction, Request], Response]

#: They can only look, so no GET changes anything.
PAGES: dict[str, Page] = {
    "/": lobby.front,
    "/games": lobby.catalogue,
    "/games/{name}": lobby.game,
    "/games/{name}/ratings": lobby.league,
    "/games/{name}/ladder": ladders.show,
    "/players": lobby.search,
    "/players/{userid}": lobby.player,
    "/players/{userid}/export": exports.index,
    "/players/{userid}/export/{name}": exports.all_boards,
    "/tournaments": tournaments.index,
    "/tournaments/{name}": tournaments.show,
    "/organise": tournaments.form,
    "/boards/{number}.txt": boards.as_text,
    "/boards/{number}.svg": boards.as_svg,
    "/boards/{number}.{suffix}": exports.one_board,
    "/boards/{number}": boards.show,
    "/boards/{number}/preview": playing.preview,
    "/boards/{number}/dice": dice.show,
    "/boards/{number}/think": thinking.show,
    "/api/boards/{number}": boards.as_json,
    "/play/{token}": playing.show,
    "/play/{token}/preview": playing.preview,
    "/play/{token}/record.{suffix}": exports.one_board,
    "/play/{token}/think": thinking.show,
    "/unsubscribe/{token}": unsubscribe.ask,
    "/login": login.login_page,
    "/login/{token}": login.link_page,
    "/signup": login.signup_page,
    "/reset": account.reset_page,
    "/me": home.boards,
    "/settings": home.settings,
    "/challenge": challenges.form,
    "/challenge/invite": challenges.invitation_form,
    "/do": default_forms.index,
    "/do/{action}": default_forms.show,
}


class Form(NamedTuple):
    act: Callable[[Transaction, Request], Response | Refusal]
    #: The page that shows a refusal, if it is not the one with the form's own path.
    page: str = ""
    #: It needs a session's key or a play link, which another site cannot have.
    has_secret: bool = True


FORMS = {
    "/play/{token}": Form(playing.submit),
    "/boards/{number}": Form(playing.submit),
    "/play/{token}/think": Form(thinking.submit),
    "/boards/{number}/think": Form(thinking.submit),
    "/boards/{number}/read": Form(playing.note_read, "/boards/{number}"),
    "/play/{token}/hint": Form(hints.ask, "/play/{token}"),
    "/boards/{number}/hint": Form(hints.ask, "/boards/{number}"),
    "/boards/{number}/join": Form(challenges.join, "/boards/{number}"),
    "/boards/{number}/rematch": Form(challenges.rematch, "/boards/{number}"),
    "/boards/{number}/analyse": Form(boards.analyse, "/boards/{number}"),
    "/boards/{number}/watch": Form(boards.watch, "/boards/{number}"),
    "/boards/{number}/unwatch": Form(boards.unwatch, "/boards/{number}"),
    "/challenge": Form(challenges.challenge),
    "/tournaments/{name}": Form(tournaments.act),
    "/organise": Form(tournaments.organise),
    "/games/{name}/ladder": Form(ladders.act),
    "/challenge/invite": Form(challenges.invite),
    "/players": Form(talking.broadcast),
    "/players/{userid}": Form(talking.to_player),
    "/reset": Form(account.reset),
    "/reset/link": Form(account.mail_reset_link, "/reset", has_secret=False),
    "/settings": Form(home.save_settings),
    "/do/{action}": Form(default_forms.send),
    "/login": Form(login.log_in, has_secret=False),
    "/login/{token}": Form(login.follow_link, has_secret=False),
    "/signup": Form(login.sign_up, has_secret=False),
    "/logout": Form(login.log_out, "/me"),
}
