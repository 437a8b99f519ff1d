"""What only a real server and browser show: first requests, two tabs, and markup."""

import http.client
from queue import Queue
from urllib.parse import urlsplit

import pandas as pd
from playwright.sync_api import expect

from resolver.project import Home
from resolver.ui.server import launch
from resolver.ui.widgets.navigation import PAGES
from tests.browser.driving import TOKEN, Server, button, menu, revisit, settle, upload, visit

MARKUP = (
    "![a](/probe.png) <img src=/probe.png> **bold** [link](/probe) www.example.org "
    "a@example.org :red[x] :smile: :material/home: $x$ `c` a -> b"
)
RENDERED = (
    "img[src*=probe], a[href$='/probe'], a[href*='example.org'], .katex, strong:text-is('bold')"
)


def small_project(home, name):
    frame = pd.DataFrame({"name": ["Ann Lee", "Ann Lee", "Bo Chan"], "town": ["Ely", "Ely", "Rye"]})
    project = Home(home).create(name, frame)
    project.resolve()
    return project


def handshake(server, host):
    """The status with which our own server answers a WebSocket request under this host name."""
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)
    headers = {"Host": host, "Connection": "Upgrade", "Upgrade": "websocket"}
    headers |= {"Sec-WebSocket-Version": "13", "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA=="}
    try:
        connection.request("GET", "/_stcore/stream", headers=headers)
        return connection.getresponse().status
    finally:
        connection.close()


def test_streamlit_run_is_private_and_opens_every_page_by_a_deep_link(page, tmp_path):
    project = small_project(tmp_path, "Deep")
    entity = project.entity_of("3")
    with Server(tmp_path, plain=True) as fresh:
        visit(page, fresh.url("entity", project=project.key, entity=entity))
        expect(page.get_by_role("heading", level=1)).to_contain_text("Bo Chan")
        menu(page, "History")
        # Only the first request differs. A page in a new session is tested without a browser.
        for name in list(PAGES)[1:]:
            revisit(page, fresh.url(name, project=project.key), PAGES[name][0])
            expect(page.get_by_test_id("stAlertContentError")).to_have_count(0)
            expect(page.get_by_role("dialog")).to_have_count(0)
        assert (handshake(fresh, "localhost"), handshake(fresh, "other.test")) == (101, 403)


def test_resolver_app_lets_in_only_a_browser_with_its_token(server, page, tmp_path, monkeypatch):
    project, opened = small_project(server.home, "Behind the token"), Queue()
    assert handshake(server, "localhost") == 403
    assert page.goto(server.url("overview", project=project.key, token="guess")).status == 403
    page.get_by_label("Token").fill(TOKEN)
    button(page, "Open").click()
    expect(page.get_by_role("heading", name="Behind the token")).to_be_visible()

    page.context.clear_cookies()
    monkeypatch.setattr("webbrowser.open", opened.put)
    launch.open_browser(server.url("overview", project=project.key), tmp_path)
    argument = opened.get(timeout=60)
    assert TOKEN not in argument
    page.goto(argument, wait_until="commit")
    expect(page.get_by_role("heading", name="Behind the token")).to_be_visible()
    assert TOKEN not in page.url


def test_an_action_on_a_stale_view_is_refused(server, page):
    project = small_project(server.home, "Two tabs")
    entity = project.entity_of("3")
    address = server.url("entity", project=project.key, entity=entity)
    other = page.context.new_page()
    visit(page, address)
    visit(other, address)
    button(other, "Flag").click()
    button(other, "Save the flag").click()
    expect(button(other, "Unflag")).to_be_visible()

    button(page, "Confirm").click()
    expect(page.get_by_text("The project changed in another tab")).to_be_visible()
    expect(button(page, "Unflag")).to_be_visible()
    assert project.entity(entity).status == "flagged"


def test_markup_renders_as_text_and_requests_nothing(server, page):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    header, name = "![h](/probe.png) <i>head</i>", "![f](probe.png) <img src=probe.png> *f*"
    frame = pd.DataFrame(
        {header: [MARKUP, MARKUP, f"{MARKUP}!", "Bo"], "town": ["Ely"] * 3 + ["Rye"]}
    )
    file = {
        "name": f"{name}.csv",
        "mimeType": "text/csv",
        "buffer": frame.to_csv(index=False).encode(),
    }

    def check(*texts):
        settle(page)
        for text in texts:
            expect(page.locator("body")).to_contain_text(text)
        expect(page.locator(RENDERED)).to_have_count(0)

    visit(page, server.url("upload"))
    upload(page, file)
    check(f"{name}.csv: 4 records")
    button(page, "Create and resolve").click()
    expect(page.get_by_text("4 records make")).to_be_visible()
    check(name)
    project = Home(server.home).open(page.url.split("project=")[1])
    project.merge(list(set(project.clusters()["entity_id"])))
    entity = project.entity_of("1")
    project.flag(entity, MARKUP)
    project.pin(entity, header, MARKUP)
    menu(page, "Entities")
    check(MARKUP, header)
    page.get_by_role("link", name="Open").first.click()
    for tab in ("Canonical values", "Why these records", "Similarity", "Nearest entities"):
        page.get_by_role("tab", name=tab).click()
        check(MARKUP)
    button(page, "Undo").click()  # Its toast is Markdown, and quotes the header.
    expect(page.get_by_test_id("stToast").last).to_contain_text("<i>")
    check()
    for link, heading in (
        ("Columns", None),
        ("History", None),
        ("Export", None),
        ("Projects", "Entity Curator"),
    ):
        menu(page, link, heading)
        check(name)

    assert not [url for url in requests if "/probe" in url]
    hosts = {urlsplit(url).netloc for url in requests if url.startswith("http")}
    assert hosts == {f"127.0.0.1:{server.port}"}


def test_deleting_asks_first_and_quotes_the_name_as_text(server, page):
    project = Home(server.home).create(MARKUP, pd.DataFrame({"name": ["Ann"]}))
    visit(page, server.url())
    page.locator(f".st-key-delete-{project.key} button").click()
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("would be gone for good")
    assert MARKUP in dialog.inner_text().replace("\u2060", "")
    expect(dialog.locator("img, a, code, strong, .katex")).to_have_count(0)
    button(dialog, "Delete for good").click()
    expect(dialog).to_be_hidden()
    assert not project.path.exists()
