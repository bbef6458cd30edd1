"""The web's way into the actions: a form is read, performed once, and leads to its result."""

from collections.abc import Mapping, Sequence
from typing import Any

from starlette.requests import Request
from starlette.responses import Response

from turnpost.games import Game
from turnpost.server.actions.actors import Actor, Proof
from turnpost.server.actions.declaring import Action, Field
from turnpost.server.actions.fields import OPTIONS, SPEECH
from turnpost.server.actions.performing import NeedsConfirmation, perform
from turnpost.server.actions.reading import WordReader
from turnpost.server.actions.results import Result
from turnpost.server.club.members.speech import speech_of
from turnpost.server.club.transaction import Transaction
from turnpost.server.outgoing.markup import Block
from turnpost.server.store import Board, Player, Tournament
from turnpost.server.web.layout import page, redirect, root_of
from turnpost.server.web.parameters import form_in, game_named
from turnpost.server.web.sessions import identify_visitor, signed_in_player


def perform_form(
    tx: Transaction,
    request: Request,
    action: Action[Result],
    /,
    *,
    proof: Proof = Proof.SESSION,
    then: str = "",
    **given: Any,
) -> Response:
    """Perform the action for the signed-in player, with the form's values and those `given`.

    `then` is the path to go on to, if the page has a better place than the result's own.
    """
    player, form = signed_in_player(tx, request), form_in(request)
    values = dict(given)
    if "game" in action.parameters and "game" not in values:
        values["game"] = game_named(form.get("game", ""))
    for field in action.fields:
        if field.name not in given:
            values[field.name] = _read(tx, player, field, form, values.get("game"))
    actor = Actor(player, proof, is_private=True)
    result = perform(tx, action, actor, values, is_confirmed="confirmed" in form)
    if path := then or _path_of(result):
        return redirect(tx, path)
    identify_visitor(tx, request)  # The action may have ended the session.
    return page(tx, request, "done", blocks=_words_of(result), back="/me")


def ask_first(question: NeedsConfirmation, tx: Transaction, request: Request) -> Response:
    request.state.refusal = None
    facts = {
        "question": question,
        "sent": form_in(request),
        "path": root_of(tx.settings) + request.state.back,
    }
    return page(tx, request, "question", 200, **facts)


def _read(
    tx: Transaction, player: Player, field: Field, form: Mapping[str, str], game: Game | None
) -> Any:
    text = form.get(field.name, "")
    if field is SPEECH:
        return speech_of(tx, player, text)
    typed = [text.strip()] if field.is_secret else text.split()
    words = WordReader(typed, game, takes_options=field is OPTIONS)
    value = field.read(words)
    words.require_end(f'The field "{field.label}" has a word that does not belong there.')
    return value


def _words_of(result: Result) -> Sequence[Block]:
    blocks = result.notice().blocks
    # A board has its own page, so of a board's mail we show only the opening.
    return blocks[:2] if result.view else blocks


def _path_of(result: Result) -> str:
    match result.leads_to:
        case Board(id=number):
            return f"/boards/{number}"
        case Tournament(name=name):
            return f"/tournaments/{name}"
    return ""
