"""An entity as its spellings with their counts, where one column is cleaned."""

from functools import partial

import pandas as pd
import streamlit as st

from resolver.core.wording import counted, listed, quoted
from resolver.project import About, Entity, Page, Project
from resolver.ui.screens import edits
from resolver.ui.widgets import common, notices, records
from resolver.ui.widgets.common import percent
from resolver.ui.widgets.markup import Html, difference, shorten, tag
from resolver.ui.widgets.view import View

_ON_A_CARD = 8
_WIDTHS = {"Spelling": st.column_config.Column(width="large")}


def totals(view: View) -> str:
    """How far the column has been cleaned, in words."""
    found = view.ask(Project.spelling_totals)
    blank = view.summary.records - found.records
    return (
        f"Column {quoted(found.column)} has {counted(found.spellings, 'spelling')} of "
        f"{counted(found.entities, 'clean value')} in {counted(found.records, 'row')}."
    ) + f" It is blank or a placeholder in {counted(blank, 'more row')}." * bool(blank)


def card(view: View, entity: Entity, near: Page | None) -> Html:
    """The commonest spellings, and below them any entity that this one may belong with."""
    name, found = view.summary.spelled or "", view.ask(Project.spellings, entity.id)
    clean = entity.canonical[name]

    def row(value: str, count: int, remark: str = "", kind: str = "") -> Html:
        shown = difference(value, clean) if value.strip() else "(blank)"
        cells = (
            tag("td", f"{count:,}", kind="count"),
            tag("td", shown),
            tag("td", remark, kind="blank"),
        )
        return tag("tr", *cells, kind=kind)

    rows = [
        row(value, count, kind="canonical" * (value == clean))
        for value, count in found[["value", "count"]].to_numpy()[:_ON_A_CARD]
    ]
    if len(found) > _ON_A_CARD:
        rest = found["count"][_ON_A_CARD:]
        more = tag("td", f"in {counted(len(rest), 'rarer spelling')}", kind="blank")
        rows.append(tag("tr", tag("td", f"{rest.sum():,}", kind="count"), more, tag("td")))
    if near is not None:
        other = near.rows.iloc[0]
        remark = f"Not merged: {other['entity_id']}"
        rows.append(row(near.values[name].iloc[0], other["record_count"], remark, "near"))
    return tag("table", *rows, kind="ec-table")


def members(view: View, entity: Entity) -> None:
    """The spellings with tick boxes, and the ways to regroup them."""
    found, about = view.ask(Project.spellings, entity.id), About((entity.id,))
    shown = pd.DataFrame(
        {
            "Spelling": found["value"],
            "Rows": found["count"],
            "Sure": found["confidence"].map(percent),
        }
    )
    key = view.key_of(about, "spellings", common.rows_key(found["value"]))
    ticked = found["value"].iloc[common.selected(shown, key, 13, column_config=_WIDTHS)].tolist()
    ids = view.ask(Project.records_spelled, entity.id, tuple(ticked))
    what = f"{listed([quoted(it) for it in ticked])} ({counted(len(ids), 'row')})"
    with st.container(horizontal=True, vertical_alignment="center"):
        view.dialog_button(
            f"Take out {counted(len(ticked), 'spelling')}" if ticked else "Take out",
            partial(edits.split, view, ids, what),
            about,
            icon=":material/call_split:",
            disabled=not 0 < len(ticked) < len(found),
        )
        move = partial(edits.move, view, ids, entity.id, what)
        view.dialog_button(
            "Move to…", move, about, icon=":material/move_down:", disabled=not ticked
        )
        merge = partial(edits.merge_with, view, entity.id)
        view.dialog_button("Merge with…", merge, about, icon=":material/merge:")
        common.muted("Tick the spellings that do not belong. All their rows go with them.")


def reasons(view: View, entity: Entity) -> None:
    """Why a spelling is with the entity's commonest one."""
    found = view.ask(Project.spellings, entity.id)
    if len(found) < 2:
        st.info("This entity has one spelling, so there is nothing to compare.")
        return
    first, others = found.iloc[0], found[1:].sort_values("confidence", kind="stable")
    labels = common.distinct(
        dict(zip(others["record_id"], others["value"].map(shorten), strict=True))
    )
    left, right = st.columns(2, gap="large")
    key = view.lasting_key(entity.id, "why", common.rows_key(labels))
    record = left.selectbox("Spelling", list(labels), format_func=labels.__getitem__, key=key)
    with notices.shown():
        values = view.project.records([record, first["record_id"]]).values[[view.summary.spelled]]
        left.html(records.side_by_side(["This spelling", "The commonest"], values))
        with right:
            records.explanation(view.project.explain(record, first["record_id"]))
