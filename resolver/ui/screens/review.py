"""The review queue: one pair at a time, answered by keyboard."""

from functools import partial

import streamlit as st

from resolver.core.wording import counted
from resolver.project import About, Page, Project
from resolver.ui.screens import edits, mentions
from resolver.ui.widgets import changes, common, curator, jobs, records, undo
from resolver.ui.widgets.markup import plain, tag
from resolver.ui.widgets.view import View

_ROUND = 10


def question(view: View) -> None:
    project = view.project
    waiting = project.hold_questions(1) if curator.who() else project.questions(1)
    if not waiting:
        st.success("No doubtful pair is left. A run with your answers may find new ones.")
        with st.container(horizontal=True, vertical_alignment="center"):
            view.link("export", "Export the result")
            undo.take_back_answer(view)
        return
    left, right = waiting[0]
    answer = partial(project.answer, left, right, keep_disagreement=True)
    with st.container(horizontal=True):
        answers = (
            ("Same", "S", "check", partial(answer, True)),
            ("Different", "D", "close", partial(answer, False)),
            ("Skip", "K", "skip_next", partial(project.skip, left, right)),
        )
        for label, shortcut, icon, change in answers:
            # The key holds the pair, so a second press cannot answer a pair not yet shown.
            view.button(
                label,
                change,
                About(pair=(left, right)),
                shortcut=shortcut,
                icon=f":material/{icon}:",
                key=view.lasting_key(label, left, right),
                width=150,
            )
        undo.take_back_answer(view)
    edits.warn_of_unconfirming(view.ask(Project.preview_answer, left, right, True), "“Same”")
    found = project.records([left, right])
    pair(view, found)
    reason = project.explain(left, right)
    if (left, right) in project.second_questions():
        common.muted("Another curator has answered this too. Your two answers will be compared.")
        return
    st.text(reason.sentence)
    why = st.expander("Why?", key=view.lasting_key("why"), on_change="rerun")
    if why.open:
        with why:
            records.likelihood(reason)
            records.grounds(reason)
            with st.container(horizontal=True):
                for entity_id in dict.fromkeys(found.rows["entity_id"]):
                    view.link("entity", plain(f"Open {entity_id}"), entity=entity_id)


def pair(view: View, found: Page) -> None:
    """Two records side by side, with their differences marked."""
    titles = [
        tag("span", row["record_id"], tag("small", row["source"]))
        for row in found.rows.to_dict("records")
    ]
    if view.content.sentences:
        mentions.in_sentences(found.values, with_links=False)
    st.html(records.side_by_side(titles, found.values[view.columns], carried=view.summary.carried))


def header(view: View) -> None:
    """How many answers there are, and the one action that learns from them."""
    fresh, learns = view.summary.decisions_since_run, view.content.has_model
    with st.container(horizontal=True, vertical_alignment="center"):
        common.heading(
            "Same or different?",
            f"{counted(view.summary.answers, 'answer')} so far, and "
            f"{counted(fresh, 'decision')} since the last run. "
            f"After about ten, {'learn from' if learns else 'resolve with'} them. "
            "You are asked no pair twice.",
        )
        jobs.button(
            view,
            "Learn from my answers" if learns else "Resolve with my answers",
            view.project.start_resolve,
            type="primary" if fresh >= _ROUND else "secondary",
            icon=":material/school:",
            disabled=not fresh,
        )


def learned(view: View) -> None:
    """What the latest run made of the answers, until the next step."""
    latest = view.ask(Project.changes) if view.summary.undo_action == "resolve" else None
    with st.container():
        if latest is not None and latest.new_decisions:
            with st.container(border=True):
                title = "What was learned" if view.content.has_model else "What changed"
                st.subheader(title, anchor=False)
                changes.report(view, latest, listed=False)
