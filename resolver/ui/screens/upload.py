"""From uploaded tables to a new project."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

import numpy as np
import pandas as pd
import streamlit as st

from resolver.core.headers import match_column
from resolver.core.wording import quoted
from resolver.project import Home
from resolver.settings import Settings
from resolver.tables.lining_up import is_grouped, lined_up
from resolver.tables.profile import NOTHING_COMPARED, ColumnProfile, profile
from resolver.tables.profiling.goals import Goal, Suggestion, suggest_goal
from resolver.tables.profiling.row_ids import likely_id
from resolver.tables.reading import source_labels, to_records
from resolver.tables.records import IdColumns, Records, RepeatedIds
from resolver.tables.table import Table
from resolver.ui import shell
from resolver.ui.screens import columns
from resolver.ui.screens.goals import lining_up, question
from resolver.ui.widgets import common, notices
from resolver.ui.widgets.markup import plain, shorten

# A file's id is sought among the values of this many other files, to see if they share it.
_OTHER_FILES = 4


def new_project(home: Home, tables: Sequence[Table]) -> None:
    key = "-".join(str(id(table)) for table in tables)
    files = common.rows_key(table.name for table in tables)
    pairs, asking = st.container(), st.container()
    launch = st.container(horizontal=True, vertical_alignment="bottom")
    st.subheader("What the columns are", anchor=False)
    ids, source, gold = _roles(tables, key)
    key = f"{key}-{common.rows_key([ids, source, gold])}"
    listed = _list_with_alias_rows(tables, ids, source, key)
    key = f"{key}-{listed}"
    settings = Settings(ignore=(gold,) if gold else ())

    def prepare() -> tuple[Records, tuple[ColumnProfile, ...], Suggestion, list[str]]:
        with asking, st.spinner("Looking at the columns"):
            records = to_records(tables, ids, source, listed)
            guessed = tuple(it for it in profile(records, settings) if it.name != gold)
            sources = [] if records.sources is None else list(pd.unique(records.sources))
            suggestion = (
                Suggestion(Goal.LIST, f"You said that {quoted(listed)} is a list.", listed)
                if listed
                else suggest_goal(records, guessed)
            )
            return records, guessed, suggestion, [it for it in sources if it]

    records, guessed, suggestion, sources = common.remembered("profiles", (tables, key), prepare)
    with asking:
        answer = question.ask(settings, guessed, sources, f"upload-{files}", suggestion)
    with pairs:
        settings = replace(settings, reference=answer.reference)
        lined = lining_up.between_sources(records, guessed, settings, f"upload-{files}")
        each_row = answer.goal is Goal.UNIQUE and is_grouped(guessed)
        settings = replace(settings, map=lined, each_row=each_row)
    profiles = None
    with launch, notices.shown():
        profiles = _paired(records, settings, key) if settings.map or each_row else guessed
    if profiles is None:
        return
    with asking:
        profiles = tuple(it for it in profiles if it.name != gold)
        chosen = question.settle(
            answer, settings, records, profiles, f"upload-{files}", is_new=True
        )
    settings = _columns(records, profiles, chosen or settings, answer.goal, files)
    compared = any(_is_compared(it, settings) for it in profiles if not it.merged)
    unticked = not compared and any(it.evidence for it in profiles)
    with launch:
        stems = " + ".join(PurePath(it.name.removesuffix(".gz")).stem for it in tables)
        name = st.text_input("Project name", stems[:200], max_chars=200, width=420)
        start = st.button(
            "Create and resolve",
            type="primary",
            icon=":material/hub:",
            disabled=chosen is None or unticked,
        )
        if unticked:
            st.error(NOTHING_COMPARED)
    if start and chosen is not None and not unticked:
        notes = [line for table in tables for line in (table.summary(), *table.notes)]
        with launch, st.spinner("Creating the project"):
            project = home.create(
                name, records, settings=settings, gold_column=gold, notes=notes, read_from=tables
            )
        common.forget()
        shell.begin(project)


def _list_with_alias_rows(
    tables: Sequence[Table], ids: IdColumns, source: str | None, key: str
) -> str | None:
    """The source that repeats its ids, if the user says that it is a list of names."""

    def repeating() -> str | None:
        try:
            to_records(tables, ids, source)
        except RepeatedIds as error:
            return error.source
        return None

    name: str | None = common.remembered("repeating", (tables, key), repeating)
    if name is None:
        return None
    label = f"{plain(shorten(name, 40))} is the list to match to, with a row for each name of an id"
    return name if st.checkbox(label, key=f"{key}-alias-rows") else None


def _paired(records: Records, settings: Settings, key: str) -> tuple[ColumnProfile, ...]:
    """The profiles with the columns lined up as the page shows them."""

    def look() -> tuple[ColumnProfile, ...]:
        with st.spinner("Looking at the columns"):
            return profile(records, settings)

    found: tuple[ColumnProfile, ...] = common.remembered("paired", (key, settings), look)
    return found


def _columns(
    records: Records, profiles: Sequence[ColumnProfile], settings: Settings, goal: Goal, files: str
) -> Settings:
    shown = [replace(it, evidence=_is_compared(it, settings)) for it in profiles if not it.merged]
    first = lined_up(records.take(np.arange(min(len(records), columns.SAMPLE_ROWS))), profiles)
    settings = columns.editor(shown, first.cells, settings, f"upload-{files}")
    if records.sources is not None and goal is Goal.UNIQUE:
        settings = replace(settings, one_per_source=columns.one_per_source(False, files))
    return settings


def _is_compared(column: ColumnProfile, settings: Settings) -> bool:
    wanted = settings.compares(column.name)
    return column.evidence if wanted is None else wanted


def _roles(
    tables: Sequence[Table], key: str
) -> tuple[dict[str, str | None], str | None, str | None]:
    """Each source's id column, the column of sources, and the column of gold."""
    names = list(dict.fromkeys(name for table in tables for name in table.frame.columns))
    guesses = common.remembered("id", tables, lambda: _likely_ids(tables))
    with st.container(horizontal=True):
        ids = {
            label: _role(
                list(table.frame.columns),
                f"{key}-{place}",
                "Record id" + f" in {plain(shorten(label, 40))}" * (len(tables) > 1),
                guesses[place],
                "None: number the records",
                "Names each record in exports and in gold files. It is never evidence for a match.",
            )
            for place, (label, table) in enumerate(zip(source_labels(tables), tables, strict=True))
        }
        source = _role(
            names,
            key,
            "Source",
            match_column(names, "source"),
            "Each file is a source" if len(tables) > 1 else "None",
            "Says which list or system a record came from. It is never evidence for a match.",
        )
        gold = _role(
            names,
            key,
            "Gold (the true entity)",
            None,
            "None",
            "If you already know the right answer for some records. It is used for scoring only.",
        )
    return ids, source, gold


def _likely_ids(tables: Sequence[Table]) -> list[str | None]:
    return [
        likely_id(table.frame, [it.frame for it in tables if it is not table][:_OTHER_FILES])
        for table in tables
    ]


def _role(
    names: list[str], key: str, label: str, guess: str | None, without: str, purpose: str
) -> str | None:
    # No column has a blank name, but one may be called "None".
    labels = common.distinct({"": without, **{name: name for name in names}})
    options = list(labels)
    chosen = st.selectbox(
        label,
        options,
        options.index(guess or ""),
        labels.__getitem__,
        key=f"{key}-{label}",
        help=purpose,
        width=250,
    )
    return chosen or None
