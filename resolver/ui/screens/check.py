"""The check: records drawn at random, judged by keyboard, with no sign of what the model did."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from resolver.core.wording import counted
from resolver.project import About, CheckItem, Project, Quality
from resolver.text.columns import sentences_of
from resolver.ui.widgets import common, jobs, quality, undo
from resolver.ui.widgets.markup import Html, Span, difference, highlight, shorten, tag
from resolver.ui.widgets.view import View

_DRAWN, _ENOUGH = 200, 60
_CHECK = About(topic="check")
_LETTERS_A_UNIT, _WIDEST, _UNITS_A_LINE, _LONGEST = 16, 4, 10, 400
_SENTENCES_BEFORE = 2
# Ticking stays in the browser, so no key press waits for the server or overtakes another.
_DIGITS_TICK = """<span class="ec-hidden"></span><script>
window.digitsTick ??= addEventListener("keydown", (press) => {
    const typing = press.target.closest?.("textarea, input:not([type=checkbox])");
    const digit = /^(?:Digit|Numpad)(\\d)$/.exec(press.code)?.[1];
    if (typing || press.repeat || press.ctrlKey || press.metaKey || press.altKey) return;
    document.querySelector(`.st-key-check-other-${digit} input`)?.click();
}) ?? true;
</script>"""


def page(view: View) -> None:
    found = view.ask(Project.quality)
    waiting = view.project.check_items(1, hold=True)
    _header(view, found)
    with st.container():
        if found is not None:
            quality.figures(view, found)
    if waiting and not (found and found.out_of_date):
        _progress(found)
        _item(view, waiting[0])
    else:
        _start(view, found)


def _header(view: View, found: Quality | None) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        common.heading("How good is the result?", view.ask(Project.entity_meaning))
        if found is not None and not found.warning:
            learns = view.content.has_model
            label = "Learn from my judgements" if learns else "Resolve with my judgements"
            resolve = view.project.start_resolve
            jobs.button(
                view, label, resolve, icon=":material/school:", disabled=not found.unlearned
            )


def _start(view: View, found: Quality | None) -> None:
    if found is None:
        st.write(
            "A check shows records drawn at random, each beside a few that resemble it. You tick "
            "those that are the same, without being told what was merged. Ten records show a "
            f"result that has gone wrong, and {_ENOUGH} give figures to quote. You can stop at "
            "any time, and your judgements also mend the entities."
        )
    elif not found.out_of_date:
        st.success("Every drawn record has been judged.")
    with st.container(horizontal=True, vertical_alignment="center"):
        start = partial(view.project.start_check, _DRAWN)
        label = "Start a check" if found is None else "Start a new check"
        view.button(label, start, _CHECK, type="primary", icon=":material/casino:")
        if found is not None:
            undo.take_back_answer(view)
            view.link("export", "Download the report")
    if found is not None:
        common.muted("A new check measures the result as it is now, and replaces these figures.")


def _progress(found: Quality | None) -> None:
    judged = found.judged if found else 0
    goal = min(_ENOUGH, judged + found.waiting) if found else _ENOUGH
    text = f"{counted(judged, 'record')} judged. "
    text += "More would narrow the ranges." if judged >= goal else "You can stop at any time."
    st.progress(min(judged / goal, 1.0), text)


def _item(view: View, item: CheckItem) -> None:
    drawn, *others = _cards(view, [item.record_id, *item.others])
    # The keys hold the records, so no tick or second press carries over to the next ones.
    form = view.key_of(_CHECK, common.rows_key([item.record_id, *item.others]))
    keys = {other: f"{form}-{number}" for number, other in enumerate(item.others, 1)}

    def judge(expected: int) -> None:
        same = [other for other, key in keys.items() if st.session_state.get(key)]
        view.project.judge(item.record_id, same, expected=expected)

    skip = partial(view.project.judge, item.record_id, None)
    st.html(_DIGITS_TICK, unsafe_allow_javascript=True)
    with st.form(form, border=False, enter_to_submit=False), st.container(gap="xxsmall"):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(
                f"**Which are the same as the first?** Tick them with the keys 1 to {len(keys)}."
                if keys
                else "There is no other record to compare this one with.",
                width="stretch",
            )
            for label, key, change in (("Next", "N", judge), ("Cannot tell", "K", skip)):
                action = view.action(f"{form}-{label}", change, _CHECK)
                kind: Any = "primary" if change is judge else "secondary"
                st.form_submit_button(label, on_click=action, shortcut=key, type=kind)
        with st.container(key="check-drawn"):
            st.html(drawn)
        for number, (key, card) in enumerate(zip(keys.values(), others, strict=True), 1):
            with st.container(key=f"check-other-{number}", horizontal=True, wrap=False, gap=None):
                st.checkbox(str(number), key=key, width=56)
                st.html(card)
    undo.take_back_answer(view)


def _cards(view: View, record_ids: Sequence[str]) -> list[Html]:
    """The drawn record, then each of the others."""
    found = view.project.records(record_ids)
    if view.content.sentences:
        return [_mention(view, it) for it in found.values.to_dict("records")]
    values = found.values[view.columns]
    shown = [it for it in values if values[it].ne("").any()]
    units = {it: min(values[it].str.len().max() // _LETTERS_A_UNIT + 1, _WIDEST) for it in shown}
    cards = []
    for at, own in enumerate(found.rows.to_dict("records")):
        fields = [_field(view, values[it], at, units[it]) for it in shown]
        origin = tag("div", tag("label", "source"), shorten(own["source"], 30), kind="w1 ec-muted")
        # Where the fields take several lines, the first record's labels are too far away.
        labelled = at == 0 or sum(units.values()) >= _UNITS_A_LINE
        kind = "ec-card labelled" if labelled else "ec-card"
        cards.append(tag("div", *fields, origin if found.rows["source"].any() else "", kind=kind))
    return cards


def _field(view: View, cells: "pd.Series[str]", at: int, units: int) -> Html:
    value, first = cells.iloc[at].strip(), cells.iloc[0]
    carried = cells.name in view.summary.carried
    marked = at and value and first and not carried
    shown = difference(value, first) if marked else shorten(value, _LONGEST) or "–"
    kind = f"w{units}" + " ec-muted" * (carried or not value)
    return tag("div", tag("label", shorten(str(cells.name), 40)), shown, kind=kind)


def _mention(view: View, mention: Mapping[Any, str]) -> Html:
    """A mention in its sentence. Unless it is a name, the sentences before it are needed too."""
    number, before = int(mention["sentence_number"]), ""
    if not mention["name"]:
        texts = sentences_of(view.ask(Project.mentions, mention["document"]).values)
        before = " ".join(texts.get(it, "") for it in range(number - _SENTENCES_BEFORE, number))
    span = Span(int(mention["start"]), int(mention["end"]), "mention")
    place = tag("label", f"{mention['document']}, sentence {number}")
    text = tag("span", before, " ", kind="ec-muted"), highlight(mention["sentence"], [span])
    return tag("div", tag("div", place, *text, kind="w4"), kind="ec-card labelled")
