"""The one question about a table: what should come out?"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import streamlit as st

from resolver.core.kinds import Kind
from resolver.project import About
from resolver.settings import Rule, Settings
from resolver.tables.header_parts import adds_up
from resolver.tables.lining_up import is_grouped
from resolver.tables.profile import ColumnProfile
from resolver.tables.profiling.goals import Goal, Suggestion
from resolver.ui.widgets import common
from resolver.ui.widgets.jobs import then_resolve
from resolver.ui.widgets.view import View

_WORDED = (Kind.ORGANISATION, Kind.NAME, Kind.TEXT, Kind.CATEGORY, Kind.ADDRESS)
_ANSWERS = {
    Goal.UNIQUE: ("Unique records", "Rows that mean one thing become one clean row."),
    Goal.SPELLINGS: (
        "One clean spelling for the values of a column",
        "Every row stays. The other columns are carried along.",
    ),
    Goal.LIST: (
        "Each row matched to a list",
        "One source lists each thing once. Rows find theirs.",
    ),
}


class Answer(NamedTuple):
    """A goal, with the chosen list or the column to offer first."""

    goal: Goal
    reference: str | None = None
    column: str | None = None


def ask(
    settings: Settings, sources: Sequence[str], key: str, suggestion: Suggestion | None = None
) -> Answer:
    """The question, starting at the `suggestion` or else at what the settings pursue."""
    own = settings.reference or next(iter(settings.only), None)
    start = suggestion or Suggestion(Goal.of(settings), "", own)
    if start.goal is Goal.PARTY:
        start = replace(start, goal=Goal.SPELLINGS if start.sure else Goal.UNIQUE)
    st.subheader("What should come out?", anchor=False)
    goal: Goal = st.radio(
        "What should come out?",
        list(_ANSWERS),
        list(_ANSWERS).index(start.goal),
        lambda it: _ANSWERS[it][0],
        key=f"{key}-goal-{start.goal}",
        captions=[purpose for _, purpose in _ANSWERS.values()],
        horizontal=True,
        label_visibility="collapsed",
    )
    if suggestion is not None:
        common.muted(f"Suggested: {_ANSWERS[start.goal][0].lower()}. {suggestion.reason}")
    name = start.name if goal is start.goal else None
    if goal is not Goal.LIST:
        return Answer(goal, column=name)
    if len(sources) < 2:
        st.info(
            "The list has to be a source of its own: a second file, or a value of a source column."
        )
        return Answer(goal)
    options = list(dict.fromkeys([*sources, *([name] if name else [])]))
    at = options.index(name) if name else len(options) - 1
    return Answer(goal, st.selectbox("The list", options, at, key=f"{key}-list-{name}", width=420))


def settle(
    answer: Answer,
    settings: Settings,
    profiles: Sequence[ColumnProfile],
    key: str,
    is_new: bool = False,
) -> Settings | None:
    """The settings for an answer, asking for what it still needs; None if it cannot be had."""
    if answer.goal is Goal.LIST and answer.reference is None:
        return None
    settings = replace(answer.goal.starting_from(settings, profiles), reference=answer.reference)
    if answer.goal is Goal.UNIQUE and is_new and is_grouped(profiles):
        settings = replace(settings, each_row=True)
    if answer.goal is not Goal.SPELLINGS:
        return settings
    merged = {it.name: it.paired_with for it in profiles if it.merged}
    column = merged.get(answer.column or "", answer.column)
    own = [it for it in profiles if it.name not in merged]
    return _spellings(settings, own, column, key, is_new)


def change(view: View) -> None:
    """The question again, for a project."""
    project, about = view.project, About(topic="settings")
    now, key = project.settings, view.key_of(about, "goal")
    chosen = settle(ask(now, project.source_names(), key), now, project.profiles, key)
    if chosen is not None and chosen != now:
        common.muted("Your decisions, pins and confirmations stay.")
        save = then_resolve(view, partial(project.configure, chosen))
        view.button("Change it and resolve", save, about, type="primary")


def _spellings(
    settings: Settings, profiles: Sequence[ColumnProfile], name: str | None, key: str, is_new: bool
) -> Settings | None:
    """Choose the column to clean, and the columns to total for each of its values."""
    names = [it.name for it in profiles]
    if not names:
        return None
    worded = (it.name for it in profiles if it.kind in _WORDED)
    first = name if name in names else next(worded, names[0])
    numbers = [it.name for it in profiles if it.kind is Kind.NUMBER]
    with st.container(horizontal=True):
        column = st.selectbox(
            "The column to clean", names, names.index(first), key=f"{key}-column-{first}", width=420
        )
        numbers = [it for it in numbers if it != column]
        summed = [it for it in numbers if settings.column(it).rule is Rule.SUM]
        wanted = numbers and st.multiselect(
            "Totals for each clean value",
            numbers,
            [it for it in numbers if adds_up(it)] if is_new else summed,
            key=f"{key}-totals-{common.rows_key(numbers)}",
            placeholder="Only the number of rows",
            width=420,
        )
    for it in set(summed).symmetric_difference(wanted):
        settings = settings.with_column(it, rule=Rule.SUM if it in wanted else None)
    return replace(
        settings, only=(column,), ignore=tuple(it for it in settings.ignore if it != column)
    )
