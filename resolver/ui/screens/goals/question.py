"""The one question about a table: what should come out?"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import streamlit as st

from resolver.core.kinds import Kind
from resolver.project import About, Project
from resolver.settings import Rule, Settings
from resolver.tables.header_parts import adds_up
from resolver.tables.profile import ColumnProfile
from resolver.tables.profiling.goals import Goal, Suggestion
from resolver.tables.records import Records
from resolver.ui.screens.goals import party
from resolver.ui.widgets import common
from resolver.ui.widgets.jobs import then_resolve
from resolver.ui.widgets.view import View

_WORDED = (Kind.ORGANISATION, Kind.NAME, Kind.TEXT, Kind.CATEGORY, Kind.ADDRESS)
_ANSWERS = {
    Goal.UNIQUE: ("Unique records", "Rows that mean one thing become one clean row."),
    Goal.PARTY: ("Totals for each party", "Rows are payments or other events. Every row stays."),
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
    settings: Settings,
    profiles: Sequence[ColumnProfile],
    sources: Sequence[str],
    key: str,
    suggestion: Suggestion | None = None,
) -> Answer:
    """The question, starting at the `suggestion` or else at what the settings pursue."""
    own = settings.reference or next(iter(settings.only), None)
    start = suggestion or Suggestion(Goal.of(settings, profiles), "", own)
    if not start.sure:
        offer = f"{start.reason} If so, choose “{_ANSWERS[start.goal][0]}”."
        start = Suggestion(Goal.UNIQUE, offer)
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
        common.muted(f"Suggested: {_ANSWERS[start.goal][0].lower()}. {start.reason}")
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
    records: Records,
    profiles: Sequence[ColumnProfile],
    key: str,
    is_new: bool = False,
) -> Settings | None:
    """The settings for an answer, asking for what it still needs; None if it cannot be had."""
    if answer.goal is Goal.LIST and answer.reference is None:
        return None
    settings = replace(answer.goal.starting_from(settings, profiles), reference=answer.reference)
    if answer.goal is Goal.PARTY:
        return party.choose(settings, records, profiles, key, is_new)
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
    answer = ask(now, project.profiles, project.source_names(), key)
    chosen = settle(answer, now, view.ask(Project.sample), project.profiles, key)
    if chosen is not None and chosen != now:
        asked = (view.key(), chosen)
        if common.remembered("withdraws", asked, partial(project.withdraws_decisions, chosen)):
            st.warning(
                "An entity would be another kind of thing, so your decisions, pins and "
                "confirmations would be withdrawn. Undo brings them back."
            )
        else:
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
