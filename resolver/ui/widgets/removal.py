"""Remove records, review what a change of them touched, and forget for good."""

from collections.abc import Sequence
from functools import partial

import pandas as pd
import streamlit as st

from resolver.core.wording import counted, listed, quoted
from resolver.project import About, Entity, Project
from resolver.project.views.reviews import RecordChange
from resolver.ui.widgets import common, notices, records
from resolver.ui.widgets.markup import plain, tag
from resolver.ui.widgets.view import Change, View

_SHOWN_CHANGES = 6


def remove_button(view: View, entity: Entity, ticked: Sequence[str]) -> None:
    dialog, icon = partial(_remove, view, entity, ticked), ":material/delete:"
    view.dialog_button("Remove…", dialog, About((entity.id,)), icon=icon, disabled=not ticked)


@st.dialog("Remove records from the project", width="medium")
def _remove(view: View, entity: Entity, record_ids: Sequence[str]) -> None:
    view = view.refreshed()
    st.text(f"To be removed: {listed(record_ids)}.")
    if len(record_ids) == entity.size:
        work = entity.confirmed or entity.pins or entity.flagged
        st.warning(f"{entity.id} goes with them{', and so do your marks on it' if work else ''}.")
    if kept := view.ask(Project.kept_values, tuple(record_ids)):
        cells = listed([f"{name} {quoted(value)}" for _, name, value in kept], 20)
        st.warning(
            plain(
                f"{entity.id} keeps these values of theirs, also in exports, because you pinned or "
                f"confirmed them: {cells}. To drop them, press “Take the new values” afterwards."
            )
        )
    common.muted(
        "The records leave the entities and the result tables. Undo brings them back, so the "
        "project's file and its log keep them until you choose “Forget for good” under History."
    )

    def change(expected: int) -> None:
        view.project.remove(record_ids, expected=expected)
        notices.tell(f"Removed {counted(len(record_ids), 'record')}.")
        if len(record_ids) == entity.size:
            st.query_params.pop("entity", None)

    _choice(view, "Remove", change, About((entity.id,)))


def review(view: View, entity: Entity) -> None:
    """Old and new side by side, if a refresh or a removal has put the entity up for review."""
    found = view.ask(Project.review, entity.id) if entity.flagged else None
    waiting = view.ask(Project.to_review)
    at = waiting.index(entity.id) if entity.id in waiting else -1
    others = waiting[at + 1 :] + waiting[: max(at, 0)]
    if found is None:
        if others:
            view.link("entity", f"{len(others):,} more to review after a change", entity=others[0])
        return
    with st.container(border=True):
        st.subheader("Changed since you decided", anchor=False)
        common.muted("Your decision still holds. Check that it is still right.")
        for start in range(0, min(len(found.records), _SHOWN_CHANGES), 2):
            for column, change in zip(
                st.columns(2), found.records[start : start + 2], strict=False
            ):
                with column:
                    _record(view, entity, change)
        if more := [it.record_id for it in found.records[_SHOWN_CHANGES:]]:
            common.muted(f"Also changed: {listed(more, 20)}.")
        if len(found.values):
            values = found.values.set_index("attribute").T
            st.html(
                records.side_by_side(["The value you kept", "What the records say now"], values)
            )
        end, about = partial(view.project.end_review, entity.id), About((entity.id,))
        with st.container(horizontal=True, vertical_alignment="center"):
            view.button("Keep it as it is", end, about, icon=":material/check:")
            if len(found.values):
                view.button("Take the new values", partial(end, take_new_values=True), about)
            if others:
                view.link("entity", f"Next of {len(others):,} more", entity=others[0])


def _record(view: View, entity: Entity, change: RecordChange) -> None:
    name = change.record_id
    if change.before and change.after and change.before != change.after:
        titles, cells = [f"{name} before", f"{name} now"], [change.before, change.after]
    elif change.after:
        titles, cells = ["This entity", f"{name}, new"], [entity.canonical, change.after]
        titles[1] = name if change.before else titles[1]
    else:
        titles, cells = [f"{name}, removed", "This entity"], [change.before, entity.canonical]
    st.html(records.side_by_side(titles, pd.DataFrame(cells).fillna("")))
    if change.entity_id not in ("", entity.id):
        view.link("entity", plain(f"{name} is in {change.entity_id}"), entity=change.entity_id)


def forget_button(view: View) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        dialog, icon = partial(_forget, view), ":material/delete_forever:"
        view.dialog_button("Forget for good…", dialog, About(), icon=icon)
        common.muted("Erase removed records and this history from the project's file.")


@st.dialog("Forget for good?", width="medium")
def _forget(view: View) -> None:
    view = view.refreshed()
    with st.spinner("Looking for what would be erased"):
        preview = view.ask(Project.preview_forget)
    lines = [
        f"{counted(preview.records, 'removed record')}, and the earlier values of changed ones.",
        f"{counted(preview.steps, 'step')} of history, and the log. None can be undone or redone.",
    ]
    if preview.values:
        cells = listed([f"{name} of {entity}" for entity, name in preview.values])
        lines.append(f"Pinned or confirmed values that no record has any more: {cells}.")
    if preview.exports:
        lines.append(f"{counted(preview.exports, 'export')} written to the projects folder.")
    st.write("This erases:")
    st.html(tag("ul", *(tag("li", it) for it in lines), kind="ec-list"))
    st.write("Your entities, their ids and your other decisions stay.")
    st.warning("This cannot be undone. Downloads and copies that you keep elsewhere stay.")

    def change(expected: int) -> None:
        notices.tell(f"Erased {view.project.forget(expected=expected).sentence}.")

    _choice(view, "Erase for good", change, About(topic="undo"))


def _choice(view: View, label: str, change: Change, about: About) -> None:
    with st.container(horizontal=True):
        view.button(label, change, about, type="primary")
        if st.button("Cancel"):
            st.rerun()
