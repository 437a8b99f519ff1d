"""The service over HTTP. Its token is the first part of every path, and nothing else is answered.

OpenRefine calls a service from its own page, so replies allow any origin. A page that lacks the
token gets a refusal that it cannot even read.
"""

import re
import secrets
import socket
import threading
from collections.abc import Mapping
from html import escape
from urllib.parse import parse_qsl

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from resolver.errors import InputError, LimitError, ResolverError
from resolver.project.store.state import Session, State
from resolver.service import answers, requests

HOST = "127.0.0.1"
USUAL_PORT = 8765
TOKEN = "ENTITY_CURATOR_SERVICE_TOKEN"

_HEADERS = {
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Allow-Methods": "GET, POST",
    "Access-Control-Allow-Headers": "*",
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
_STYLE = (
    "body{font:13px/1.4 system-ui,sans-serif;margin:10px;background:#fff;color:#222}"
    "h1{font-size:15px;margin:0 0 6px}td{overflow-wrap:anywhere}"
    "th{color:#666;font-weight:400;text-align:left;vertical-align:top;padding-right:12px}"
)


def token_of(chosen: str | None) -> str:
    """The user's own token, or a new one."""
    if chosen and not re.fullmatch(r"[A-Za-z0-9_-]{16,200}", chosen):
        raise InputError(f"{TOKEN} takes 16 to 200 letters, digits, hyphens and underscores.")
    return chosen or secrets.token_urlsafe(24)


def listen(port: int | None) -> socket.socket:
    """A socket on this machine only: by default on the usual port or, if that is taken, any."""
    try:
        return socket.create_server((HOST, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return listen(0)
        raise InputError(f"Cannot listen on port {port}: {error.strerror}.") from None


def server(app: Starlette) -> uvicorn.Server:
    """It logs no requests, because each holds the token."""
    config = uvicorn.Config(
        app, log_level="error", access_log=False, ws="none", lifespan="off", proxy_headers=False
    )
    return uvicorn.Server(config)


def application(session: Session, token: str, column: str | None = None) -> Starlette:
    """The service for a project. A query's text is a value of `column`, by default the name."""
    one_at_a_time = threading.Lock()

    def answer(path: str, base: str, given: Mapping[str, str]) -> Response:
        with one_at_a_time, session.reading() as state:
            return _route(state, path, base, given, column)

    async def handle(request: Request) -> Response:
        given, _, path = request.path_params["path"].partition("/")
        if not secrets.compare_digest(given.encode(), token.encode()):
            return _error(401, "Use the address that resolver serve printed, with its token.")
        if request.url.hostname not in (HOST, "localhost"):
            return _error(403, f"This service answers only as {HOST} or localhost.")
        base = f"http://{request.url.netloc}/{token}"
        try:
            if request.method == "OPTIONS":
                response = Response(status_code=204)
            else:
                parameters = await _parameters(request)
                response = await run_in_threadpool(answer, path.rstrip("/"), base, parameters)
        except LimitError as error:
            response = _error(413, error)
        except ResolverError as error:
            response = _error(400 if isinstance(error, InputError) else 500, error)
        response.headers.update(_HEADERS)
        return response

    return Starlette(routes=[Route("/{path:path}", handle, methods=["GET", "POST", "OPTIONS"])])


async def _parameters(request: Request) -> dict[str, str]:
    """Those of the address and of a form."""
    body = bytearray()
    async for piece in request.stream():
        body += piece
        if len(body) > requests.BODY_BYTES:
            raise LimitError(f"A request has at most {requests.BODY_BYTES:,} bytes.")
    found = dict(request.query_params) | dict(parse_qsl(body.decode(errors="replace")))
    if body and not found.keys() & {"queries", "extend"}:
        raise InputError("Post a URL-encoded form with the field queries or extend.")
    return found


def _route(
    state: State, path: str, base: str, given: Mapping[str, str], column: str | None
) -> Response:
    match path.split("/"):
        case [""] if "queries" in given:
            return JSONResponse(answers.reconcile(state, requests.batch(given["queries"]), column))
        case [""] if "extend" in given:
            return JSONResponse(answers.extend(state, requests.extension(given["extend"])))
        case [""]:
            return JSONResponse(answers.manifest(state, base))
        case ["suggest", "entity" | "property" | "type" as kind]:
            prefix, cursor = given.get("prefix", ""), _number(given, "cursor") or 0
            return JSONResponse(answers.suggest(state, kind, prefix[:200], cursor))
        case ["properties"]:
            return JSONResponse(answers.propose_properties(state, _number(given, "limit")))
        case ["preview"]:
            found = answers.describe(state, given.get("id", ""))
            return _page(*found) if found else _page("The project has no such entity.", {}, 404)
    return _error(404, "The service has nothing at this address.")


def _number(given: Mapping[str, str], name: str) -> int | None:
    if given.get(name) and not re.fullmatch("[0-9]{1,9}", given[name]):
        raise InputError(f"The {name} is a whole number.")
    return int(given[name]) if given.get(name) else None


def _page(title: str, facts: Mapping[str, str], status: int = 200) -> Response:
    rows = "".join(f"<tr><th>{escape(k)}</th><td>{escape(v)}</td></tr>" for k, v in facts.items())
    head = f'<meta charset="utf-8"><title>{escape(title)}</title><style>{_STYLE}</style>'
    return HTMLResponse(
        f"<!doctype html>{head}<h1>{escape(title)}</h1><table>{rows}</table>", status
    )


def _error(status: int, message: object) -> Response:
    return JSONResponse({"status": "error", "message": str(message)}, status)
