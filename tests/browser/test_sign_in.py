"""Sign-in against an OIDC provider on loopback."""

import pandas as pd
import pytest
from playwright.sync_api import expect

from resolver.project import Home
from resolver.ui.navigation import PAGES
from tests.browser.driving import Server, button, free_port, settle, visit

SECRETS = """
[auth]
redirect_uri = "http://127.0.0.1:{port}/oauth2callback"
cookie_secret = "only for this test, and long enough"
client_id = "curator"
client_secret = "only for this test"
server_metadata_url = "http://localhost:{provider}/.well-known/openid-configuration"

[access]
allowed_users = ["ann@example.org"]
"""
PRIVATE = "Zanzibar"


@pytest.fixture
def guarded(browser, tmp_path, monkeypatch):
    mock = pytest.importorskip("oidc_provider_mock", reason="needs the dev extra")
    monkeypatch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")  # The provider speaks plain HTTP.
    project = Home(tmp_path).create(f"{PRIVATE} list", pd.DataFrame({"name": [PRIVATE, "Bo"]}))
    project.resolve()
    with mock.run_server_in_thread() as provider:
        port, secrets = free_port(), tmp_path / "secrets.toml"
        secrets.write_text(SECRETS.format(port=port, provider=provider.server_port))
        with Server(tmp_path, f"--secrets={secrets}", port=port) as server:
            yield server, project


def sign_in(page, address):
    button(page, "Sign in").click()
    page.get_by_placeholder("sub").fill(address)
    button(page, "Authorize").click()


def test_only_a_listed_user_sees_data(guarded, page):
    server, project = guarded
    received = []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda it: received.append(it)))
    page.route("https://**", lambda route: route.abort())  # The provider's own stylesheet.

    def leaked():
        return any(PRIVATE.encode() in frame for frame in received)

    # The first request to a fresh server is a deep link, which Streamlit answers without app.py.
    for name in ["entities", *list(PAGES)[1:], ""]:
        visit(page, server.url(name, project=project.key))
        expect(button(page, "Sign in")).to_be_visible()
    sign_in(page, "bo@example.org")
    expect(page.get_by_text("You are not on the list")).to_be_visible()
    for name in [*list(PAGES)[1:], ""]:
        visit(page, server.url(name, project=project.key))
        expect(page.get_by_text("You are not on the list")).to_be_visible()
    assert not leaked()

    page.context.clear_cookies()
    visit(page, server.url())
    sign_in(page, "ann@example.org")
    expect(page.get_by_text(f"{PRIVATE} list")).to_be_visible()
    assert leaked()
    visit(page, server.url("entity", project=project.key, entity=project.entity_of("1")))
    button(page, "Confirm").click()
    expect(button(page, "Unconfirm")).to_be_visible()
    settle(page)
    assert project.log()["who"].iloc[0] == "ann@example.org"
