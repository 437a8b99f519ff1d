"""Say what one entity is in a ledger, and what to add up for it."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from resolver.canonical.party_preview import preview_parties
from resolver.core.kinds import Kind
from resolver.core.wording import counted, listed
from resolver.settings import Settings
from resolver.tables.lining_up import lined_up
from resolver.tables.profile import ColumnProfile
from resolver.tables.profiling.goals import party_sentence
from resolver.tables.profiling.parties import Ledger, Party
from resolver.tables.records import Records
from resolver.ui.widgets import common, records
from resolver.ui.widgets.markup import plain, shorten, tag


def choose(
    settings: Settings, table: Records, profiles: Sequence[ColumnProfile], key: str, is_new: bool
) -> Settings | None:
    """The settings with the ticked party and its totals; None while no column is ticked."""
    own = [it for it in profiles if not it.paired_with]
    names = [it.name for it in own]
    key = f"{key}-party-{common.rows_key(names)}"

    def look() -> tuple[list[Party], list[str], list[str]]:
        ledger = Ledger(lined_up(table, profiles), own, Settings())
        return ledger.parties(), ledger.amounts(), ledger.usual_totals()

    parties, amounts, usual = common.remembered("parties", key, look)
    first = settings.only or (parties[0].columns if parties else ())
    st.session_state.setdefault(key, [it for it in first if it in names])
    sentence = st.empty()
    ticked = st.pills(
        "The columns that say what one entity is",
        names,
        selection_mode="multi",
        format_func=lambda it: plain(shorten(it, 40)),
        key=key,
    )
    is_unchanged = set(ticked) == set(settings.only)
    only = settings.only if is_unchanged else tuple(it for it in names if it in ticked)
    with st.container(horizontal=True):
        for other in [it.columns for it in parties if it.columns[0] not in only][:3]:
            st.button(
                plain(f"Group by {listed(other)} instead"),
                on_click=st.session_state.update,
                args=({key: list(other)},),
                type="tertiary",
                icon=":material/swap_horiz:",
            )
    if not only:
        sentence.info("Tick the columns that name the party, such as a supplier and its town.")
        return None
    compared = [replace(it, evidence=it.name in only) for it in own]
    sentence.html(tag("div", party_sentence(compared), kind="ec-name"))
    ignored = tuple(it for it in settings.ignore if it not in only)
    if not settings.only:
        dated = next((it.name for it in own if it.event == "date"), None)
        settings = replace(settings, total=tuple(usual), by=dated)
    settings = replace(settings, only=only, ignore=ignored, each_row=False)
    settings = _totals(settings, own, amounts, key)
    if is_new:
        _preview(table, profiles, settings, key)
    return settings


def breakdown_labels(profiles: Sequence[ColumnProfile], summed: Sequence[str]) -> dict[str, str]:
    """The columns that totals can be broken down by, the dates first, each with its label."""
    others = [it for it in profiles if it.name not in summed and not it.paired_with]
    others.sort(key=lambda it: (it.event != "date", it.kind is not Kind.DATE, it.evidence))
    labels = {it.name: f"Year of {it.name}" if it.kind is Kind.DATE else it.name for it in others}
    return common.distinct(labels)


def _totals(
    settings: Settings, profiles: Sequence[ColumnProfile], amounts: Sequence[str], key: str
) -> Settings:
    numbers = (it.name for it in profiles if it.kind is Kind.NUMBER)
    options = [
        it for it in dict.fromkeys([*amounts, *numbers, *settings.total]) if it not in settings.only
    ]
    with st.container(horizontal=True):
        total = st.multiselect(
            "Add up",
            options,
            [it for it in settings.total if it in options],
            key=f"{key}-total-{common.rows_key(options)}",
            placeholder="Only the number of rows",
            width=420,
        )
        labels = {"": "Nothing", **breakdown_labels(profiles, amounts)}
        by = st.selectbox(
            "Break the totals down by",
            list(labels),
            list(labels).index(settings.by) if settings.by in labels else 0,
            labels.__getitem__,
            key=f"{key}-by",
            disabled=not total,
            width=420,
        )
    return replace(settings, total=tuple(total), by=by if by and total else None)


def _preview(
    table: Records, profiles: Sequence[ColumnProfile], settings: Settings, key: str
) -> None:
    sizes, shown = common.remembered(
        "party preview",
        (key, settings.only, settings.total),
        lambda: preview_parties(table, profiles, settings),
    )
    if len(sizes):
        common.muted("The commonest. A run adds the rows that spell them otherwise.")
        st.html(
            records.side_by_side([counted(it, "row") for it in sizes], shown, carried=shown.columns)
        )
