"""Starting a board: by a challenge, by taking an open one, by an invitation, or as a rematch."""

import random
import re

from starlette.requests import Request
from starlette.responses import Response

from turnpost.games import Game
from turnpost.games.interface import table_sizes
from turnpost.games.options import Option
from turnpost.server.actions.player import challenges
from turnpost.server.club.members import invitations, players
from turnpost.server.club.transaction import Transaction
from turnpost.server.outgoing.phrases import ordinal
from turnpost.server.referee.terms import RANDOM_SIDES, terms_for
from turnpost.server.store import Status
from turnpost.server.web.board_options import game_to_start, offered_options, option_words
from turnpost.server.web.forms import perform_form
from turnpost.server.web.layout import page
from turnpost.server.web.pages.playing import own_seat_in
from turnpost.server.web.paging import board_list
from turnpost.server.web.parameters import board_in, form_in, game_in, paging_in, userid_in
from turnpost.server.web.sessions import signed_in_player


def form(tx: Transaction, request: Request) -> Response:
    game = game_to_start(tx, request)
    return page(
        tx,
        request,
        "challenge",
        game=game,
        options=offered_options(game),
        sizes=table_sizes(game),
        challenges=board_list(tx, paging_in(request, "open"), Status.OPEN),
    )


def challenge(tx: Transaction, request: Request) -> Response:
    player, form, game = signed_in_player(tx, request), form_in(request), game_in(request)
    first = form.get("opponent") or form.get("userid", "")
    table = [player.userid, _opponent(tx, first, "opponent")]
    for text in re.findall(r"[^\s,;]+", form.get("others", ""))[: table_sizes(game)[-1]]:
        table.append(_opponent(tx, text, f"{ordinal(min(len(table), 6))} opponent"))
    options = option_words(offered_options(game), form)
    if form.get("first") == "random" and RANDOM_SIDES in terms_for(game):
        options.append(RANDOM_SIDES.write(True))
    elif form.get("first") == "random":  # The game has taken that option's name for its own.
        random.shuffle(table)
    elif form.get("first") == "opponent":
        table = [*table[1:], player.userid]
    return perform_form(tx, request, challenges.challenge, game=game, options=options, table=table)


def invitation_form(tx: Transaction, request: Request) -> Response:
    game = game_to_start(tx, request)
    return page(
        tx,
        request,
        "invite",
        game=game,
        options=_invitation_options(game),
        days=invitations.GOOD_FOR.days,
        longest_note=invitations.LONGEST_NOTE,
    )


def invite(tx: Transaction, request: Request) -> Response:
    game = game_in(request)
    options = option_words(_invitation_options(game), form_in(request))
    return perform_form(tx, request, challenges.invite, game=game, options=options)


def _invitation_options(game: Game) -> list[Option]:
    return [*offered_options(game), *terms_for(game, [RANDOM_SIDES])]


def join(tx: Transaction, request: Request) -> Response:
    return perform_form(tx, request, challenges.join, board=board_in(tx, request).id)


def rematch(tx: Transaction, request: Request) -> Response:
    return perform_form(tx, request, challenges.rematch, seat=own_seat_in(tx, request).board.id)


def _opponent(tx: Transaction, text: str, who: str) -> str:
    """A random order may follow, so it is checked here, where a refusal can name the input."""
    userid = userid_in(text, f"{who}'s userid")
    return (
        userid if userid == players.ANYONE else players.player_who_can_play(tx, userid, who).userid
    )
