"""Make the manual's screenshots from the shipped samples: `python -m docs.screenshots`."""

import io
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from resolver.project import Home, Project
from resolver.samples.bundled import INVOICES, PAYMENTS, SAMPLES
from resolver.settings import Settings
from resolver.tables.reading import read_records
from resolver.text import corpus, samples
from resolver.text.columns import SETTINGS
from tests.browser.driving import Server, new_page, open_browser, visit

IMAGES = Path(__file__).parent / "images"
WIDTH = 1320


def sample_project(home: Home, name: str) -> Project:
    sample = SAMPLES[name]
    project = home.create(sample.title, read_records([sample.records_path], sample.id_column))
    project.set_gold(sample.gold_path)
    project.resolve()
    return project


def save(page: Page, url: str, name: str, height: int) -> None:
    page.set_viewport_size({"width": WIDTH, "height": height})
    visit(page, url)
    page.wait_for_timeout(3000)  # Tables and charts are painted after the page is complete.
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    picture.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(
        IMAGES / f"{name}.png", optimize=True
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        home = Home(folder)
        people, companies = sample_project(home, "people"), sample_project(home, "companies")
        texts = home.create("News", corpus.read_mentions(samples.documents()), settings=SETTINGS)
        texts.resolve()
        invoices = home.create(
            INVOICES.title,
            read_records(INVOICES.paths, INVOICES.id_columns),
            settings=Settings(reference=INVOICES.reference, map=INVOICES.map),
        )
        invoices.resolve()
        payments = home.create(
            PAYMENTS.title,
            read_records(PAYMENTS.paths, PAYMENTS.id_column),
            settings=Settings(only=PAYMENTS.only, total=PAYMENTS.totals),
        )
        payments.resolve()
        telling = companies.browse(min_size=5, max_size=5, sort="disagreement", limit=1)
        entity = telling.rows["entity_id"].iloc[0]
        with Server(home.folder) as server:
            page = new_page(open_browser(playwright))
            save(page, server.url("entities", project=people.key), "entities", 740)
            save(page, server.url("entity", project=companies.key, entity=entity), "entity", 1040)
            save(page, server.url("review", project=people.key), "review", 600)
            save(page, server.url("matches", project=invoices.key), "matches", 640)
            save(page, server.url("compare", project=people.key), "compare", 780)
            save(page, server.url("totals", project=payments.key), "totals", 700)
            save(page, server.url("names", project=texts.key), "names", 700)
            save(page, server.url("mentions", project=texts.key), "mentions", 620)


if __name__ == "__main__":
    main()
