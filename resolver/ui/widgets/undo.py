"""Undo and redo. Nobody else's step, and never several at once, is taken back unasked."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from resolver.core.wording import counted
from resolver.project import About
from resolver.ui.widgets import notices
from resolver.ui.widgets.markup import plain
from resolver.ui.widgets.view import Change, View

_LATEST_STEP = About(topic="undo")
_LISTED = 10


def undo_button(view: View) -> None:
    summary = view.summary
    undo = partial(_step, view.project.undo, "Undone")
    steps = [(summary.undo_by or "", summary.undo)] if summary.undo else []
    _button(view, "Undo", undo, steps, help=summary.undo and plain(_line(*steps[0])))


def redo_button(view: View) -> None:
    view.button(
        "Redo",
        partial(_step, view.project.redo, "Redone"),
        About(topic="redo"),
        icon=":material/redo:",
        disabled=view.summary.redo is None,
        help=view.summary.redo and plain(view.summary.redo),
    )


def take_back_answer(view: View) -> None:
    """Undo, but only of the curator's own answer, skip or judgement."""
    summary = view.summary
    is_answer = summary.undo_action in ("answer", "skip", "judge")
    own = is_answer and summary.undo_by == view.project.who
    undo = partial(_step, view.project.undo, "Undone")
    view.button(
        "Take back", undo, _LATEST_STEP, icon=":material/undo:", shortcut="U", disabled=not own
    )


def take_back_run(view: View) -> None:
    def take_back(expected: int) -> None:
        view.project.take_back_run(expected=expected)
        notices.tell("The run is taken back. The decisions made before it still hold.")

    steps = [(it.who, it.summary) for it in view.project.steps_since_run()]
    _button(view, "Take back this run", take_back, steps)


def _button(
    view: View, label: str, undo: Change, steps: list[tuple[str, str]], **options: Any
) -> None:
    options |= {"icon": ":material/undo:", "disabled": not steps}
    if [who for who, _ in steps] == [view.project.who]:
        view.button(label, undo, _LATEST_STEP, **options)
    else:
        ask = partial(_ask, view, view.action(label, undo, _LATEST_STEP), steps)
        view.dialog_button(label, ask, _LATEST_STEP, **options)


@st.dialog("Take this back?", width="medium")
def _ask(view: View, action: Callable[[], None], steps: list[tuple[str, str]]) -> None:
    view.refreshed()
    if others := {who for who, _ in steps} - {view.project.who}:
        st.warning(plain(f"This takes back work by {', '.join(sorted(others))}."))
    st.write(f"{counted(len(steps), 'step')} would be undone. Redo works until the next step.")
    lines = [f"- {plain(_line(*it))}" for it in steps[:_LISTED]]
    st.markdown("\n".join(lines + ["- …"] * (len(steps) > _LISTED)))
    with st.container(horizontal=True):
        st.button("Take it back", type="primary", on_click=action)
        if st.button("Leave it"):
            st.rerun()


def _line(who: str, summary: str) -> str:
    return f"{who}: {summary}"


def _step(step: Callable[..., str | None], verb: str, expected: int) -> None:
    if sentence := step(expected=expected):
        notices.tell(f"{verb}: {sentence}")
