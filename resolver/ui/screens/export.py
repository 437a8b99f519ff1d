"""Downloads. A file is made only when it is asked for."""

from dataclasses import dataclass, replace
from functools import partial

import streamlit as st

from resolver.canonical.results import TABLES
from resolver.core.wording import counted
from resolver.project import Project
from resolver.project.views.exports import WORKBOOK, NotShown
from resolver.tables.changes import CHANGES
from resolver.tables.references.columns import may_be_references
from resolver.tables.writing.formats import Format
from resolver.ui.screens import database_export
from resolver.ui.screens.goals import matches, spellings
from resolver.ui.screens.projects import file_stem
from resolver.ui.widgets import common, notices
from resolver.ui.widgets.markup import plain, tag
from resolver.ui.widgets.view import View

_FORMATS = {"CSV": "csv", "Excel": "xlsx", "Parquet": "parquet", "JSON lines": "jsonl"}
_REFERENCE_FORMATS = {"RIS": "ris", "BibTeX": "bib"}
_FILES = {name: (it.title, it.purpose) for name, it in TABLES.items()} | {
    CHANGES: ("Changes", "The entities that are new, gone or changed since the last whole export."),
    "log": ("Decision log", "What was decided, when, and by whom."),
    "model": ("Model", "What was learned here, as JSON, for another project or the command line."),
    WORKBOOK: ("Workbook", "One Excel file with every table of the result, each on its own sheet."),
}
# What a user may want to do next, and the files for it, the main one first.
_SPELLINGS_STEP = "Replace each spelling with its clean value"
_NEXT_STEPS = {
    "Give each row the id of its match in the list": ("links", "cleaned"),
    _SPELLINGS_STEP: ("mapping", "cleaned", "entities"),
    "Work with one clean row for each entity": ("entities", "other_values"),
    "Keep my rows, with the clean values beside them": ("cleaned",),
    "Merge the duplicates in the system that they came from": ("survivors",),
    "See where each entity was found": ("sources", "source_counts", "overlap"),
    "Check how the result came about": ("provenance", "log"),
}
_COUNTED_AT_ONCE, _LARGE = 20_000, 100_000


@dataclass(frozen=True)
class _Wishes:
    format: Format
    confirmed_only: bool
    guard: bool
    to_disk: bool
    fits_excel: bool = False


def downloads(view: View) -> None:
    names = [*view.ask(Project.table_names), CHANGES, "log", "model"]
    steps = [step for step, files in _NEXT_STEPS.items() if files[0] in names]
    if not view.summary.spelled:
        steps.sort(key=lambda it: it == _SPELLINGS_STEP)
    step = st.radio("What do you want to do next?", steps, key=view.lasting_key("next step"))
    wishes = _wishes(view)
    first = [it for it in _NEXT_STEPS[step] if it in names]
    for what in first:
        _card(view, what, wishes, primary=what == first[0])
    if first[0] == "links":
        common.muted(matches.totals(view))
    elif first[0] == "mapping":
        common.muted(f"{spellings.totals(view)} “Entities” has each value's rows and totals.")
    elif found := _counted(view, wishes.confirmed_only):
        _not_shown(found)
        wishes = replace(wishes, fits_excel=found.fits_workbook)
    database_export.form(view, wishes.confirmed_only)
    st.subheader("Other files", anchor=False)
    for what in (WORKBOOK, *(it for it in names if it not in first)):
        _card(view, what, wishes)


def _card(view: View, what: str, wishes: _Wishes, primary: bool = False) -> None:
    title, purpose = _FILES[what]
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.html(tag("div", tag("div", title, kind="ec-name"), tag("div", purpose, kind="ec-muted")))
        with notices.shown():
            _download(view, what, title.lower(), wishes, primary)


def _counted(view: View, confirmed_only: bool) -> NotShown | None:
    """What the rows leave out. A large project counts that only when asked."""
    if view.summary.records >= _COUNTED_AT_ONCE and not st.toggle(
        "Count the values that the entities' rows leave out", key=view.key("count")
    ):
        return None
    with st.spinner("Counting the other values"):
        return view.ask(Project.not_shown, confirmed_only=confirmed_only)


def _not_shown(found: NotShown) -> None:
    for note in found.notes:
        st.warning(plain(note))
    if not found.other_values:
        common.muted("The entities' rows leave out no value, other than spellings.")
        return
    total = counted(sum(found.other_values.values()), "value")
    common.muted(f"The entities' rows leave out {total}. “Other values” has them, by column:")
    pills = (common.pill(f"{name}: {count:,}") for name, count in found.other_values.items())
    st.html(tag("div", *pills))


def _wishes(view: View) -> _Wishes:
    summary = view.summary
    columns = [it.name for it in view.project.profiles]
    formats = _FORMATS | (_REFERENCE_FORMATS if may_be_references(columns) else {})
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        chosen = st.segmented_control("Format", list(formats), default="CSV", required=True)
        which = st.segmented_control(
            "Entities",
            [False, True],
            default=False,
            required=True,
            format_func=lambda only: (
                f"Confirmed only ({summary.confirmed:,})" if only else f"All ({summary.entities:,})"
            ),
        )
        guard = chosen not in ("CSV", *_REFERENCE_FORMATS) or st.checkbox(
            "Guard against formulas",
            True,
            help="A cell that a spreadsheet would run as a formula gets a leading apostrophe.",
        )
        to_disk = summary.records >= _LARGE and st.checkbox(
            "Write to the projects folder",
            help="A download is held in memory. A file in the folder is written piece by piece.",
        )
    if chosen in _REFERENCE_FORMATS:
        common.muted(f"The entities are written as {chosen}, and the other tables as CSV.")
    return _Wishes(Format(formats[chosen]), which, guard, to_disk)


def _download(view: View, what: str, title: str, wishes: _Wishes, primary: bool) -> None:
    project = view.project
    suffix = {"model": "json", WORKBOOK: "xlsx"}.get(what) or wishes.format.of(what)
    confirmed = "confirmed-" * (wishes.confirmed_only and what not in ("log", "model"))
    name = f"{file_stem(view.summary.name)}-{confirmed}{what}.{suffix}"
    # Without a byte order mark, Excel misreads the accents in a CSV file.
    options = {"confirmed_only": wishes.confirmed_only, "guard": wishes.guard, "bom": True}
    content = partial(project.export_bytes, what, wishes.format.of(what), **options)
    offer = partial(
        st.download_button,
        f"Download {title}",
        file_name=name,
        on_click="ignore",
        icon=":material/download:",
        type="primary" if primary else "secondary",
        width=240,
    )
    if wishes.to_disk:
        if st.button(f"Write {title}", width=240):
            path = project.path.parent / "exports" / project.key / name
            path.parent.mkdir(parents=True, exist_ok=True)
            with st.spinner("Writing"):
                common.muted(f"Written to {project.export(what, path, None, **options)}")
    elif suffix == "xlsx" and not (what == WORKBOOK and wishes.fits_excel):
        # A deferred download cannot show a message, and a table may not fit in a workbook.
        place = st.empty()
        if place.button(f"Prepare {title}", icon=":material/table:", width=240):
            with place:
                with st.spinner("Making the workbook"):
                    workbook = content()
                offer(workbook)
    else:
        offer(content)
