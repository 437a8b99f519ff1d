"""The list of entities: its filters, and its display as cards or as a table."""

from collections.abc import Mapping
from functools import partial
from typing import Any
from uuid import uuid4

import streamlit as st

from resolver.core.wording import counted
from resolver.project import About, Project
from resolver.ui.screens import edits, entity_table
from resolver.ui.screens.goals import spellings
from resolver.ui.widgets import common, records
from resolver.ui.widgets.markup import tag
from resolver.ui.widgets.view import View

CARDS, TABLE_ROWS = 6, 50
_RECORDS_ON_A_CARD = 5
_SORTS: dict[str, tuple[str, bool | None]] = {
    "Doubtful first": ("doubt", None),
    "Largest first": ("size", True),
    "Largest total first": ("total", True),
    "Smallest first": ("size", False),
    "Least sure first": ("confidence", False),
    "Surest first": ("confidence", True),
    "Most disagreement first": ("disagreement", True),
    "By status": ("status", None),
    "By id": ("id", None),
}
# Each filter's value when it is off, and its description when it is on.
_LIMITS: dict[str, tuple[int | None, str]] = {
    "fewest": (1, "Records: at least {:,}"),
    "most": (None, "Records: at most {:,}"),
    "sure": (100, "At most {}% sure"),
    "differing": (0, "At least {}% disagreement"),
}


def filters(view: View) -> dict[str, Any]:
    """The arguments of `Project.browse`. They stay while the curator looks at an entity."""

    def kept(name: str) -> dict[str, Any]:
        return {"key": view.lasting_key("browse", name), "persist_state": "session"}

    with st.container(horizontal=True, vertical_alignment="center"):
        search = st.text_input(
            "Search",
            type="search",
            placeholder="Search any value or id",
            label_visibility="collapsed",
            **kept("search"),
        )
        status = st.segmented_control(
            "Status",
            ["All", "New", "Confirmed", "Flagged"],
            default="All",
            required=True,
            label_visibility="collapsed",
            **kept("status"),
        )
        orders = [it for it, (sort, _) in _SORTS.items() if sort != "total" or view.summary.totals]
        order = st.selectbox(
            "Order", orders, label_visibility="collapsed", width=210, **kept("order")
        )
        limits = _limits(view)
    _active(view, limits)
    sort, descending = _SORTS[order]
    return {
        "search": search.strip(),
        "status": None if status == "All" else status.lower(),
        "min_size": limits["fewest"],
        "max_size": limits["most"],
        "max_confidence": limits["sure"] / 100 if limits["sure"] < 100 else None,
        "min_disagreement": limits["differing"] / 100 or None,
        "sort": sort,
        "descending": descending,
    }


def _limits(view: View) -> dict[str, Any]:
    """The values are kept apart from the widgets, which a closed popover shows at their default."""
    limits, edition = st.session_state.setdefault(view.lasting_key("limits"), _no_limits())

    def bound(name: str) -> dict[str, Any]:
        key = view.lasting_key("limit", name, edition)
        return {"key": key, "on_change": lambda: limits.update({name: st.session_state[key]})}

    with st.popover("Filters", icon=":material/filter_list:"):
        st.number_input("At least this many records", 1, None, limits["fewest"], **bound("fewest"))
        st.number_input("At most this many records", 1, None, limits["most"], **bound("most"))
        st.slider("At most this sure", 0, 100, limits["sure"], 5, "%d%%", **bound("sure"))
        st.slider(
            "At least this much disagreement",
            *(0, 100, limits["differing"], 5, "%d%%"),
            help="The share of an entity's cells that differ from its commonest value.",
            **bound("differing"),
        )
    return dict(limits)


def _no_limits() -> tuple[dict[str, Any], str]:
    """The filters turned off, and a new part for their widgets' keys."""
    return {name: off for name, (off, _) in _LIMITS.items()}, uuid4().hex


def _active(view: View, limits: Mapping[str, Any]) -> None:
    on = [text.format(limits[it]) for it, (off, text) in _LIMITS.items() if limits[it] != off]
    if on:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.html(tag("div", *(common.pill(it, "doubt") for it in on)), width="content")
            clear = partial(st.session_state.pop, view.lasting_key("limits"), None)
            st.button("Clear the filters", on_click=clear, type="tertiary", icon=":material/close:")


def results(view: View, query: Mapping[str, Any]) -> None:
    """One page of the entities that pass the filters."""
    with st.container(horizontal=True, vertical_alignment="center"):
        count, spelled = st.empty(), view.summary.spelled
        look = st.segmented_control(
            "Show",
            ["With their records", "As a table"],
            default="With their records",
            required=True,
            format_func=lambda it: it.replace("records", "spellings") if spelled else it,
            label_visibility="collapsed",
            key="browse-look",
            persist_state="session",
        )
    size = TABLE_ROWS if look == "As a table" else CARDS
    key = view.lasting_key("browse", look, *query.values())
    page = common.paged(partial(view.project.browse, **query), key, size)
    legend = "" if look == "As a table" else "Yellow marks what differs from the green row."
    count.html(tag("div", f"{common.entities(page.total)}. {legend}", kind="ec-muted"))
    if not page.total:
        st.info("No entity passes this search and these filters.")
    elif look == "As a table":
        entity_table.table(view, page, key)
    else:
        for entity_id in page.rows["entity_id"]:
            _card(view, entity_id)
        entity_table.confirm(
            view, page, list(page.rows["entity_id"]), "Confirm all on this page", key
        )
    common.pager(page.total, key, size)


def _card(view: View, entity_id: str) -> None:
    entity = view.ask(Project.entity, entity_id, limit=_RECORDS_ON_A_CARD)
    near = edits.likely_partner(view, entity)
    with st.container(border=True, gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.html(records.title(entity, "div", "ec-name"))
            view.link("entity", "Open", entity=entity.id)
            if near is not None:
                other = near.rows["entity_id"].iloc[0]
                merge = partial(edits.merge, view, [entity.id, other])
                view.dialog_button(
                    f"Merge with {other}",
                    merge,
                    About((entity.id, other)),
                    key=view.lasting_key(entity.id, "merge"),
                    icon=":material/merge:",
                )
            edits.status_buttons(view, entity)
        records.totals(entity, view.summary.totals)
        if view.summary.spelled:
            st.html(spellings.card(view, entity, near))
            return
        st.html(records.cluster(entity, near, view.summary.carried))
        if entity.size > _RECORDS_ON_A_CARD:
            common.muted(f"And {counted(entity.size - _RECORDS_ON_A_CARD, 'surer record')}.")
