"""Dialogs for splitting, moving, merging and flagging. Each shows its result before it acts."""

from collections.abc import Sequence
from functools import partial

import pandas as pd
import streamlit as st

from resolver.core.wording import counted, listed
from resolver.project import About, Entity, Page, Preview, Project
from resolver.ui.widgets import common, notices, records
from resolver.ui.widgets.markup import plain, shorten
from resolver.ui.widgets.view import Change, View

_RESULTS, _NEAREST = 6, 3
_SHOWN_BEFORE = 4
_WORTH_A_LOOK = 0.3


def likely_partner(view: View, entity: Entity) -> Page | None:
    """The entity that this one may belong with, if that is a reason to doubt it."""
    if entity.confirmed or entity.confidence >= common.SURE:
        return None
    near = view.ask(Project.nearest, entity.id, 1)
    least = 0 if entity.size == 1 else _WORTH_A_LOOK  # A lone record has no other reason.
    likely = (near.rows["probability"] >= least) & (near.rows["kept_apart"] == "")
    return near if likely.any() else None


def status_buttons(view: View, entity: Entity) -> None:
    """Confirm and flag, or take either back."""
    project, key, about = view.project, partial(view.lasting_key, entity.id), About((entity.id,))
    if entity.confirmed:
        view.button("Unconfirm", partial(project.unconfirm, entity.id), about, key=key("unconfirm"))
    else:
        view.button(
            "Confirm",
            partial(project.confirm, entity.id),
            about,
            key=key("confirm"),
            icon=":material/check:",
            help="It is right as it is. No run will change its records or its values.",
        )
    if entity.flagged:
        view.button("Unflag", partial(project.unflag, entity.id), about, key=key("unflag"))
    else:
        dialog = partial(_flag, view, entity.id)
        view.dialog_button("Flag", dialog, about, key=key("flag"), icon=":material/flag:")


def warn_of_unconfirming(preview: Preview, doing: str) -> None:
    if ids := preview.unconfirms:
        st.warning(
            f"{listed(ids)} {'is' if len(ids) == 1 else 'are'} confirmed. {doing} ends that "
            "confirmation: the values are chosen afresh, and it leaves the “Confirmed only” export."
        )


@st.dialog("Take records out", width="large")
def split(
    view: View, record_ids: Sequence[str], called: str = "", groups: Sequence[str] | None = None
) -> None:
    """The records are `called` this, or else by their ids. Each of `groups` becomes an entity."""
    view = view.refreshed()
    with notices.shown():
        offer_split(view, record_ids, called, groups)


@st.dialog("The likeliest split", width="large")
def suggested_split(view: View, entity_id: str) -> None:
    view = view.refreshed()
    with notices.shown():
        if odd := view.ask(Project.suggest_split, entity_id):
            offer_split(view, odd)
        else:
            st.info("No split suggests itself that your decisions allow. Tick records instead.")


@st.dialog("Move records to another entity", width="large")
def move(view: View, record_ids: Sequence[str], origin: str, called: str = "") -> None:
    view = view.refreshed()
    st.text(f"To be moved: {called or listed(record_ids)}.")
    with notices.shown():
        if target := _find(view, origin):
            preview = view.ask(Project.preview_move, tuple(record_ids), target)
            _offer(view, preview, "Move", partial(view.project.move, record_ids, target))


@st.dialog("Merge entities", width="large")
def merge(view: View, entity_ids: Sequence[str]) -> None:
    view = view.refreshed()
    with notices.shown():
        _offer_merge(view, entity_ids)


@st.dialog("Merge with another entity", width="large")
def merge_with(view: View, entity_id: str) -> None:
    view = view.refreshed()
    with notices.shown():
        if other := _find(view, entity_id):
            _offer_merge(view, [entity_id, other])


@st.dialog("Flag for later")
def _flag(view: View, entity_id: str) -> None:
    view = view.refreshed()

    def flag(expected: int) -> None:
        view.project.flag(entity_id, st.session_state["flag-note"], expected=expected)

    with st.form("flag", border=False):
        st.text_input("A note to yourself (optional)", max_chars=300, key="flag-note")
        save = view.action("flag", flag, About((entity_id,)))
        st.form_submit_button("Save the flag", type="primary", on_click=save)


def _find(view: View, origin: str) -> str | None:
    """Let the curator choose among the nearest entities, or among those that a search finds."""
    words = st.text_input("Search all entities", type="search", live=True, icon=":material/search:")
    project = view.project
    page = (
        project.browse(words, limit=_RESULTS + 1)
        if words
        else view.ask(Project.nearest, origin, _NEAREST)
    )
    labels: dict[str, str] = {
        row["entity_id"]: f"{shorten(row['label'])} ({counted(row['record_count'], 'record')})"
        for row in page.rows.to_dict("records")
        if row["entity_id"] != origin
    }
    if not labels:
        common.muted("Nothing found." if words else "No entity is near. Search for one.")
        return None
    title = "Found" if words else "The nearest entities"
    return st.radio(title, list(labels), format_func=lambda it: plain(f"{it} · {labels[it]}"))


def offer_split(
    view: View, record_ids: Sequence[str], called: str = "", groups: Sequence[str] | None = None
) -> None:
    # Records that are called by a spelling or a name are copies of one another.
    if groups is None and len(record_ids) > 1 and not called:
        unrelated = st.checkbox("They are unrelated: give each an entity of its own")
        groups = record_ids if unrelated else None
    labels = tuple(groups) if groups else None
    count = len(set(labels or [""]))
    what = f"{count:,} separate entities" if count > 1 else "an entity of their own"
    st.text(f"To become {what}: {called or listed(record_ids)}.")
    preview = view.ask(Project.preview_split, tuple(record_ids), groups=labels)
    _offer(view, preview, "Split", partial(view.project.split, record_ids, groups=labels))


def _offer_merge(view: View, entity_ids: Sequence[str]) -> None:
    st.text(f"These become one entity: {listed(entity_ids)}.")
    preview = view.ask(Project.preview_merge, tuple(entity_ids))
    before = [view.ask(Project.entity, it, limit=1) for it in entity_ids[:_SHOWN_BEFORE]]
    _offer(view, preview, "Merge", partial(view.project.merge, entity_ids), before)


def _offer(
    view: View, preview: Preview, verb: str, change: Change, before: Sequence[Entity] = ()
) -> None:
    """The canonical records that a change would leave, and the button that makes it."""
    titles = [f"Now: {it.id} · {counted(it.size, 'record')}" for it in before] + [
        f"Afterwards: {row['entity_id'] or 'a new entity'} · "
        f"{counted(row['record_count'], 'record')}"
        for row in preview.entities.rows.to_dict("records")
    ]
    values = [it.canonical for it in before] + preview.entities.values.to_dict("records")
    st.html(records.side_by_side(titles, pd.DataFrame(values), True, view.summary.carried))
    if preview.conflicts:
        earlier = "\n".join(f"- Step {n}: {plain(it)}" for n, it in preview.conflicts.items())
        st.warning(f"This contradicts what was decided earlier, and would replace it:\n\n{earlier}")
        verb, change = f"{verb} and replace", partial(change, replace=True)
    if preview.listed:
        st.warning(
            plain(
                f"{listed(preview.listed)} are separate rows of the list, which should have each "
                "thing once. Afterwards, all their matches get the id of only one of them."
            )
        )
        verb = f"{verb} anyway"
    warn_of_unconfirming(preview, "This")
    with st.container(horizontal=True):
        view.button(verb, change, About(preview.involved), type="primary")
        if st.button("Cancel"):
            st.rerun()
