"""The pages and links to them. The address bar holds the project and the entity."""

from contextvars import ContextVar
from pathlib import Path
from typing import NoReturn

import streamlit as st
from streamlit import config

from resolver.errors import ResolverError
from resolver.resources import app_folder
from resolver.ui.server import warm_up
from resolver.ui.widgets import gate
from resolver.ui.widgets.markup import plain

# A page's name is its file in pages/ and its path in the address. The first is the home page.
PAGES = {
    "projects": ("Projects", "folder_open"),
    "upload": ("Upload a table", "upload_file"),
    "documents": ("Upload documents", "description"),
    "dictionary": ("Text dictionary", "dictionary"),
    "overview": ("Overview", "dashboard"),
    "matches": ("Matches", "link"),
    "totals": ("Totals", "functions"),
    "names": ("Names", "badge"),
    "entities": ("Entities", "view_list"),
    "entity": ("One entity", "frame_inspect"),
    "mentions": ("Mentions", "ink_highlighter"),
    "review": ("Review pairs", "compare_arrows"),
    "check": ("Check", "fact_check"),
    "compare": ("Compare with gold", "bar_chart"),
    "export": ("Export", "download"),
    "columns": ("Columns", "view_column"),
    "aliases": ("Aliases", "sync_alt"),
    "add": ("Add records", "playlist_add"),
    "curators": ("Curators", "group"),
    "history": ("History", "history"),
}
LOGO = Path(__file__).parents[1] / "logo.svg"

_visitor: ContextVar[str | None] = ContextVar("visitor")


def run() -> None:
    """Show the page that the address names, to a visitor who may see it."""
    st.set_page_config(page_icon=LOGO, layout="wide", initial_sidebar_state=232)
    page = st.navigation([_page(name) for name in PAGES], position="hidden")
    st.html(LOGO.with_name("style.css"))
    admitted = _visitor.set(gate.admit())
    warm_up.wait_for_imports()
    try:
        page.run()
    except ResolverError as error:
        st.error(plain(error))
    finally:
        _visitor.reset(admitted)
    if not config.get_option("global.appTest"):
        warm_up.start()


def visitor() -> str | None:
    """Who is signed in. Every page reaches this before it draws anything.

    Until `st.navigation` has run once, Streamlit answers a deep link by running the file in
    pages/ alone, without app.py and so without the gate. Such a page starts over through `run`.
    """
    try:
        return _visitor.get()
    except LookupError:
        pass
    run()
    st.stop()


def link(name: str, label: str | None = None, **place: str) -> None:
    """A link to a page; `place` goes into its address."""
    st.page_link(_page(name), label=label, query_params=place)


def go(name: str, **place: str) -> NoReturn:
    """Leave for another page."""
    st.switch_page(_page(name), query_params=place)


def _page(name: str) -> st.Page:
    title, icon = PAGES[name]
    return st.Page(
        app_folder() / "pages" / f"{name}.py",
        title=title,
        icon=f":material/{icon}:",
        default=name == next(iter(PAGES)),
    )
