"""The figures of the latest check, as Overview and the check's own page show them."""

import streamlit as st

from resolver.project import Project, Quality
from resolver.ui.widgets import common, jobs
from resolver.ui.widgets.markup import tag
from resolver.ui.widgets.view import View


def measured(view: View) -> None:
    """For Overview: the figures, or that there are none yet."""
    found = view.ask(Project.quality)
    with st.container(border=True, gap="xsmall"):
        if found is None:
            st.html(tag("div", "How good this result is has not been measured.", kind="ec-name"))
            view.link("check", "Check a random sample")
        else:
            figures(view, found)
            go_on = found.waiting and not found.out_of_date
            view.link("check", "Go on with the check" if go_on else "Check again")


def figures(view: View, found: Quality) -> None:
    """The two figures and what they rest on. If the result has gone wrong, the run to mend it."""
    kind = "ec-muted" if found.out_of_date else "ec-name"
    st.html(
        tag("div", tag("div", found.sentence, kind=kind), tag("div", found.basis, kind="ec-muted"))
    )
    if found.warning is None:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        if found.out_of_date:
            st.warning(found.warning, icon=":material/history:")
            return
        st.error(found.warning, icon=":material/error:")
        if found.unlearned and view.content.has_model:
            resolve = view.project.start_resolve
            jobs.button(view, "Mend it with my judgements", resolve, type="primary")
        elif view.content.has_model:
            common.muted("A run has had these judgements, and changed little.")
            view.link("columns", "Choose the columns that say what an entity is")
        else:
            view.link("overview", "Make the result stricter or looser")
