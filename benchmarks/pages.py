"""How long the app takes to answer a click, in a real browser.

    python -m benchmarks.pages --data FOLDER [--set historical_50k] [--repeats 5]

An action is timed from the click or key until the page has been drawn again.
"""

import argparse
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import psutil
from playwright.sync_api import Page, expect, sync_playwright

from resolver.project import Home, Project
from resolver.tables.reading import read_records
from tests.browser.driving import (
    Server,
    button,
    choose,
    click_row,
    new_page,
    open_browser,
    settle,
    visit,
)

TARGET_SECONDS = 1.0
PAGES = (
    *("Projects", "Overview", "Review pairs", "Compare with gold", "Export"),
    *("Columns", "Aliases", "Add records", "History", "Entities"),
)
_STOPWATCH = """
for (const kind of ["click", "keydown"])
    addEventListener(kind, () => { window.began = performance.now(); window.ended = 0 }, true);
const app = document.querySelector("[data-testid=stApp]");
new MutationObserver(() => {
    window.ended = app.dataset.testScriptState === "notRunning" ? performance.now() : 0;
}).observe(app, {attributeFilter: ["data-test-script-state"]});
"""


class Stopwatch:
    """Each action's seconds in the browser, and the processor seconds that the server spent."""

    def __init__(self, page: Page, server: Server) -> None:
        self.page, self.server = page, psutil.Process(server.process.pid)
        self.times: dict[str, list[tuple[float, float]]] = defaultdict(list)
        page.evaluate(_STOPWATCH)

    def time(self, name: str, action: Callable[[], object]) -> None:
        settle(self.page)
        before = sum(self.server.cpu_times()[:2])
        action()
        # An action may draw twice, so wait for half a second of quiet.
        self.page.wait_for_function("window.ended && performance.now() - window.ended > 500")
        seconds = self.page.evaluate("window.ended - window.began") / 1000
        self.times[name].append((seconds, sum(self.server.cpu_times()[:2]) - before))

    def report(self) -> None:
        print(f"{'seconds':<24}{'first':>8}{'median':>8}{'server CPU':>12}")
        for name, times in self.times.items():
            seconds, cpu = (median(column) for column in zip(*times, strict=True))
            verdict = "" if seconds < TARGET_SECONDS else "  over the target"
            print(f"{name:<24}{times[0][0]:>8.2f}{seconds:>8.2f}{cpu:>12.2f}{verdict}")


def curate(watch: Stopwatch, words: str) -> None:
    """Open every page; then search, open an entity, split it, merge it again, and undo both."""
    page = watch.page
    sidebar, dialog = page.get_by_test_id("stSidebar"), page.get_by_role("dialog")
    for name in PAGES:
        watch.time(f"Open {name}", sidebar.get_by_role("link", name=name).click)
    search = page.get_by_placeholder("Search any value or id")
    search.fill(words)
    watch.time("Search", partial(search.press, "Enter"))
    watch.time("Open an entity", page.get_by_role("link", name="Open").first.click)
    click_row(page, 1)
    expect(button(page, "Take out 1 record")).to_be_enabled()
    watch.time("Preview a split", button(page, "Take out 1 record").click)
    watch.time("Split", button(dialog, "Split").click)
    watch.time("Preview a merge", button(page, "Merge with…").click)
    watch.time("Merge", button(dialog, "Merge").click)
    for _ in range(2):
        watch.time("Undo", button(sidebar, "Undo").click)


def prepare(home: Home, folder: Path) -> Project:
    """The set as a resolved project; one that an earlier call left in `home` is used again."""
    for listing in home.list():
        if listing.name == folder.name:
            return home.open(listing.key)
    project = home.create(folder.name, read_records([folder / "records.csv"], "record_id"))
    project.set_gold(folder / "gold.csv")
    project.resolve()
    return project


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds records/")
    parser.add_argument("--set", default="historical_50k")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--home", type=Path, help="keep the project here for the next call")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        home = Home(given.home or scratch)
        project = prepare(home, given.data / "records" / given.set)
        largest = project.browse(sort="size", limit=given.repeats).rows["entity_id"]
        with Server(home.folder) as server:
            page = new_page(open_browser(playwright))
            began = time.perf_counter()
            visit(page, server.url("entities", project=project.key))
            cold, cpu = time.perf_counter() - began, psutil.Process(server.process.pid).cpu_times()
            print(f"The first page of a new server: {cold:.1f} s; server CPU {sum(cpu[:2]):.1f} s")
            choose(page, "Order", "Largest first")  # So that what is opened can be split.
            watch = Stopwatch(page, server)
            for entity_id in largest:
                curate(watch, project.entity(entity_id).label.split(",")[0])
            watch.report()


if __name__ == "__main__":
    main()
