"""A table of entities to open, merge or confirm, for every page that lists them."""

from collections.abc import Mapping, Sequence
from functools import partial

import streamlit as st

from resolver.project import About, Page
from resolver.ui.screens import edits
from resolver.ui.widgets import common, records
from resolver.ui.widgets.view import View


def table(
    view: View, page: Page, key: str, extra: Mapping[str, str] | None = None, **place: str
) -> None:
    """Entities that can be opened, with `place` in the address, or ticked and merged."""
    key = f"{key}-{common.rows_key(page.rows['entity_id'])}"
    ticked = records.entity_table(page, key, extra, view.summary.carried)
    if opened := st.session_state.pop("opened", None):
        view.go("entity", entity=opened, **place)
    ticked = list(dict.fromkeys(ticked))
    with st.container(horizontal=True):
        view.dialog_button(
            "Merge the ticked entities",
            partial(edits.merge, view, ticked),
            About(tuple(ticked)),
            icon=":material/merge:",
            disabled=len(ticked) < 2,
            key=f"{key}-merge",
        )
        confirm(view, page, ticked, "Confirm the ticked entities", key)


def confirm(view: View, page: Page, ids: Sequence[str], label: str, key: str) -> None:
    """One step that confirms those of these entities that are not confirmed yet."""
    done = set(page.rows["entity_id"][page.rows["confirmed"]])
    left = tuple(it for it in ids if it not in done)
    view.button(
        label,
        partial(view.project.confirm, left),
        About(left),
        icon=":material/done_all:",
        disabled=not left,
        key=f"{key}-confirm-{common.rows_key(left)}",
    )
