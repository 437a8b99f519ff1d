"""The home page: saved projects, and the ways to start one."""

import re
from functools import partial

import streamlit as st

from resolver.core.wording import counted
from resolver.project import Home, Listing
from resolver.samples.bundled import INVOICES, PAYMENTS, SAMPLES, Bundled
from resolver.ui import shell
from resolver.ui.server import warm_up
from resolver.ui.widgets import common, navigation, notices
from resolver.ui.widgets.markup import plain, shorten, tag

_PROJECTS_A_PAGE = 6


def saved(home: Home) -> None:
    listings = home.list()
    if not listings:
        return
    st.subheader("Your projects", anchor=False)
    key = f"projects-{len(listings)}"
    start = common.offset(key, _PROJECTS_A_PAGE)
    for listing in listings[start : start + _PROJECTS_A_PAGE]:
        _row(home, listing)
    common.pager(len(listings), key, _PROJECTS_A_PAGE)


def starters(home: Home) -> None:
    st.subheader("Start with your own data", anchor=False)
    ways = (
        ("upload", "CSV, Excel, Parquet, JSON or references (RIS, BibTeX), or a database."),
        ("documents", "Find the people, organisations and things that your texts mention."),
    )
    for column, (page, purpose) in zip(st.columns(2, border=True), ways, strict=True):
        with column:
            title, icon = navigation.PAGES[page]
            kind = "primary" if page == "upload" else "secondary"
            if st.button(title, icon=f":material/{icon}:", type=kind):  # type: ignore[arg-type]
                navigation.go(page)
            common.muted(purpose)
    st.subheader("Or try a sample", anchor=False)
    for samples in (list(SAMPLES.values()), [PAYMENTS, INVOICES]):
        for column, sample in zip(st.columns(len(samples), border=True), samples, strict=True):
            with column:
                if st.button(f"Open {sample.title}", icon=":material/play_arrow:"):
                    _open_sample(home, sample)
                common.muted(sample.description)


def importer(home: Home) -> None:
    with st.expander("Import a project file"), notices.shown():
        file = st.file_uploader("A project downloaded from Entity Curator")
        if file is not None and st.button("Import", type="primary"):
            navigation.go("overview", project=home.import_file(file.getvalue()).key)


def file_stem(name: str) -> str:
    """A project's name as part of a file name, on any system.

    >>> file_stem("../Q3: suppliers"), file_stem("***")
    ('Q3-suppliers', 'project')
    """
    return "-".join(re.findall(r"\w+", name))[:60] or "project"


def _open_sample(home: Home, sample: Bundled) -> None:
    with st.spinner("Opening the sample"):
        from resolver.settings import Settings
        from resolver.tables.reading import read_records

        records = read_records(sample.paths, sample.id_columns or sample.id_column)
        settings = Settings(
            only=sample.only, total=sample.totals, reference=sample.reference, map=sample.map
        )
        project = home.create(f"{sample.title} (sample)", records, settings=settings)
        project.set_gold(sample.gold_path)
        # A worker would take longer to start than so small a table takes here.
        if warm_up.is_compiled():
            project.resolve()
            navigation.go("overview", project=project.key)
    shell.begin(project)


def _row(home: Home, listing: Listing) -> None:
    about = (
        listing.problem
        or f"{counted(listing.records, 'record')}, {common.entities(listing.entities)}"
    )
    if listing.changed is not None:
        about += f". Last changed on {listing.changed.astimezone():%d %B %Y at %H:%M}."
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        name = tag("div", shorten(listing.name), kind="ec-name")
        lines = [about] if navigation.visitor() else [about, str(listing.path)]
        st.html(tag("div", name, *(tag("div", it, kind="ec-muted") for it in lines)))
        if listing.problem is None:
            navigation.link("overview", "Open", project=listing.key)
            if st.button("Rename", key=f"rename-{listing.key}", type="tertiary"):
                _rename(home, listing)
            st.download_button(
                "Download",
                partial(home.download, listing.key),
                f"{file_stem(listing.name)}.curator",
                "application/vnd.sqlite3",
                key=f"download-{listing.key}",
                on_click="ignore",
                type="tertiary",
            )
        if st.button("Delete", key=f"delete-{listing.key}", type="tertiary"):
            _delete(home, listing)


@st.dialog("Rename the project")
def _rename(home: Home, listing: Listing) -> None:
    with st.form("rename", border=False), notices.shown():
        name = st.text_input("Name", listing.name, max_chars=200)
        if st.form_submit_button("Save", type="primary"):
            home.rename(listing.key, name)
            st.rerun()


@st.dialog("Delete this project?")
def _delete(home: Home, listing: Listing) -> None:
    st.write(
        f"“{plain(listing.name)}” would be gone for good, with its records, every decision and "
        "any exports in the projects folder. Download it first if you may want it back."
    )
    with st.container(horizontal=True):
        if st.button("Keep it"):
            st.rerun()
        if st.button("Delete for good", type="primary"):
            with notices.caught():
                home.delete(listing.key)
                notices.tell(f"Deleted {listing.name}.")
            st.rerun()
