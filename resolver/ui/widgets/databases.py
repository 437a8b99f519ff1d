"""Choosing a database. On a shared server, visitors reach only those that its owner has listed."""

from collections.abc import Mapping
from dataclasses import replace

import streamlit as st

from resolver.errors import InputError, ResolverError
from resolver.tables.databases.database import Database
from resolver.tables.reading import read_tables
from resolver.tables.table import Table
from resolver.ui.widgets import common, navigation, notices
from resolver.ui.widgets.markup import plain, tag

_OTHER = "Another database"
_KEPT = "kept.database"
_PREVIEW_ROWS = 50


def connection(key: str) -> str | None:
    """The URL of the database that the visitor chose, with its password."""
    listed, shared = _listed(), navigation.visitor() is not None
    if shared and not listed:
        st.info("This server lists no database. Its owner can list some in the secrets file.")
        return None
    if listed:
        options = [*listed, *[_OTHER] * (not shared)]
        name = st.selectbox("Database", options, None, key=f"{key}-listed", width=420)
        if name is None or name in listed:
            return name and listed[name]
    if shared:
        return None
    with st.container(horizontal=True):
        example = "postgresql://user@host/name or sqlite:///file.db"
        url = st.text_input("Database URL", key=f"{key}-url", placeholder=example)
        password = _password(key)
    return _with_password(url, password) if url.strip() else None


def tables(key: str) -> list[Table]:
    """The rows of the tables or of the query that the visitor chose; none until they are read."""
    with notices.shown():
        if url := connection(key):
            return _previewed(key, _sources(key, url))
    return []


def reachable(remembered: Database, key: str) -> str:
    """The URL and password of a database that a project remembers, if this visitor may reach it."""
    for url in _listed().values():
        if replace(remembered, url=url).without_password() == remembered:
            return url
    if navigation.visitor() is not None:
        raise InputError("This server does not list the database that the project remembers.")
    if remembered.file is not None:
        return remembered.url
    return _with_password(remembered.url, _password(key))


def read(key: str, sources: list[Database], now: bool) -> list[Table]:
    """The rows as they are `now`, or else as they were last read from these sources, if at all."""
    if now:
        st.session_state.pop(_KEPT, None)
        with st.spinner("Reading"):
            st.session_state[_KEPT] = (key, sources), read_tables(sources)
    asked, found = st.session_state.get(_KEPT, (None, []))
    return list(found) if asked == (key, sources) else []


def _previewed(key: str, sources: list[Database]) -> list[Table]:
    asked = st.button("Read the rows", icon=":material/database:", disabled=not sources)
    found = read(key, sources, asked)
    for table in found:
        with st.container(border=True):
            st.html(tag("div", table.summary(), kind="ec-name"))
            common.table(table.frame.head(_PREVIEW_ROWS), 5)
    return found


def _sources(key: str, url: str) -> list[Database]:
    from resolver.tables.database_rows import table_names

    def connect() -> list[str] | ResolverError:
        try:
            with st.spinner("Connecting"):
                return table_names(url)
        except ResolverError as error:
            return error

    names = common.remembered("database tables", (key, url), connect)
    if isinstance(names, ResolverError):
        st.error(plain(names))
        st.button(
            "Connect again", on_click=st.session_state.pop, args=("kept.database tables", None)
        )
        return []
    if st.toggle("Write a query instead of choosing tables", key=f"{key}-by-query"):
        query = st.text_area("Query", key=f"{key}-query", placeholder="SELECT ...")
        return [Database(url, query=query)] if query.strip() else []
    label = "One table or view, or one for each source"
    chosen = st.multiselect(label, names, key=f"{key}-tables", accept_new_options=True)
    return [Database(url, it) for it in chosen]


def _listed() -> dict[str, str]:
    """The names and URLs under `[databases]` in the secrets file."""
    listed = st.secrets.get("databases") if st.secrets.load_if_toml_exists() else None
    return {k: str(v) for k, v in listed.items()} if isinstance(listed, Mapping) else {}


def _password(key: str) -> str:
    return st.text_input(
        "Password",
        type="password",
        key=f"{key}-password",
        help="It is not stored. Leave it blank if ENTITY_CURATOR_DB_PASSWORD is set.",
        width=240,
    )


def _with_password(url: str, password: str) -> str:
    from resolver.tables.databases import urls

    if not password or urls.sqlite_file(parsed := urls.parse(url)):
        return url
    return parsed.set(password=password).render_as_string(hide_password=False)
