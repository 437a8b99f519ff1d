"""Column profiles and canonical rules, and the user's overrides of them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

import pandas as pd
import streamlit as st

from resolver.core.kinds import Kind
from resolver.core.wording import listed, quoted
from resolver.project import About, Project
from resolver.settings import Rule, Settings
from resolver.tables.lining_up import lined_up
from resolver.tables.profile import ColumnProfile
from resolver.tables.profiling.goals import Goal
from resolver.tables.profiling.other_names import NAMING
from resolver.ui.widgets import common, jobs, notices, records
from resolver.ui.widgets.jobs import then_resolve
from resolver.ui.widgets.markup import shorten
from resolver.ui.widgets.view import View

SAMPLE_ROWS = 5000
KINDS = {kind: kind.capitalize() for kind in Kind} | {
    Kind.NAME: "Person's name",
    Kind.TEXT: "Free text",
    Kind.ROW_ID: "Row number",
}
RULES = {
    Rule.CENTROID: "Closest to all the others (centroid)",
    Rule.VOTE: "Most frequent (vote)",
    Rule.LONGEST: "Longest",
    Rule.MOST_RECENT: "Most recent, by a date column",
    Rule.PREFERRED_SOURCE: "From a preferred source",
    Rule.ALL: "All distinct values",
    Rule.SUM: "Sum",
    Rule.MIN: "Least, or earliest",
    Rule.MAX: "Greatest, or latest",
}
_BETWEEN = " | "
_SETTINGS = About(topic="settings")


def editor(
    guessed: Sequence[ColumnProfile], sample: pd.DataFrame, settings: Settings, key: str
) -> Settings:
    """A table of the profiles; returns the settings with whatever was changed in it.

    Edits are kept by column name, so they outlast a change of the other rows or of the guesses.
    """
    before = pd.DataFrame(
        [_row(it, sample[it.name]) for it in guessed],
        columns=["name", "evidence", "kind", "examples", "placeholders", "reason"],
    )
    edits: dict[tuple[str, str], Any] = common.remembered("column edits", key, dict)
    shown = before.set_index("name")
    cleaning = Goal.of(settings, guessed) in (Goal.SPELLINGS, Goal.PARTY)
    for (name, field), value in edits.items():
        if name in shown.index and not (cleaning and field == "evidence"):
            shown.loc[name, field] = value
    # The widget holds its own edits by position, so it starts afresh whenever its rows change.
    rows = f"{key}-{common.rows_key(*before.to_numpy())}"
    if rows not in st.session_state:
        st.session_state["kept.column start"] = shown.reset_index()
    config = st.column_config
    after = st.data_editor(
        st.session_state.get("kept.column start", before),
        key=rows,
        hide_index=True,
        placeholder="",
        height="content" if len(before) <= 14 else 500,
        disabled=["name", "examples", "reason", *["evidence"] * cleaning],
        column_config={
            "name": config.Column("Column", width=190),
            "evidence": config.CheckboxColumn(
                "Compare", help="Whether it is evidence for a match."
            ),
            "kind": config.SelectboxColumn("Holds", options=list(KINDS.values()), required=True),
            "examples": config.Column("For example", width=300),
            "placeholders": config.TextColumn(
                "Means “unknown”",
                width=160,
                help="Values that count as blank, with | between them.",
            ),
            "reason": None,
        },
    )
    ticks = (
        "Only what you chose above is compared." if cleaning else "Untick a column to leave it out."
    )
    common.muted(f"{ticks} Double-click a kind or placeholder to change it.")
    for old, new in zip(before.to_dict("records"), after.to_dict("records"), strict=True):
        for field in ("evidence", "kind", "placeholders"):
            edits.pop((old["name"], field), None)
            if new[field] != old[field]:
                edits[old["name"], field] = new[field]
    with st.expander("Why each column was read this way"):
        reasons = before.set_index("name")[["reason"]].T
        st.html(records.side_by_side(["Why"], reasons))
    return _other_names(guessed, overruled(settings, before, after), key)


def _other_names(guessed: Sequence[ColumnProfile], settings: Settings, key: str) -> Settings:
    """Ask which columns hold other names, where a table has two columns of words."""
    now = [it.name for it in guessed if it.other_name_of]
    worded = [it.name for it in guessed if it.kind in NAMING and it.name not in settings.ignore]
    if len(options := list(dict.fromkeys([*worded, *now]))) < 2:
        return settings
    chosen = st.multiselect(
        "Columns of other names",
        options,
        now,
        key=f"{key}-other-names-{common.rows_key(now, options)}",
        placeholder="None",
        help="Aliases, former names or the name in another script, one or several to a cell. "
        "A match with any of them is a match with the name.",
        width=560,
    )
    return settings if set(chosen) == set(now) else replace(settings, other_names=tuple(chosen))


def overruled(settings: Settings, before: pd.DataFrame, after: pd.DataFrame) -> Settings:
    """The settings, with an override for each cell of the editor that was changed."""
    kinds = {label: kind for kind, label in KINDS.items()}
    for old, new in zip(
        before.to_dict("records"), after.fillna("").to_dict("records"), strict=True
    ):
        name, changes = old["name"], dict[str, Any]()
        if new["kind"] != old["kind"]:
            changes["kind"] = kinds[new["kind"]]
        if new["placeholders"] != old["placeholders"]:
            changes["placeholders"] = tuple(
                filter(None, map(str.strip, new["placeholders"].split("|")))
            )
        if new["evidence"] != old["evidence"]:
            changes["evidence"] = bool(new["evidence"])
            settings = replace(settings, ignore=tuple(it for it in settings.ignore if it != name))
        settings = settings.with_column(name, **changes)
    if settings.only and not before["evidence"].equals(after["evidence"]):
        # `only` overrules the ticks, so they take its place.
        for name, ticked in zip(after["name"], after["evidence"], strict=True):
            settings = settings.with_column(name, evidence=bool(ticked))
        settings = replace(settings, only=())
    return settings


def one_per_source(now: bool, key: str) -> bool:
    return st.checkbox(
        "No source lists an entity twice",
        now,
        key=f"{key}-one-per-source-{now}",
        help="Two records from one source are then never merged, unless you say they are the same.",
    )


def profiles(view: View) -> None:
    project, key = (
        view.project,
        view.lasting_key("columns", st.session_state.get("columns saved", 0)),
    )
    shown = [it for it in project.profiles if it.name in view.summary.attributes]
    shown.sort(key=lambda it: not it.evidence)
    sample = lined_up(view.ask(Project.sample), project.profiles).cells
    settings = editor(shown, sample, project.settings, key)
    if view.summary.sources > 1 and (settings.one_per_source or Goal.of(settings) is Goal.UNIQUE):
        settings = replace(settings, one_per_source=one_per_source(settings.one_per_source, key))
    with st.container(horizontal=True):
        save = then_resolve(view, partial(_save, view, settings))
        view.button(
            "Save and resolve",
            save,
            _SETTINGS,
            type="primary",
            disabled=settings == project.settings,
        )
        if view.summary.settings_changed:
            jobs.button(view, "Resolve with the saved settings", project.start_resolve)


def _save(view: View, settings: Settings, expected: int) -> None:
    view.project.configure(settings, expected=expected)
    st.session_state["columns saved"] = expected + 1  # A new key empties the editor.


def suggested_rules(view: View, only: str | None = None) -> None:
    """The rules that would explain the curator's pins, each with what it would change."""
    for name, changes in view.project.rule_offers().items():
        if only in (None, name):
            with st.container(border=True):
                st.text(f"Your pins suggest a rule for {quoted(name)}: {_rule_in_words(changes)}")
                offer(view, name, "Use the suggested rule", **changes)


def _rule_in_words(changes: Mapping[str, Any]) -> str:
    details = [changes["date_column"], *(changes["sources"] or ())]
    return ": ".join(filter(None, [RULES[changes["rule"]], *details])) + "."


def rule(view: View) -> None:
    """Choose how one column's canonical values are picked, seeing the effect first."""
    project = view.project
    st.subheader("How canonical values are chosen", anchor=False)
    suggested_rules(view)
    left, right = st.columns(2, gap="large")
    with left:
        name = st.selectbox("Column", view.columns, key=view.lasting_key("rule-column"))
        if name is None:
            return
        now, own = project.rules[name], project.settings.column(name)
        common.muted(f"Now: {RULES[now.rule]}. {now.reason}")
        options = [None, *RULES]
        wanted = st.selectbox(
            "Rule",
            options,
            options.index(own.rule),
            lambda it: RULES[it] if it else "Choose for me",
            key=view.key_of(About(columns=(name,)), "rule", name),
            placeholder="Choose for me",
        )
        changes: dict[str, Any] = {"rule": wanted, "date_column": None, "sources": None}
        if wanted is Rule.MOST_RECENT:
            dates = [it.name for it in project.profiles if it.kind is Kind.DATE]
            index = dates.index(own.date_column) if own.date_column in dates else 0
            changes["date_column"] = st.selectbox("Date column", dates, index)
        if wanted is Rule.PREFERRED_SOURCE:
            known = list(dict.fromkeys([*(own.sources or ()), *project.source_names()]))
            changes["sources"] = tuple(
                st.multiselect("Sources, the best first", known, own.sources)
            )
    with right, notices.shown():
        if wanted is Rule.MOST_RECENT and not changes["date_column"]:
            st.info("No column holds dates. Set a column's kind to Date above first.")
        elif wanted is Rule.PREFERRED_SOURCE and not changes["sources"]:
            st.info("Choose at least one source.")
        elif replace(own, **changes) != own:
            offer(view, name, "Use this rule", **changes)


def offer(view: View, name: str, label: str, **changes: Any) -> None:
    """What a change to a column's rule or costs would do, and the button that makes it."""
    preview = view.project.preview_column(name, **changes)
    st.text(
        f"Of {common.entities(preview.examined)} with several values here, "
        f"{preview.changed:,} would get another value. Pinned and confirmed values stay."
    )
    if preview.other_columns:
        st.text(f"Columns that go with it would change too: {listed(preview.other_columns)}.")
    if preview.changed:
        config = {"entity_id": "Entity", "before": "Now", "after": "Afterwards"}
        common.table(preview.examples, 5, column_config=config)
    use, key = (
        partial(view.project.configure_column, name, **changes),
        view.lasting_key(label, name),
    )
    view.button(label, use, About(columns=(name,)), type="primary", key=key)


def settings_file(view: View) -> None:
    with st.expander("Use these settings elsewhere, or load some"), notices.shown():
        content = view.project.settings.to_json()
        st.download_button("Download the settings", content, "settings.json", on_click="ignore")
        if file := st.file_uploader("Settings file", ["json"], key=view.key_of(_SETTINGS, "file")):
            load = partial(view.project.configure, Settings.from_json(file.getvalue(), file.name))
            view.button("Use them and resolve", then_resolve(view, load), _SETTINGS, type="primary")


def _row(column: ColumnProfile, cells: "pd.Series[str]") -> list[object]:
    examples = islice((it for it in cells.unique() if not column.is_placeholder(it)), 3)
    weak = f" Too common to be evidence: {', '.join(column.weak[:3])}." if column.weak else ""
    return [
        column.name,
        column.evidence,
        KINDS[column.kind],
        _BETWEEN.join(shorten(it.strip(), 40) for it in examples),
        _BETWEEN.join(dict.fromkeys(it.strip() for it in column.placeholders)),
        column.reason + weak,
    ]
