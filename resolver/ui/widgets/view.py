"""A project as one page drew it, and the actions taken from that drawing.

An action says what it is `About`, and is refused if that has changed since the curator saw it.
So actions are callbacks: `if st.button(...)` would be reached only after the page had been drawn
afresh.
"""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

import streamlit as st

from resolver.constraints import Conflict
from resolver.project import About, Project, Stale, Summary
from resolver.ui.widgets import common, gate, navigation, notices
from resolver.ui.widgets.markup import plain

Change = Callable[..., object]
"""A method of the project that lacks only `expected` and, perhaps, `replace`."""

_Arguments = ParamSpec("_Arguments")
_Answer = TypeVar("_Answer")
_KEPT_ANSWERS = 200


STALE = (
    "The project changed in another tab or in a run, in a way that concerns this action. "
    "Nothing was done, and this page now shows how it stands."
)
OVERTAKEN = "Your previous action was saved and had already changed this, so this one was not done."


class Content(NamedTuple):
    """What the pages offer for a table, or for documents."""

    pages: tuple[str, ...]
    sentences: bool
    """Whether records are shown in their sentences."""
    outliers: bool
    """Whether unlike records in one entity deserve a warning. Mentions are always unlike."""
    additions: str
    has_model: bool
    """Whether the model of tables is used, so that it can be trained, compared or replaced."""


_TABLE = Content((), False, True, "tables", True)
_TEXT = Content(("mentions",), True, False, "documents", False)


@dataclass(frozen=True)
class View:
    project: Project
    summary: Summary

    @property
    def content(self) -> Content:
        return _TEXT if self.summary.is_text else _TABLE

    @property
    def columns(self) -> list[str]:
        """The entities' columns, the compared ones first."""
        return sorted(self.summary.attributes, key=self.summary.carried.__contains__)

    def key(self, *parts: object) -> str:
        """A widget key that forgets its state whenever the project changes."""
        return self.lasting_key(self.summary.revision, *parts)

    def lasting_key(self, *parts: object) -> str:
        """A widget key of this project alone."""
        return "-".join(map(str, (self.project.key, *parts)))

    def ask(
        self,
        query: Callable[Concatenate[Project, _Arguments], _Answer],
        *args: _Arguments.args,
        **kwargs: _Arguments.kwargs,
    ) -> _Answer:
        """A query's answer, kept until the project changes: every click draws the page again."""
        answers = common.remembered("answers", self.key(), dict)
        question = (query, args, *kwargs.items())
        if question not in answers:
            if len(answers) >= _KEPT_ANSWERS:
                answers.clear()
            answers[question] = query(self.project, *args, **kwargs)
        answer: _Answer = answers[question]
        return answer

    def link(self, page: str, label: str | None = None, **place: str) -> None:
        navigation.link(page, label, project=self.project.key, **place)

    def go(self, page: str, **place: str) -> None:
        navigation.go(page, project=self.project.key, **place)

    def key_of(self, about: About, *parts: object) -> str:
        """A widget key that forgets its state only when what it is about changes."""
        return self.lasting_key(self.ask(Project.stamp, about).digest[:16], *parts)

    def refreshed(self) -> "View":
        """For a dialog or fragment, which is drawn again on its own: the project as it is now.

        After an action in it, the whole page is drawn again instead.
        """
        if notices.redraw_is_due() or gate.has_expired():
            st.rerun()
        return View(self.project, self.project.summary())

    def button(
        self, label: str, change: Change, about: About | None = None, **options: Any
    ) -> bool:
        """A button that makes one change. Without `about`, any other change makes it stale."""
        action = self.action(options.get("key") or label, change, about)
        return st.button(label, on_click=action, **options)

    def dialog_button(
        self, label: str, dialog: Callable[[], None], about: About, **options: Any
    ) -> None:
        """A button that opens a dialog about what the page shows now."""
        self.button(label, lambda expected: notices.open_dialog(dialog), about, **options)

    def action(self, name: str, change: Change, about: About | None) -> Callable[[], None]:
        """The callback of a widget that makes a change. `name` tells it from the page's others."""
        stamp = None if about is None else self.ask(Project.stamp, about)
        # A change that arrives while the page is drawn may or may not be on it.
        if stamp is None or stamp.revision != self.summary.revision:
            return _Action(self, name, change, None, "").run
        return _Action(self, name, change, about, stamp.digest).run


@dataclass
class _Latest:
    """A visitor's latest saved action: the drawing that it came from, and the revision it made.

    A second press starts a new thread while the first is still saving, and stops the first at its
    next use of the session state. So both use this object instead, one after the other.
    """

    lock: threading.Lock = field(default_factory=threading.Lock)
    drawing: str = ""
    name: str = ""
    revision: int = 0


@dataclass(frozen=True)
class _Action:
    view: View
    name: str
    change: Change
    about: About | None
    digest: str

    def run(self) -> None:
        """Make the change. A refusal is shown when the page is drawn next."""
        project, drawing = self.view.project, self.view.key()
        latest: _Latest = st.session_state.setdefault("action.latest", _Latest())
        notices.ask_for_redraw()
        if gate.has_expired():
            return
        with latest.lock, notices.caught():
            if (latest.drawing, latest.name) == (drawing, self.name):
                return  # A second press, before the page had shown the result of the first.
            before = project.revision
            try:
                self._apply()
            except Stale:
                own = (latest.drawing, latest.revision) == (drawing, project.revision)
                notices.warn(OVERTAKEN if own else STALE)
            except Conflict as conflict:
                notices.open_dialog(partial(_contradiction, self, conflict))
            finally:
                if (revision := project.revision) != before:
                    latest.drawing, latest.name, latest.revision = drawing, self.name, revision

    def _apply(self) -> None:
        project = self.view.project
        while True:
            revision = self._revision()
            try:
                self.change(expected=revision)
                return
            except Stale:
                if self.about is None or project.revision == revision:
                    raise

    def _revision(self) -> int:
        """The present revision, provided that what the action is about is as it was drawn."""
        if self.about is None:
            if self.view.project.revision != self.view.summary.revision:
                raise Stale
            return self.view.summary.revision
        now = self.view.project.stamp(self.about)
        if now.digest != self.digest:
            raise Stale
        return now.revision


@st.dialog("This contradicts an earlier decision", width="medium")
def _contradiction(action: _Action, conflict: Conflict) -> None:
    action.view.refreshed()
    st.markdown("\n".join(f"- Step {n}: {plain(it)}" for n, it in conflict.decisions.items()))
    st.write("Nothing has changed yet. Which should hold?")
    replacing = replace(action, name="replace", change=partial(action.change, replace=True))
    with st.container(horizontal=True):
        st.button("Replace the earlier decision", type="primary", on_click=replacing.run)
        if st.button("Keep the earlier decision"):
            st.rerun()
