"""A real server and a real browser, both confined to this machine.

The browser tests, the screenshot script and the benchmark of the app all drive it with these.
"""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import Browser, Locator, Page, Playwright, expect

ROOT = Path(__file__).parents[2]
PATIENCE = 120
"""Seconds. Only a failing test waits this long."""
TOKEN = "only-for-these-tests"

_TABLE_ROW, _TICK_BOX = 33, 16
# Chromium would load these parts of its own window for each test, at the cost of a page.
_UNUSED = "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI"


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def chromium() -> str | None:
    return next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    )


def open_browser(playwright: Playwright) -> Browser:
    """A browser that can resolve no name but this machine's."""
    expect.set_options(timeout=PATIENCE * 1000)
    rules = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"
    arguments = [rules, "--no-proxy-server", f"--disable-features={_UNUSED}"]
    return playwright.chromium.launch(executable_path=chromium(), args=arguments)


def new_page(browser: Browser, width: int = 1400, height: int = 1000) -> Page:
    context = browser.new_context(viewport={"width": width, "height": height})
    context.set_default_timeout(PATIENCE * 1000)
    return context.new_page()


class Server:
    """`resolver app`, or with `plain` `streamlit run app.py`, with its projects in `home`."""

    def __init__(self, home: Path, *options: str, port: int = 0, plain: bool = False) -> None:
        self.home, self.port = home, port or free_port()
        own = ["resolver.cli", "app", "--no-browser", f"--port={self.port}", f"--home={home}"]
        streamlit = [
            "streamlit",
            "run",
            "app.py",
            "--server.headless=true",
            f"--server.port={self.port}",
        ]
        self._key = {} if plain else {"token": TOKEN}
        self._command = [sys.executable, "-m", *(streamlit if plain else own), *options]

    def __enter__(self) -> "Server":
        self.start()
        return self

    def __exit__(self, *error: object) -> None:
        self.stop()

    def url(self, page: str = "", **place: str) -> str:
        return f"http://127.0.0.1:{self.port}/{page}?{urlencode(self._key | place)}".rstrip("?")

    def start(self) -> None:
        environment = os.environ | {"ENTITY_CURATOR_HOME": str(self.home), "no_proxy": "*"}
        environment["ENTITY_CURATOR_TOKEN"] = TOKEN
        self.process = subprocess.Popen(self._command, cwd=ROOT, env=environment)
        deadline = time.monotonic() + PATIENCE
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(OSError), socket.create_connection(("127.0.0.1", self.port), 1):
                return
            time.sleep(0.1)
        self.stop()
        raise RuntimeError("The server did not start.")

    def stop(self) -> None:
        """Without warning, as a power cut would."""
        self.process.kill()
        self.process.wait()


def settle(page: Page) -> None:
    """Wait until the page is drawn, and check that it shows no exception."""
    expect(page.get_by_role("heading").first).to_be_attached()
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    expect(page.locator('[data-stale="true"]')).to_have_count(0)
    expect(page.get_by_test_id("stSkeleton")).to_have_count(0)
    errors = page.get_by_test_id("stException").all_inner_texts()
    assert not errors, errors


def visit(page: Page, url: str) -> None:
    page.goto(url)
    settle(page)


def revisit(page: Page, url: str, title: str) -> None:
    """Go to an address as the Back button does. `visit` loads the app again, which is slower."""
    page.evaluate(
        "url => { history.pushState({}, '', url); dispatchEvent(new PopStateEvent('popstate')) }",
        url,
    )
    expect(page).to_have_title(title)
    settle(page)


def menu(page: Page, link: str, heading: str | None = None) -> None:
    """Follow a link of the sidebar."""
    page.get_by_test_id("stSidebar").get_by_role("link", name=link).click()
    expect(page.get_by_role("heading", name=heading or link, exact=True)).to_be_visible()
    settle(page)


def button(scope: Page | Locator, name: str) -> Locator:
    return scope.get_by_role("button", name=name).filter(visible=True).first


def upload(page: Page, *files: Path) -> None:
    page.locator("input[type=file]").first.set_input_files(files)


def choose(page: Page, label: str, text: str) -> None:
    """Pick or type a value in a select box."""
    box = page.get_by_role("combobox", name=label)
    box.click()
    box.fill(text)
    page.get_by_role("option", name=text).first.click()


def click_row(page: Page, row: int, x: int = _TICK_BOX, table: int = 0) -> None:
    """Click in a row of a table, counted from 0; by default on its tick box."""
    grid = page.get_by_test_id("stDataFrame").filter(visible=True).nth(table)
    expect(grid.locator("td").first).to_be_attached()
    place = (x, (row + 1.5) * _TABLE_ROW)
    scroller = grid.locator(".dvn-scroller")
    scroller.hover(position={"x": place[0], "y": place[1]})
    scroller.click(position={"x": place[0], "y": place[1]}, delay=50)


def cell(page: Page, row: int, column: int, table: int = 0) -> Locator:
    """A cell of the accessible copy of a table, which is drawn on a canvas."""
    grid = page.get_by_test_id("stDataFrame").filter(visible=True).nth(table)
    return grid.locator("tbody tr").nth(row).locator("td").nth(column)


def download(page: Page, name: str) -> Path:
    with page.expect_download() as started:
        button(page, name).click()
    return started.value.path()
