"""What holds for every request: the headers, the bound on a body, and a page for each failure."""

import asyncio
import logging
import re

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.config.settings import KB, Settings
from turnpost.server.isolation.processes import NoProcess
from turnpost.server.isolation.traces import trace_of
from turnpost.server.referee import GameFault
from turnpost.server.store import Unavailable
from turnpost.server.web.layout import error_page
from turnpost.server.web.sessions import COOKIE, Forbidden

log = logging.getLogger(__name__)

LARGEST_BODY = 64 * KB
_BODY_SECONDS = 20
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
        " font-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none';"
        " frame-ancestors 'none'"
    ),
    "Referrer-Policy": "strict-origin",  # With less, a form would not say where it came from.
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
    "Vary": "Cookie",
}
#: Such a page may show an address, chat or hidden dice, so no cache or search engine may keep it.
_PERSONAL = {"Cache-Control": "no-store", "X-Robots-Tag": "noindex, nofollow"}
_PERSONAL_PATH = re.compile(r"/(login|logout|signup|reset|me|settings|challenge|do)(/|$)", re.I)
_PERSONAL_LINK = re.compile(r"/(play|unsubscribe)/", re.I)


def with_middleware(app: ASGIApp, settings: Settings) -> ASGIApp:
    """Pages find the request's body in `request.state.body`."""

    async def middleware(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _headers_for(request).items():
                    headers.setdefault(name, value)
            await send(message)

        scope["path"] = scope["path"].rstrip("/") or "/"
        request = Request(scope, receive)
        try:
            request.state.body = await _body_of(request)
            return await app(scope, receive, send_with_headers)
        except ClientDisconnect:
            return None
        except HTTPException as error:
            page = error_page(settings, request, error.status_code)
            page.headers.update(error.headers or {})
        except Forbidden as refusal:
            page = error_page(settings, request, 403, str(refusal))
        except Refusal as refusal:
            page = error_page(settings, request, 404, str(refusal))
        except GameFault as fault:
            page = error_page(settings, request, 503, str(fault))
        except (Unavailable, NoProcess) as error:
            log.error("A page is put off: %s", error)
            page = error_page(settings, request, 503)
        except Exception as error:
            # Neither the path nor the error's message is logged: both may hold a token.
            log.error("A page hit a bug: %s", trace_of(error))
            page = error_page(settings, request, 500)
        return await page(scope, receive, send_with_headers)

    return middleware


def _headers_for(request: Request) -> dict[str, str]:
    path = request.scope["path"]
    # The path holds a token, which a Referer header must not pass on.
    if _PERSONAL_LINK.search(path):
        return _HEADERS | _PERSONAL | {"Referrer-Policy": "no-referrer"}
    is_personal = COOKIE in request.cookies or _PERSONAL_PATH.search(path)
    return _HEADERS | _PERSONAL if is_personal else _HEADERS


async def _body_of(request: Request) -> bytes:
    if int(request.headers.get("Content-Length", 0)) > LARGEST_BODY:
        raise HTTPException(413)
    body = bytearray()
    try:
        async with asyncio.timeout(_BODY_SECONDS):
            async for chunk in request.stream():
                body += chunk
                if len(body) > LARGEST_BODY:
                    raise HTTPException(413)
    except TimeoutError:
        raise HTTPException(408) from None
    return bytes(body)
