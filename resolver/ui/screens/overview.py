"""Where a project stands: its figures, what the last run changed, and how to run it again."""

from dataclasses import replace
from functools import partial

import streamlit as st

from resolver.core.wording import counted, listed, quoted
from resolver.model import Model
from resolver.project import About, Project
from resolver.tables.profiling.goals import party_sentence
from resolver.tables.reading import read_text
from resolver.ui.widgets import changes, common, jobs, notices
from resolver.ui.widgets.jobs import then_resolve
from resolver.ui.widgets.markup import plain
from resolver.ui.widgets.view import View

_PREVIEWED_RECORDS = 20_000
"""In a larger project, the page does not wait for the run that an exact preview may need."""


def headline(view: View) -> None:
    summary = view.summary
    with st.container(horizontal=True, vertical_alignment="center"):
        common.heading(
            summary.name,
            f"{counted(summary.records, 'record')} make {common.entities(summary.entities)}. "
            "Every step is saved as you go, and can be undone.",
        )
        due = summary.settings_changed or summary.decisions_since_run
        jobs.button(
            view,
            "Resolve again",
            view.project.start_resolve,
            type="primary" if due else "secondary",
            icon=":material/refresh:",
            help="Learns from your decisions and keeps every one of them."
            if view.content.has_model
            else "Keeps every one of your decisions.",
        )
    if summary.grouped:
        common.muted(party_sentence(view.project.profiles))
    jobs.failure(view)
    marks = {"Confirmed": summary.confirmed, "Flagged": summary.flagged}
    common.figures({**_figures(view), **marks})


def _figures(view: View) -> dict[str, int]:
    """The size of the result, in the terms of what should come out."""
    summary = view.summary
    if summary.is_text:
        return {
            "Documents": len(view.ask(Project.documents)),
            "Mentions": summary.records,
            "Named entities": len(view.ask(Project.names, linked=False)),
        }
    if summary.reference is not None:
        counts = view.ask(Project.match_counts)
        unmatched = counts.records - counts.matched
        return {"Rows to match": counts.records, "Matched": counts.matched, "Unmatched": unmatched}
    if summary.grouped and not summary.spelled:
        return {"Rows": summary.records, "Entities": summary.entities}
    if summary.spelled:
        found = view.ask(Project.spelling_totals)
        return {
            "Rows": summary.records,
            "Spellings": found.spellings,
            "Clean values": found.entities,
        }
    return {
        "Records": summary.records,
        "Entities": summary.entities,
        "With duplicates": summary.merged,
    }


def advice(view: View) -> None:
    """What would improve the next run."""
    settings = view.project.settings
    if view.content.sentences:
        _reading_notes(view)
    if view.summary.suggest_one_per_source and not settings.one_per_source:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.info(
                "It looks as if no source lists an entity twice. If that is so, saying it "
                "makes the matches much more accurate.",
                icon=":material/lightbulb:",
            )
            change = partial(view.project.configure, replace(settings, one_per_source=True))
            view.button(
                "Keep one record per source", then_resolve(view, change), About(topic="settings")
            )
    if names := [quoted(it) for it in view.project.rule_offers()]:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.info(plain(f"Your pins suggest another rule for {listed(names)}."))
            view.link("columns", "See what it would change")
    if view.summary.run_notes:
        st.info("  \n".join(map(plain, view.summary.run_notes)))
    if view.summary.settings_changed:
        st.info("Settings have changed since the last run. Resolve again to apply them.")


def next_steps(view: View) -> None:
    gain = "improve the whole table" if view.content.has_model else "settle the closest calls"
    review = ("review", "Answer a few questions", f"Ten answers {gain}.")
    steps = (
        ("entities", "Check the doubtful entities", "Split, merge, confirm, and choose values."),
        review,
        ("export", "Export the clean table", "One row an entity, or every record with its id."),
    )
    if view.summary.is_text:
        steps = (
            ("names", "Check the names", "Split a name off, merge, and link to your own list."),
            review,
            ("export", "Export the names", "One row for each entity that has a name."),
        )
    elif view.summary.reference is not None:
        steps = (
            (
                "matches",
                "Check the doubtful matches",
                "Accept, choose another, or search the list.",
            ),
            review,
            ("export", "Export the matches", "Your rows, with their match from the list."),
        )
    elif view.summary.grouped and view.summary.totals:
        steps = (
            ("totals", "See the totals", "The largest first, and what could not be read."),
            ("review", "Answer a few questions", "They start where most money is in doubt."),
            ("export", "Export the totals", "An Excel file in which the totals are numbers."),
        )
    elif view.summary.spelled:
        steps = (
            ("entities", "Check the doubtful spellings", "Take out, move, merge and confirm."),
            review,
            ("export", "Export the mapping", "Each spelling with its clean value, or your rows."),
        )
    for column, (page, label, purpose) in zip(st.columns(3, border=True), steps, strict=True):
        with column, st.container(gap="xxsmall"):
            view.link(page, f"**{label}**")
            common.muted(purpose)


def last_run(view: View) -> None:
    left, right = st.columns([3, 2], gap="large")
    with left:
        st.subheader("What changed last", anchor=False)
        if latest := view.ask(Project.changes):
            changes.report(view, latest)
    with right:
        st.subheader("Entities by size", anchor=False)
        # Altair is slow to import, and the figures above need not wait for it.
        from resolver.ui.widgets import charts

        chart = charts.sizes(view.project.sizes(with_gold=False))
        common.chart(chart, "Number of entities of each size")


@st.fragment
def strictness(view: View) -> None:
    view = view.refreshed()
    st.subheader("Stricter or looser", anchor=False)
    now = round(view.project.settings.threshold * 100)
    left, right = st.columns(2, gap="large")
    wanted = left.slider(
        "Merge records when they are at least this likely to be the same",
        *(min(5, now), max(95, now), now, 5, "%d%%"),
        key=view.lasting_key("threshold", now),
    )
    with right, notices.shown():
        if wanted == now:
            common.muted("Move the slider to see what would change. Your decisions always hold.")
        else:
            _preview(view, wanted / 100)
    with left:
        common.muted(
            "Left is looser: fewer missed duplicates. Right is stricter: fewer wrong merges."
        )
        apply = then_resolve(view, partial(view.project.set_threshold, wanted / 100))
        about = About(topic="next run") if wanted != now else None
        view.button("Apply and resolve again", apply, about, disabled=wanted == now)


def _preview(view: View, threshold: float) -> None:
    current = view.ask(Project.run_is_current)
    if not current and view.summary.records > _PREVIEWED_RECORDS:
        st.info("The project has changed since the last run. Resolve again to see a preview.")
        return
    with st.spinner("Working out what would change"):
        preview = view.ask(Project.preview_threshold, threshold)
    st.text(preview.sentence)
    if not current:
        common.muted("This includes the effect of all that has changed since the last run.")
    if ids := list(preview.examples["entity_id"]):
        key = view.key("preview", threshold)
        changes.table(preview.examples, key, lambda row: view.go("entity", entity=ids[row]))


def _reading_notes(view: View) -> None:
    """Open for documents, where a note may say that a file was skipped or is not English."""
    if notes := view.summary.notes:
        with (
            st.expander("How the files were read", expanded=view.content.sentences),
            st.container(height=200 if len(notes) > 8 else "content", border=False),
        ):
            st.markdown("\n".join(f"- {plain(note)}" for note in notes))


def model(view: View) -> None:
    """How the files were read, and a model from elsewhere."""
    if not view.content.sentences:
        _reading_notes(view)
    if not view.content.has_model:
        return
    with st.expander("Start from a saved model"), notices.shown():
        common.muted("A model exported from another project, or written by `resolver train`.")
        about = About(topic="model")
        file = st.file_uploader("Model file", ["json"], key=view.key_of(about, "model"))
        with st.container(horizontal=True):
            if file is not None:
                saved = Model.from_json(read_text((file.name, file.getvalue())))
                use = partial(view.project.use_model, saved)
                view.button("Use this model", then_resolve(view, use), about, type="primary")
            reset = partial(view.project.use_model, None)
            view.button("Go back to the default model", then_resolve(view, reset), about)
