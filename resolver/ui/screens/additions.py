"""Further tables for a resolved project: more records, its next edition, or rows to look up."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import pandas as pd
import streamlit as st
from rapidfuzz.distance import Prefix

from resolver.core.headers import match_column
from resolver.core.wording import counted, listed
from resolver.errors import ResolverError
from resolver.project import About, IdsTaken, Project
from resolver.tables.reading import source_labels
from resolver.tables.records import BadIds
from resolver.tables.table import Table
from resolver.tables.writing.files import table_bytes
from resolver.ui.screens import documents
from resolver.ui.screens.goals import lining_up
from resolver.ui.widgets import changes, common, databases, files, jobs, notices
from resolver.ui.widgets.markup import plain
from resolver.ui.widgets.view import View

_ADD, _REFRESH, _LOOK_UP = "More records", "The next edition", "Rows to look up"
_PURPOSES = {
    _ADD: "They join entities or found new ones.",
    _REFRESH: "Add, update and remove records to match it.",
    _LOOK_UP: "Find each row's entity, and change nothing.",
}
_TITLES = {"add": "The last addition", "refresh": "The last refresh", "remove": "The last removal"}
_WHOLE = "The whole table"
_SHOWN_ROWS = 200
_RECORDS = About(topic="records")

T = TypeVar("T")
Batch = list[Table | tuple[str, Table]]


def report(view: View) -> None:
    """What the latest change of the records did, until a run follows it."""
    latest = view.ask(Project.changes)
    if latest is None or latest.action not in _TITLES:
        return
    with st.container(border=True):
        st.subheader(_TITLES[latest.action], anchor=False)
        if latest.action != "add":
            st.text(latest.records_sentence)
        if waiting := view.ask(Project.to_review):
            label = f"Review {common.entities(len(waiting))} that you had decided on"
            view.link("entity", label, entity=waiting[0])
        changes.report(view, latest)
        if latest.questions:
            view.link("review", "Some records fit another entity too. Review them")


def more_tables(view: View) -> None:
    if _from_remembered(view):
        return
    purpose = st.radio(
        "What is in the file?",
        list(_PURPOSES),
        captions=list(_PURPOSES.values()),
        horizontal=True,
        key=view.lasting_key("purpose"),
    )
    key = view.lasting_key("add", st.session_state.get("uploads taken", 0))
    tables = files.tables(key)
    if not tables:
        return
    with notices.shown():
        batch = _with_sources(view, tables, purpose)
        {_ADD: _add, _REFRESH: _refresh, _LOOK_UP: _look_up}[purpose](view, tables, batch)


def _from_remembered(view: View) -> bool:
    """Refresh with one click from the project's databases. True while that waits for a decision."""
    origins, tables = view.ask(Project.origins), list[Table]()
    if not origins:
        return False
    key = view.lasting_key("origins")
    with st.container(border=True), notices.shown():
        for origin in origins:
            st.text(f"The records come from {origin.database}")
            if origin.database.query:
                st.code(origin.database.query, "sql")
        places = {it.database.url: it.database for it in origins}
        urls = {url: databases.reachable(it, f"{key}-{url}") for url, it in places.items()}
        sources = [replace(it.database, url=urls[it.database.url]) for it in origins]
        asked = st.button("Refresh from the database", icon=":material/sync:", type="primary")
        tables = databases.read(key, sources, asked)
        if tables:
            st.button("Cancel", on_click=common.forget)
            named = zip(origins, tables, strict=True)
            batch: Batch = [(it.source, own) if it.source else own for it, own in named]
            _refresh(view, tables, batch, at_once=asked)
    return bool(tables)


def _with_sources(view: View, tables: list[Table], purpose: str) -> Batch:
    """Ask for each file's source, where the project has sources and the file does not say."""
    stems, column = view.ask(Project.file_sources), view.summary.source_column
    known, batch = stems or view.ask(Project.source_names), Batch()
    for table, label in zip(tables, source_labels(tables), strict=True):
        says = not stems and column is not None and match_column(table.frame.columns, column)
        key, chosen = view.lasting_key("source", purpose, label), None
        if known and purpose == _REFRESH:
            options = known if stems else [_WHOLE, *known]
            guess = None if says else _likeliest(label, known)
            chosen = st.selectbox(
                plain(f"{table.name} is the next edition of"),
                options,
                options.index(guess) if guess else None if stems else 0,
                key=key,
                width=420,
            )
            if chosen is None:
                st.stop()
        elif known and not says:
            chosen = st.selectbox(
                plain(f"The source of {table.name}"),
                list(dict.fromkeys([label, *known])),
                accept_new_options=True,
                key=key,
                width=420,
            )
        batch.append(table if chosen in (None, _WHOLE) else (str(chosen), table))
    return batch


def _likeliest(label: str, sources: list[str]) -> str | None:
    """The one source whose name starts most like a file's.

    >>> [_likeliest(it, ["crm-04", "shop"]) for it in ("CRM-05", "fair")]
    ['crm-04', None]
    """
    shared = [Prefix.similarity(label.casefold(), it.casefold()) for it in sources]
    most = max(shared)
    return sources[shared.index(most)] if most >= 3 and shared.count(most) == 1 else None


def _options(view: View, tables: list[Table]) -> dict[str, Any]:
    """What to do with columns that the project lacks, if there are any."""
    pairs = lining_up.with_project(view, tables)
    headers = dict.fromkeys(name for table in tables for name in table.frame.columns)
    unknown = [it for it in headers if match_column([*view.summary.columns, *pairs], it) is None]
    label = f"Leave out columns that the project does not have: {listed(unknown)}"
    return {"map": pairs, "drop_unknown": bool(unknown) and st.checkbox(plain(label))}


def _asked(view: View, query: Callable[..., T], batch: Batch, **options: Any) -> T | ResolverError:
    """A query about the uploads, kept until they, the options or the project change."""

    def answer() -> T | ResolverError:
        try:
            with st.spinner("Comparing with the project"):
                return query(view.project, batch, **options)
        except ResolverError as error:
            return error

    # A table equals only itself, and is read again only when its file or options change.
    found: T | ResolverError = common.remembered(
        "asked", (view.key(), query, batch, options), answer
    )
    return found


def _add(view: View, tables: list[Table], batch: Batch) -> None:
    options = _options(view, tables)
    preview = _asked(view, Project.preview_add, batch, **options)
    if isinstance(preview, IdsTaken | BadIds):
        st.warning(plain(preview))
        label = "Give these records new ids"
        if isinstance(preview, IdsTaken):
            _offer_refresh(view)
            label = "These are other records: give them new ids"
        if not st.checkbox(label):
            return
        options["renumber"] = True
        preview = view.project.preview_add(batch, **options)
    if isinstance(preview, ResolverError):
        raise preview
    _say(preview.notes, preview.warnings)
    if preview.warnings:
        _offer_refresh(view)
    add = partial(view.project.add, batch, warn=lambda _: None, **options)
    _apply(view, "Add these records", "playlist_add", add, primary=not preview.warnings)


def _offer_refresh(view: View) -> None:
    def switch() -> None:
        st.session_state[view.lasting_key("purpose")] = _REFRESH

    st.button("Take it as the next edition", type="primary", on_click=switch)


def _refresh(view: View, tables: list[Table], batch: Batch, at_once: bool = False) -> None:
    """With `at_once`, a refresh that has no warning does not wait for the button."""
    options = _options(view, tables)
    options["keep_missing"] = st.checkbox("Keep the records that the file lacks")
    options["id"] = _own_ids(view, tables)
    preview = _asked(view, Project.preview_refresh, batch, **options)
    if isinstance(preview, ResolverError):
        raise preview
    missing = "Missing but kept" if options["keep_missing"] else "To remove"
    common.figures(
        {
            "To add": preview.added,
            "To change": preview.changed,
            missing: preview.missing,
            "Unchanged": preview.unchanged,
        }
    )
    _say(preview.notes, preview.warnings)
    if preview.decided:
        which = " on the records that stay" * bool(preview.removed)
        st.info(
            f"This touches what you decided in {listed(preview.decided)}. Your decisions{which} "
            "will hold, and you can review old and new side by side."
        )
    if preview.examples.empty:
        st.success("There is nothing to change.")
        return
    titles = ["Change", "Record", "Column", "Before", "After"]
    common.table(preview.examples.set_axis(titles, axis=1), 7)
    if preview.refused:
        label = f"The file is complete: remove the {counted(preview.removed, 'record')} it lacks"
        # The key is that of this preview, so that a tick does not pass to another file.
        if not st.checkbox(label, key=view.key_of(_RECORDS, label, *map(hash, tables))):
            return
        options["max_removed"] = preview.removed_share
    refresh = partial(view.project.refresh, batch, announce=lambda _: None, **options)
    if at_once and not preview.warnings:
        _change(view, "Refresh the project", refresh)
    _apply(view, "Refresh the project", "sync", refresh, primary=not preview.warnings)


def _own_ids(view: View, tables: list[Table]) -> str | None:
    """Where the project has numbered its records, the column that the curator names as the id."""
    if view.summary.id_column is not None:
        return None
    shared = [
        name
        for name in view.summary.attributes
        if all(match_column(it.frame.columns, name) for it in tables)
    ]
    return st.selectbox(
        "The rows' own id",
        shared,
        None,
        placeholder="Find it for me",
        help="A row with a known id is that record, whatever else has changed in it. The project "
        "remembers your choice.",
        key=view.lasting_key("own id"),
        width=420,
    )


def _look_up(view: View, tables: list[Table], batch: Batch) -> None:
    pairs = lining_up.with_project(view, tables)
    limit = st.number_input("Entities for each row, at most", 1, 10, width=220)
    found = _asked(view, Project.match, batch, limit=limit, map=pairs)
    if isinstance(found, ResolverError):
        raise found
    rows = sum(len(table.frame) for table in tables)
    matched = rows - int((found["entity_id"] == "").sum())
    st.text(f"{counted(rows, 'row')}, {matched:,} with a match. The project is unchanged.")
    shown = found.head(_SHOWN_ROWS)
    shown = shown.assign(label=view.ask(Project.labels, tuple(shown["entity_id"])))
    chance = st.column_config.NumberColumn("Probability", format="percent")
    config = {"record_id": "Row", "entity_id": "Entity", "label": "", "probability": chance}
    common.table(pd.DataFrame(shown[list(config)]), column_config=config)
    st.download_button(
        "Download all the answers",
        partial(table_bytes, found, "csv", bom=True),
        "matches.csv",
        on_click="ignore",
        icon=":material/download:",
        type="primary",
    )


def _say(notes: tuple[str, ...], warnings: tuple[str, ...]) -> None:
    for warning in warnings:
        st.warning(plain(warning), icon=":material/warning:")
    for note in notes:
        common.muted(note)


def _apply(view: View, label: str, icon: str, change: Callable[..., object], primary: bool) -> None:
    """The button's key changes with the records, so it acts only on the preview that was shown."""
    key, kind = view.key_of(_RECORDS, label), "primary" if primary else "secondary"
    if st.button(label, type=kind, icon=f":material/{icon}:", key=key):  # type: ignore[arg-type]
        _change(view, label, change)


def _change(view: View, label: str, change: Callable[..., object]) -> None:
    with common.progress_bar("Starting") as progress:
        view.action(label, partial(change, progress=progress), _RECORDS)()
    if view.project.revision != view.summary.revision:
        st.session_state["uploads taken"] = st.session_state.get("uploads taken", 0) + 1
        common.forget()
    st.rerun()


def more_documents(view: View) -> None:
    if not documents.ready():
        return
    uploads = documents.uploader(view.lasting_key("add", view.summary.records))
    options = documents.options(view.project.path.parent, uploads, view.project)
    start = partial(view.project.start_reading, uploads, options)
    jobs.button(view, "Add these documents", start, type="primary", disabled=not uploads)


FORMS = {"tables": more_tables, "documents": more_documents}
