"""The answer of a ledger: how much went to whom, and what the totals do not say."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from resolver.core.headers import unique_names
from resolver.core.wording import counted, listed, quoted
from resolver.project import About, Entity, Page, Project
from resolver.ui.screens import entity_table
from resolver.ui.screens.goals.party import breakdown_labels
from resolver.ui.widgets import charts, common
from resolver.ui.widgets.markup import shorten
from resolver.ui.widgets.view import View

_CHARTED, _ROWS, _CURRENCIES = 10, 50, 3


def answer(view: View) -> None:
    """The grand totals, a chart of the largest entities, and all of them by their total."""
    name = _column(view)
    grand = view.ask(Project.grand_totals, name)
    common.figures(
        {f"Total {it.currency}".strip(): f"{it.total:,f}" for it in grand[:_CURRENCIES]}
        | {"Rows": view.summary.records}
        | {"Amounts not read": view.ask(Project.unread_records, name, limit=_ROWS).total}
    )
    _unread(view, name)
    _repeats(view)
    if not grand:
        return
    currency = grand[0].currency
    if len(grand) > 1:
        currency = st.selectbox(
            "Currency",
            [it.currency for it in grand],
            format_func=lambda it: it or "None given",
            key=view.lasting_key("totals", name, "currency"),
            width=250,
        )
    top = view.ask(Project.largest, name, currency, limit=_CHARTED)
    st.subheader("The largest", anchor=False)
    labels = common.distinct(dict(enumerate(shorten(it, 45) for it in top.rows["label"])))
    _chart(list(labels.values()), top.rows["total"], "The entities with the largest totals")
    ids = list(top.rows["entity_id"])
    entity_table.confirm(view, top, ids, f"Confirm these {len(ids)}", view.lasting_key("largest"))
    st.subheader("All entities, the largest first", anchor=False)
    search = st.text_input(
        "Search", type="search", placeholder="Search any value or id", label_visibility="collapsed"
    )
    key = view.lasting_key("totals", name, currency, search)
    page = common.paged(partial(view.project.largest, name, currency, search), key, _ROWS)
    rows = page.rows.assign(total=_aligned(page.rows["total"]))
    extra = {"label": "Name", "total": f"Total {currency}".strip()}
    if rows["unread_count"].any():
        extra["unread_count"] = "Not read"
    entity_table.table(view, Page(rows, page.values.iloc[:, :0], page.total), key, extra)
    common.pager(page.total, key, _ROWS)


def of_entity(view: View, entity: Entity) -> None:
    """One entity's total, broken down by year or by a column."""
    labels = breakdown_labels(view.project.profiles, view.summary.totals)
    with st.container(horizontal=True):
        name, usual = _column(view), view.project.settings.by
        by = st.selectbox(
            "Break down by",
            list(labels),
            list(labels).index(usual) if usual in labels else 0,
            labels.__getitem__,
            key=view.lasting_key("totals", "by"),
            width=320,
        )
    found = view.ask(Project.breakdown, entity.id, name, by)
    parts = found["by"].replace("", "(blank)").map(shorten)
    left, right = st.columns(2, gap="large")
    with left:
        shown = {"Value": parts, "Currency": found["currency"], "Rows": found["record_count"]}
        shown |= {"Total": _aligned(found["total"]), "Not read": found["unread_count"]}
        common.table(pd.DataFrame({k: it for k, it in shown.items() if it.astype(bool).any()}))
    with right:
        for currency, own in list(found.groupby("currency"))[:_CURRENCIES]:
            top = own["total"].map(abs).sort_values(ascending=False).index[:_CHARTED].sort_values()
            names = list(common.distinct(parts[top].to_dict()).values())
            _chart(names, own["total"][top], "The largest parts of the total", str(currency))


def _column(view: View) -> str:
    names = view.summary.totals
    if len(names) == 1:
        return names[0]
    return st.selectbox("Total of", names, key=view.lasting_key("totals", "of"), width=320)


def _aligned(totals: "pd.Series[Any]") -> "pd.Series[str]":
    """Decimals as text, all with as many places as the most exact has."""
    places = max((len(f"{it:f}".partition(".")[2]) for it in totals), default=0)
    return totals.map(lambda it: f"{it:,.{places}f}")


def _chart(names: list[str], totals: "pd.Series[Any]", alt: str, currency: str = "") -> None:
    frame = pd.DataFrame({"name": names, "amount": totals.astype(float).to_numpy()})
    common.chart(charts.bars(frame, f"Total {currency}".strip(), ",.2f"), alt)


def _unread(view: View, name: str) -> None:
    page = view.ask(Project.unread_records, name, limit=_ROWS)
    if page.total:
        examples = listed([quoted(it) for it in page.values[name].unique()[:3]])
        title = f"{counted(page.total, 'amount')} could not be read, and no total has them"
        with st.expander(title, icon=":material/warning:"):
            common.muted(f"For example {examples}. Correct them in your file, and refresh.")
            common.table(_with_ids(page, {"record_id": "Record"}), 8)


def _repeats(view: View) -> None:
    page = view.ask(Project.repeated_records, limit=0) if view.summary.grouped else None
    if not (page and page.total):
        return
    title = f"{counted(page.total, 'line repeats', 'lines repeat')} another line cell for cell"
    with st.expander(title, icon=":material/content_copy:"):
        common.muted("They are in the totals. Remove those that were imported twice.")
        key = view.lasting_key("repeats")
        page = common.paged(view.project.repeated_records, key, _ROWS)
        ids, about = page.rows["record_id"], About(topic="records")
        shown = _with_ids(page, {"record_id": "Record", "same_as": "Same as"})
        ticked = list(ids.iloc[common.selected(shown, view.key_of(about, common.rows_key(ids)), 8)])
        with st.container(horizontal=True):
            remove = partial(view.project.remove, ticked)
            view.button("Remove the ticked lines", remove, about, disabled=not ticked)
            remove_all = partial(_remove_repeats, view.project)
            view.button(f"Remove all {page.total:,}", remove_all, about)
        common.pager(page.total, key, _ROWS)


def _remove_repeats(project: Project, expected: int) -> None:
    project.remove(project.repeated_records(limit=None).rows["record_id"], expected=expected)


def _with_ids(page: Page, ours: dict[str, str]) -> pd.DataFrame:
    shown = pd.concat([page.rows[list(ours)], page.values], axis=1)
    return shown.set_axis(unique_names([*ours.values(), *page.values]), axis=1)
