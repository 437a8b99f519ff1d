"""Who and what the documents name: the table, splitting by name, and links to the user's list."""

from functools import partial
from typing import TYPE_CHECKING, Any

import pandas as pd
import streamlit as st

from resolver.core.wording import counted, listed, quoted
from resolver.project import About, Entity, Project
from resolver.tables.reading import SUFFIXES
from resolver.text.names import TITLES
from resolver.ui.screens import edits
from resolver.ui.widgets import common, notices
from resolver.ui.widgets.markup import plain, shorten, tag
from resolver.ui.widgets.view import View

if TYPE_CHECKING:
    from resolver.text.reference import NameList

_ROWS, _LEADING, _OFFERED = 50, 5, 200
_ALL, _OTHERS, _UNNAMED = "All", "Other types", "Without a name"
_HEADINGS = {
    "name": "Name",
    "type": "Type",
    "mention_count": "Mentions",
    "document_count": "Documents",
    "reference_id": "Id in your list",
    "reference_name": "Name in your list",
    "other_names": "Other names",
    "documents": "Found in",
}
_WIDTHS = {"name": 200, "reference_name": 180, "other_names": 240, "documents": 240}


def leading(view: View) -> None:
    """The most mentioned people, organisations and places."""
    found = view.ask(Project.names, linked=False)
    for column, (kind, title) in zip(st.columns(3, border=True), TITLES.items(), strict=True):
        own = found[found["type"] == kind]
        with column, st.container(gap="xxsmall"):
            view.link("names", f"**{title}** ({len(own):,})", type=kind)
            for row in own.head(_LEADING).to_dict("records"):
                count = tag(
                    "span", f" · {counted(row['mention_count'], 'mention')}", kind="ec-muted"
                )
                st.html(tag("div", shorten(row["name"], 40), count))


def page(view: View) -> None:
    if not view.summary.is_text:
        st.info("This project holds a table, not documents.")
        view.link("documents")
        return
    key = view.lasting_key("names")
    if (asked := st.query_params.pop("type", None)) in TITLES:
        st.session_state[f"{key}-type"] = TITLES[asked]
    st.session_state.setdefault(f"{key}-type", _ALL)
    with st.container(horizontal=True, vertical_alignment="center"):
        kind = st.segmented_control(
            "Type",
            [_ALL, *TITLES.values(), _OTHERS, _UNNAMED],
            required=True,
            label_visibility="collapsed",
            key=f"{key}-type",
            persist_state="session",
        )
        search = st.text_input(
            "Search",
            type="search",
            placeholder="Search names and documents",
            label_visibility="collapsed",
            key=f"{key}-search",
            persist_state="session",
        )
    with st.spinner("Listing the names"):
        found = _filtered(
            view.ask(Project.names, unnamed=kind == _UNNAMED), kind or _ALL, search.strip()
        )
    if found.empty:
        st.info("No entity is of this type and passes this search.")
    else:
        _table(view, found, f"{key}-{kind}-{search}")
    _the_list(view)


def split_button(view: View, entity: Entity) -> None:
    view.dialog_button(
        "Split by name…",
        partial(_split, view, entity.id),
        About((entity.id,)),
        icon=":material/badge:",
        disabled=len(view.ask(Project.names_of, entity.id)) < 2,
    )


def _filtered(found: pd.DataFrame, kind: str, search: str) -> pd.DataFrame:
    titles = found["type"].map(TITLES).fillna(_OTHERS)
    if kind == _UNNAMED:
        found = found.assign(name=found["description"]).drop(columns="other_names")
        found = found.sort_values("mention_count", ascending=False, kind="stable")
    elif kind != _ALL:
        found = found[titles == kind]
    texts = found.filter(["name", "other_names", "documents", "reference_id", "reference_name"])
    holds = [it.str.contains(search, case=False, regex=False) for _, it in texts.items()]
    return found[pd.concat(holds, axis=1).any(axis=1)]


def _table(view: View, found: pd.DataFrame, key: str) -> None:
    if common.offset(key, _ROWS) >= len(found):
        st.session_state[key] = 1
    shown = found.iloc[common.offset(key, _ROWS) :].head(_ROWS)
    ids = shown["entity_id"].tolist()
    table = f"{key}-{common.rows_key(ids)}"

    def open_entity() -> None:
        st.session_state["opened"] = ids[st.session_state[f"{table}-open"].row]

    config: dict[str, Any] = {
        it: st.column_config.Column(_HEADINGS[it], width=_WIDTHS.get(it)) for it in _HEADINGS
    }
    config["open"] = st.column_config.ButtonColumn(
        "", key=f"{table}-open", on_click=open_entity, pinned=True, width=70
    )
    frame = shown.assign(open="Open").filter(["open", *_HEADINGS])
    ticked = [ids[it] for it in common.selected(frame, table, 14, column_config=config)]
    if opened := st.session_state.pop("opened", None):
        view.go("entity", entity=opened)
    about, one = About(tuple(ticked)), ticked[0] if len(ticked) == 1 else ""
    with st.container(horizontal=True, vertical_alignment="center"):
        view.dialog_button(
            "Split by name…",
            partial(_split, view, one),
            about,
            icon=":material/badge:",
            disabled=not one or len(view.ask(Project.names_of, one)) < 2,
        )
        merge = partial(edits.merge, view, ticked)
        view.dialog_button("Merge", merge, about, icon=":material/merge:", disabled=len(ticked) < 2)
        if "reference_id" in found:
            link = partial(_link, view, one)
            view.dialog_button(
                "Change the link…", link, about, icon=":material/link:", disabled=not one
            )
        common.muted(
            f"{common.entities(len(found))}. Tick one to split it, or several to merge them."
        )
    common.pager(len(found), key, _ROWS)


@st.dialog("Split by name", width="large")
def _split(view: View, entity_id: str) -> None:
    view = view.refreshed()
    with notices.shown():
        counts = view.ask(Project.names_of, entity_id)
        common.muted("Tick the names of something else. Their pronouns and descriptions go along.")
        with st.container(height=260 if len(counts) > 6 else "content", border=False):
            chosen = tuple(
                name
                for name, count in counts.items()
                if st.checkbox(plain(f"{name} ({count:,})"), key=view.key(entity_id, "name", name))
            )
        if len(chosen) == len(counts):
            st.info("Leave at least one name with this entity.")
        elif chosen:
            moving = view.ask(Project.mentions_named, entity_id, chosen)
            called = f"{listed([quoted(it) for it in chosen])}, {counted(len(moving), 'mention')}"
            edits.offer_split(view, moving, called)


@st.dialog("Link to your list")
def _link(view: View, entity_id: str) -> None:
    view = view.refreshed()
    given, words = view.ask(Project.name_list), st.text_input("Search the list").strip().casefold()
    rows = [it for it in (given.rows if given else ()) if words in " ".join(it).casefold()]
    labels = {it.id: f"{it.name} ({it.id})" for it in rows[:_OFFERED]}
    row = st.selectbox("Row", list(labels), format_func=labels.__getitem__)
    link, about = partial(view.project.link_name, entity_id), About((entity_id,))
    with st.container(horizontal=True):
        view.button("Link to this row", partial(link, row), about, type="primary", disabled=not row)
        view.button("It is not in the list", partial(link, None), about)


def _the_list(view: View) -> None:
    given = view.ask(Project.name_list)
    st.subheader("Link to your own list", anchor=False)
    if given is not None:
        linked = int((view.ask(Project.names, unnamed=False)["reference_id"] != "").sum())
        with st.container(horizontal=True, vertical_alignment="center"):
            rows = counted(len(given.rows), "row")
            st.text(f"{given.file} has {rows}. Linked to one of them: {common.entities(linked)}.")
            view.link("export", "Export the names")
            view.button("Remove the list", partial(view.project.use_name_list, None))
    file = st.file_uploader(
        "A table of people or organisations, with an id in its first column",
        common.suffixes(SUFFIXES),
        key=view.lasting_key("name list", hash(given)),
    )
    if file is not None:
        with notices.shown():
            read, notes = common.remembered(
                "name list", file.file_id, partial(_read, file.name, file.getvalue())
            )
            for note in notes:
                common.muted(note)
            use = partial(view.project.use_name_list, read)
            view.button("Link the names", use, type="primary", icon=":material/link:")


def _read(name: str, content: bytes) -> "tuple[NameList, list[str]]":
    from resolver.text.reference import NameList

    notes: list[str] = []
    return NameList.read((name, content), notes.append), notes
