"""An entity's canonical values: why each was chosen, and how to pin another."""

from functools import partial
from itertools import chain

import pandas as pd
import streamlit as st

from resolver.canonical import Choice, Rules
from resolver.core.wording import listed
from resolver.errors import InputError
from resolver.project import About, Entity, Project
from resolver.settings import Costs, Rule
from resolver.ui.screens import columns
from resolver.ui.widgets import charts, common, notices
from resolver.ui.widgets.markup import plain, shorten, tag
from resolver.ui.widgets.view import View

_CHARTED = 12


def panel(view: View, entity: Entity) -> None:
    carried = view.summary.carried
    disputed = entity.differs.any() & ~entity.differs.columns.isin(carried)
    names = sorted(
        (it for it in entity.canonical if it not in view.summary.unshown),
        key=lambda it: (it in carried, not disputed[it], not entity.canonical[it]),
    )
    if not names:
        st.info("This table has no columns but its id and source.")
        return
    left, right = st.columns([2, 3], gap="large")
    with left:
        labels = common.distinct({it: it + " (records differ)" * int(disputed[it]) for it in names})
        name = st.selectbox(
            "Column",
            names,
            format_func=labels.__getitem__,
            key=view.lasting_key(entity.id, "attribute"),
        )
        choice = view.project.choice(entity.id, name)
        _pin(view, entity, choice)
        if choice.together and not entity.confirmed:
            common.muted(f"A pin may change these columns too: {listed(choice.together)}.")
        costs = _costs(view, name, choice.costs)
    with right, notices.shown():
        columns.suggested_rules(view, name)
        if entity.confirmed and name not in entity.pins and entity.canonical[name] != choice.value:
            kept = shorten(entity.canonical[name], 300) or "(blank)"
            st.info(plain(f"The confirmed value stays: {kept}. Below is what the rule says now."))
        if costs is None:
            _explain(choice, entity.pins.get(name))
        else:
            trial = {"rule": Rule.CENTROID, "costs": Costs(*costs)}
            _explain(
                view.project.choice(entity.id, name, **trial), entity.pins.get(name), trial=True
            )
            columns.offer(view, name, "Use these costs for the whole column", **trial)


def others(view: View, entity: Entity) -> None:
    """The values that the entity's records have and its row does not show."""
    found = view.ask(Project.other_values, entity.id)
    if len(found):
        rows = _by_group(found, view.project.rules)
        with st.expander(f"Other values, not in the top row ({len(rows):,})", expanded=True):
            common.table(rows, 5)


def _by_group(found: pd.DataFrame, rules: Rules) -> pd.DataFrame:
    """The other values, with the parts of one record's address or labelled phone in one row."""
    group_of = {name: group for group in chain(rules.groups, *rules.sets) for name in group}
    parts: dict[tuple[object, str], dict[str, str]] = {}
    for name, value, record in found[["attribute", "value", "record_id"]].to_numpy():
        parts.setdefault((group_of.get(name, name), record), {})[name] = value
    rows = [(", ".join(it.values()), ", ".join(it), record) for (_, record), it in parts.items()]
    return pd.DataFrame(rows, columns=["Value", "Column", "Record"])


def candidate_table(choice: Choice) -> pd.DataFrame:
    """The best candidates, as `charts.candidates` takes them."""
    rows = [(it.value, it.count, it.average_distance, it.chosen) for it in choice.candidates]
    return pd.DataFrame(rows[:_CHARTED], columns=["value", "count", "distance", "chosen"])


def _explain(choice: Choice, pin: str | None, trial: bool = False) -> None:
    lead = "With these costs" if trial else "Without your pin" if pin is not None else "Chosen"
    value = shorten(choice.value, 300) or "(blank)"
    st.html(tag("div", tag("div", lead, kind="ec-muted"), tag("div", value, kind="ec-name")))
    st.text(choice.sentence)
    if choice.candidates:
        alt = "Each candidate's count and average edit distance"
        common.chart(charts.candidates(candidate_table(choice)), alt, stretch=False)
    if choice.rule == Rule.VOTE and len(choice.candidates) > 1:
        common.muted("The chart counts each spelling. Spellings of one value vote together.")
    if len(choice.candidates) > _CHARTED:
        common.muted(f"The best {_CHARTED} of {len(choice.candidates):,} candidates.")
    if choice.left_out:
        common.muted(f"Left out as placeholders: {listed(choice.left_out)}.")


def _pin(view: View, entity: Entity, choice: Choice) -> None:
    name, project, about = choice.attribute, view.project, About((entity.id,))
    if name in entity.pins:
        with st.container(horizontal=True, vertical_alignment="center"):
            pinned = shorten(entity.pins[name], 300) or "(blank)"
            st.html(tag("div", common.pill("Pinned", "good"), pinned))
            view.button("Unpin", partial(project.unpin, entity.id, name), about)
    picked, typed = (view.lasting_key(entity.id, name, it) for it in ("candidate", "typed"))

    def pin(expected: int) -> None:
        value = st.session_state[typed].strip() or st.session_state[picked]
        if value is None:
            raise InputError("Type a value or pick a candidate, then press Pin.")
        project.pin(entity.id, name, value, expected=expected)
        st.session_state.update({typed: "", picked: None})

    # A form sends what was typed along with the click, with or without Enter.
    with st.form(view.lasting_key(entity.id, name, "pin"), border=False):
        st.text_input("Pin a value", placeholder="Type your own", key=typed)
        with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
            st.selectbox(
                "Or pick a candidate",
                [*(it.value for it in choice.candidates), ""],
                format_func=lambda it: it or "(blank)",
                index=None,
                placeholder="Or pick a candidate",
                label_visibility="collapsed",
                key=picked,
            )
            action = view.action("pin", pin, about)
            st.form_submit_button("Pin", icon=":material/keep:", on_click=action)


def _costs(view: View, name: str, now: Costs) -> tuple[float, ...] | None:
    """The four edit costs, if the curator has changed any."""
    with st.expander("Try other edit costs"):
        common.muted(
            "The centroid is the value that is cheapest to turn into the others, letter by letter. "
            "Dear insertions favour the fuller value."
        )
        labels = ("Insert", "Delete", "Substitute", "Copy")
        places = [*st.columns(2), *st.columns(2)]
        costs = tuple(
            place.number_input(
                label, 0.0, None, float(cost), 1.0, "%g", view.lasting_key(name, label, cost)
            )
            for place, label, cost in zip(places, labels, now.as_tuple(), strict=True)
        )
    return None if costs == now.as_tuple() else costs
