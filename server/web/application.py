"""Makes an ASGI application of the routes, and takes each request to its transaction."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import TypeVar
from urllib.parse import quote, urlencode

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route, Router
from starlette.types import ASGIApp, Receive, Scope, Send

from turnpost.server.actions.performing import NeedsConfirmation
from turnpost.server.club.boards.setting_aside import refusal_for
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.hosts import oauth
from turnpost.server.outgoing import troubles
from turnpost.server.referee import GameFault
from turnpost.server.store import Unavailable
from turnpost.server.web import forms, repeats, sessions
from turnpost.server.web.executor import Executor
from turnpost.server.web.layout import STATIC, redirect, root_of, static_file
from turnpost.server.web.long_poll import LongPoll, OpenPage
from turnpost.server.web.middleware import with_middleware
from turnpost.server.web.pages import (
    boards,
    lobby,
    playing,
    unsubscribe,
)
from turnpost.server.web.routes import FORMS, PAGES, Form
from turnpost.server.web.sessions import Forbidden, SignInNeeded

ResultT = TypeVar("ResultT")
Endpoint = Callable[[Request], Awaitable[Response]]


def application(
    pages: Executor, moves: Executor, long_poll: LongPoll, server_alarm: Callable[[], str | None]
) -> ASGIApp:
    settings = pages.club.settings
    root = root_of(settings)

    def looking(path: str) -> Endpoint:
        async def endpoint(request: Request) -> Response:
            return await pages.read(partial(_look, path, request))

        return endpoint

    def posting(path: str, form: Form) -> Endpoint:
        async def endpoint(request: Request) -> Response:
            sessions.require_own_site(request, settings, has_secret=form.has_secret)
            request.state.back = "/me"
            try:
                result = await moves.write(partial(_act, form, request))
            except Forbidden:
                raise
            except Refusal as refusal:
                result = refusal
            except GameFault as fault:
                result = await moves.write(partial(refusal_for, fault=fault, sets_aside=True))
            if isinstance(result, Response):
                return result
            request.state.refusal = result
            return await pages.read(partial(_look, form.page or path, request))

        return endpoint

    def waiting(who: Callable[[Transaction, Request], OpenPage]) -> Endpoint:
        async def endpoint(request: Request) -> Response:
            page = await pages.read(partial(_as_visitor, who, request))
            return PlainTextResponse("changed" if await long_poll.sees_change(page) else "same")

        return endpoint

    async def png(request: Request) -> Response:
        return await boards.as_png(await pages.read(partial(boards.position_in, request=request)))

    one_at_a_time = asyncio.Lock()

    async def thumbnail(request: Request) -> Response:
        # A browser asks for many at once, and each that had to wait would start another process.
        async with one_at_a_time:
            return await pages.read(partial(lobby.thumbnail, request=request))

    async def one_click(request: Request) -> Response:
        return await moves.write(lambda tx: unsubscribe.submit(tx, request))

    def alarms(tx: Transaction) -> list[str | None]:
        sending = troubles.alarm(tx.session, settings.delivery.daily_limit, tx.now)
        return [oauth.alarm(settings), sending, server_alarm()]

    async def health(_request: Request) -> Response:
        try:
            found = await long_poll.executor.read(alarms)  # No crowd of pages queues here.
        except Unavailable:
            found = ["the database does not answer"]
        lines = "".join(f"{alarm}\n" for alarm in found if alarm)
        return PlainTextResponse(lines or "ok\n", 503 if lines else 200)

    async def robots(_request: Request) -> Response:
        paths = (f"{root}/play/", f"{root}/login", f"{root}/challenge", "/*?move=", "/*/think")
        return PlainTextResponse("User-agent: *\n" + "".join(f"Disallow: {p}\n" for p in paths))

    gets: dict[str, Endpoint] = {"/boards/{number}.png": png}
    gets |= {path: looking(path) for path in PAGES} | {
        "/boards/{number}/wait": waiting(boards.waiting),
        "/play/{token}/wait": waiting(playing.waiting),
        "/games/{name}/thumbnail.svg": thumbnail,
        "/static/{name}": partial(_static, settings.templates_dir),
        "/healthz": health,
        "/robots.txt": robots,
    }
    posts = {path: posting(path, form) for path, form in FORMS.items()}
    posts["/unsubscribe/{token}"] = one_click  # Webmail posts it from its own site.
    routes = [Route(root, gets["/"])] if root else []
    # A proxy may pass the path of `base_url` on, or strip it.
    for prefix in dict.fromkeys((root, "")):
        routes += [Route(prefix + path, endpoint) for path, endpoint in gets.items()]
        routes += [Route(prefix + path, post, methods=["POST"]) for path, post in posts.items()]
    return with_middleware(Router(routes, redirect_slashes=False, default=_nowhere), settings)


def _as_visitor(
    work: Callable[[Transaction, Request], ResultT], request: Request, tx: Transaction
) -> ResultT:
    sessions.identify_visitor(tx, request)
    return work(tx, request)


def _act(form: Form, request: Request, tx: Transaction) -> Response | Refusal:
    sessions.identify_visitor(tx, request)
    # This comes before any other check, since the first click may have ended the board or session.
    if form.has_secret and repeats.is_repeat(tx, request):
        return repeats.answer_again(tx, request)
    result = form.act(tx, request)
    if form.has_secret and isinstance(result, Response):
        repeats.note_done(tx, request, result.headers.get("Location"))
    return result


def _look(path: str, request: Request, tx: Transaction) -> Response:
    back = request.state.back = _way_back(path, request)
    refusal = getattr(request.state, "refusal", None)
    if isinstance(refusal, NeedsConfirmation):
        return _as_visitor(partial(forms.ask_first, refusal), request, tx)
    if isinstance(refusal, SignInNeeded):
        path = "/login"
    try:
        return _as_visitor(PAGES[path], request, tx)
    except SignInNeeded:
        return redirect(tx, f"/login?{urlencode({'next': back}, safe='/')}")


def _way_back(path: str, request: Request) -> str:
    """Where signing in leads from this page. A token or a thought line stays out of the way in."""
    if "{token}" in path:
        return "/me"
    path = path.format_map({name: quote(text, "") for name, text in request.path_params.items()})
    query = request.scope["query_string"].decode("latin-1")
    return f"{path}?{query}" if query and not path.endswith("/think") else path


async def _static(club_folder: Path | None, request: Request) -> Response:
    name = request.path_params["name"]
    if name not in STATIC:
        raise HTTPException(404)
    for_good = {"Cache-Control": "max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    return Response(static_file(name, club_folder), media_type=STATIC[name], headers=for_good)


async def _nowhere(_scope: Scope, _receive: Receive, _send: Send) -> None:
    raise HTTPException(404)
