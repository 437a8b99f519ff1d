"""Sign-in against an OIDC provider on loopback."""

import pandas as pd
import pytest
from playwright.sync_api import expect

from resolver.project import Home
from resolver.ui.widgets.navigation import PAGES
from tests.browser.driving import Server, button, free_port, revisit, settle, visit
from tests.browser.provider import local_provider

SECRETS = """
[auth]
redirect_uri = "http://127.0.0.1:{port}/oauth2callback"
cookie_secret = "only for this test, and long enough"
client_id = "curator"
client_secret = "only for this test"
server_metadata_url = "{provider}/.well-known/openid-configuration"

[access]
allowed_users = ["ann@example.org"]
"""
PRIVATE = "Zanzibar"


@pytest.fixture
def guarded(browser, tmp_path):
    project = Home(tmp_path).create(f"{PRIVATE} list", pd.DataFrame({"name": [PRIVATE, "Bo"]}))
    project.resolve()
    with local_provider() as provider:
        port, secrets = free_port(), tmp_path / "secrets.toml"
        secrets.write_text(SECRETS.format(port=port, provider=provider.url))
        with Server(tmp_path, f"--secrets={secrets}", port=port) as server:
            yield server, project, provider


def test_only_a_listed_user_sees_data(guarded, page):
    server, project, provider = guarded
    received = []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda it: received.append(it)))

    def leaked():
        return any(PRIVATE.encode() in frame for frame in received)

    def every_page_shows(locator):
        for name in [*list(PAGES)[1:], ""]:
            revisit(page, server.url(name, project=project.key), PAGES[name or "projects"][0])
            expect(locator).to_be_visible()

    # The first request to a fresh server is a deep link, which Streamlit answers without app.py.
    visit(page, server.url("entities", project=project.key))
    expect(button(page, "Sign in")).to_be_visible()
    every_page_shows(button(page, "Sign in"))
    provider.email = "bo@example.org"
    button(page, "Sign in").click()
    expect(page.get_by_text("You are not on the list")).to_be_visible()
    visit(page, server.url("entities", project=project.key))
    expect(page.get_by_text("You are not on the list")).to_be_visible()
    every_page_shows(page.get_by_text("You are not on the list"))
    assert not leaked()

    button(page, "Sign out").click()
    provider.email, provider.seconds = "ann@example.org", -1
    button(page, "Sign in").click()
    expect(page.get_by_text("Your sign-in has expired")).to_be_visible()
    assert not leaked()
    provider.seconds = 3600
    button(page, "Sign in").click()
    expect(page.get_by_text(f"{PRIVATE} list")).to_be_visible()
    assert leaked()
    visit(page, server.url("entity", project=project.key, entity=project.entity_of("1")))
    button(page, "Confirm").click()
    expect(button(page, "Unconfirm")).to_be_visible()
    settle(page)
    assert project.log()["who"].iloc[0] == "ann@example.org"
