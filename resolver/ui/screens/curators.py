"""Reviewing with others: the share of pairs that two curators answer, and their disagreements."""

from functools import partial

import streamlit as st

from resolver.core.wording import counted
from resolver.project import About, Disagreement, Project
from resolver.ui.screens import review
from resolver.ui.widgets import common
from resolver.ui.widgets.view import View

_SHARES = (0.0, 0.1, 0.25, 0.5, 1.0)
_A_PAGE = 5


def notice(view: View) -> None:
    """A link to the open disagreements, if there are any."""
    with st.container():
        if found := view.ask(Project.disagreements):
            view.link("curators", f"**{counted(len(found), 'disagreement')} to settle**")


def overlap(view: View) -> None:
    now = view.ask(Project.overlap)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        wanted = st.segmented_control(
            "Share of the answered pairs that a second curator is asked too",
            sorted({*_SHARES, now}),
            default=now,
            required=True,
            format_func="{:.0%}".format,
            key=view.lasting_key("overlap", now),
        )
        view.button("Save", partial(view.project.set_overlap, wanted), disabled=wanted == now)
    pairs, agreed = view.ask(Project.agreement)
    if pairs:
        st.text(f"Two curators have answered {counted(pairs, 'pair')}, and agreed on {agreed:,}.")


def disagreements(view: View) -> None:
    st.subheader("Disagreements", anchor=False)
    found, key = view.ask(Project.disagreements), view.lasting_key("disagreements")
    if not found:
        common.muted("There is none to settle.")
        return
    common.muted("Until one is settled, the earlier decision holds.")
    start = min(common.offset(key, _A_PAGE), (len(found) - 1) // _A_PAGE * _A_PAGE)
    for place, disagreement in enumerate(found[start : start + _A_PAGE]):
        with st.container(border=True):
            _disagreement(view, disagreement, place)
    common.pager(len(found), key, _A_PAGE)


def _disagreement(view: View, found: Disagreement, place: int) -> None:
    left, right = found.left, found.right
    for who, what in found.earlier:
        st.text(f"{who}: {what}")
    st.text(f"{found.who}: {left} and {right} are {'the same' if found.same else 'different'}")
    review.pair(view, view.project.records([left, right]))
    with st.container(horizontal=True):
        for label, same in (("They are the same", True), ("They are different", False)):
            view.button(
                label,
                partial(view.project.settle, left, right, same),
                About(pair=(left, right)),
                key=view.lasting_key(label, left, right, place),
            )
