"""Checks on each request, made before Streamlit sees it: the token, and the page that asks."""

import html
import secrets
from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

_HEALTH = "/_stcore/health"
_LOCKED = """<!doctype html><meta charset="utf-8"><title>Entity Curator</title>
<link rel="icon" href="data:,">
<body style="font: 15px/1.5 sans-serif; color: #1e293b; max-width: 34em; margin: 5em auto">
<h1>Entity Curator is locked</h1>
<p>This keeps other accounts on this machine out of your projects. Open the address that
<code>resolver app</code> printed when it started, or paste the token at its end here.</p>
<form>{kept}<label>Token <input name="token" type="password" size="36" autofocus></label>
<button>Open</button></form>"""


class Guard:
    """ASGI middleware. With a `token`, a request needs it in its address or in a cookie.

    A WebSocket that a page of another site opens is always refused here: Streamlit would first
    ask an outside service for this machine's address, to compare it with that site's.
    """

    def __init__(self, app: ASGIApp, hosts: Collection[str], token: str | None) -> None:
        self._app, self._hosts, self._token = app, hosts, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer: ASGIApp | None = None
        if scope["type"] == "websocket":
            request = HTTPConnection(scope)
            if not (self._is_from_own_page(request) and self._has_cookie(request)):
                answer = WebSocketClose()
        elif scope["type"] == "http" and self._token and scope["path"] != _HEALTH:
            answer = self._instead_of_page(HTTPConnection(scope))
        await (answer or self._app)(scope, receive, send)

    def _instead_of_page(self, request: HTTPConnection) -> Response | None:
        """The token moves from the address to a cookie, so that no link or bookmark holds it."""
        given = request.query_params.get("token", "").strip()
        if self._is_token(given):
            response = RedirectResponse(request.url.remove_query_params("token"), 303)
            response.set_cookie(_cookie_name(request), given, httponly=True, samesite="lax")
            return response
        return None if self._has_cookie(request) else _locked_page(request)

    def _is_from_own_page(self, request: HTTPConnection) -> bool:
        if "origin" not in request.headers:  # No browser leaves it out.
            return True
        origin = urlsplit(request.headers["origin"])
        # A browser sends the cookie for a page on any port of this machine, whoever serves it.
        if self._token:
            return origin.netloc == request.headers.get("host")
        return origin.hostname in self._hosts

    def _has_cookie(self, request: HTTPConnection) -> bool:
        return not self._token or self._is_token(request.cookies.get(_cookie_name(request), ""))

    def _is_token(self, given: str) -> bool:
        return secrets.compare_digest(given.encode(), (self._token or "").encode())


def _locked_page(request: HTTPConnection) -> Response:
    """Its form keeps the rest of the address, so a bookmark still leads to its entity."""
    kept = "".join(
        f'<input type="hidden" name="{html.escape(name)}" value="{html.escape(value)}">'
        for name, value in request.query_params.items()
        if name != "token"
    )
    return HTMLResponse(_LOCKED.format(kept=kept), 403)


def _cookie_name(request: HTTPConnection) -> str:
    """Cookies ignore ports, so two servers on one machine need a name each."""
    return f"entity-curator-{request.url.port or 80}"
