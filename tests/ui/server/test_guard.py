"""The guard in front of a stand-in for Streamlit. Nothing here opens a socket."""

import asyncio

import pytest

from resolver.ui.server.guard import Guard

COOKIE = "entity-curator-8501=right"


def passes(token, kind, path="/", **headers):
    reached = []

    async def app(scope, receive, send):
        reached.append(scope)

    async def send(message):
        pass

    lines = [(name.encode(), it.encode()) for name, it in headers.items()]
    scope = {"type": kind, "path": path, "query_string": b""}
    scope["headers"] = [(b"host", b"localhost:8501"), *lines]
    asyncio.run(Guard(app, ["localhost", "curator.example.org"], token)(scope, None, send))
    return bool(reached)


@pytest.mark.parametrize("kind", ["http", "websocket"])
@pytest.mark.parametrize("path", ["/", "/media/a.csv", "/_stcore/stream", "/a/_stcore/health"])
def test_pages_downloads_and_sessions_need_the_token(kind, path):
    cookies = [COOKIE, "", "entity-curator-8501=", "entity-curator-8501=wröng"]
    assert [passes("right", kind, path, cookie=it) for it in cookies] == [True, False, False, False]


def test_the_health_check_needs_none():
    assert passes("right", "http", "/_stcore/health")


@pytest.mark.parametrize(
    ("token", "origin", "allowed"),
    [
        ("right", "http://localhost:8501", True),
        ("right", "http://localhost:9000", False),
        ("right", "https://elsewhere.example", False),
        (None, "https://curator.example.org", True),
        (None, "https://elsewhere.example", False),
        (None, "null", False),
    ],
)
def test_a_page_of_another_site_never_reaches_streamlit(token, origin, allowed):
    assert passes(token, "websocket", origin=origin, cookie=COOKIE) is allowed
