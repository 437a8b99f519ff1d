"""Downloads. A file is made only when it is asked for."""

from dataclasses import dataclass, replace
from functools import partial

import streamlit as st

from resolver.canonical.result_tables import TABLES
from resolver.core.wording import counted, listed, quoted
from resolver.project import Project, folders
from resolver.project.views.exports import WORKBOOK, NotShown
from resolver.project.views.overview import Summary
from resolver.tables.changes import CHANGES
from resolver.tables.references.columns import may_be_references
from resolver.tables.writing.files import SHEET_ROWS
from resolver.tables.writing.formats import Format
from resolver.text.names import NAMES
from resolver.ui.screens import database_export
from resolver.ui.screens.goals import matches, spellings
from resolver.ui.screens.projects import file_stem
from resolver.ui.widgets import common, notices
from resolver.ui.widgets.markup import plain, tag
from resolver.ui.widgets.view import View

_FORMATS = {"CSV": "csv", "Excel": "xlsx", "Parquet": "parquet", "JSON lines": "jsonl"}
_REFERENCE_FORMATS = {"RIS": "ris", "BibTeX": "bib"}
_REPORT = "report"
_FILES = {name: (it.title, it.purpose) for name, it in TABLES.items()} | {
    NAMES: ("Names", "Each entity that has a name, with its other names and any row of your list."),
    CHANGES: ("Changes", "The entities that are new, gone or changed since the last whole export."),
    _REPORT: ("Report", "One web page to hand on: what was read, the check, and who decided what."),
    "log": ("Decision log", "What was decided, when, and by whom."),
    "model": ("Model", "What was learned here, as JSON, for another project or the command line."),
    WORKBOOK: ("Workbook", "One Excel file with every table of the result, each on its own sheet."),
}
_MATCHED = "Your rows, each with the id and the cells of its match in the list."
_COUNTED_AT_ONCE, _LARGE = 20_000, 100_000


@dataclass(frozen=True)
class _Wishes:
    format: Format
    confirmed_only: bool
    guard: bool
    to_disk: bool
    fits_excel: bool = False


def downloads(view: View) -> None:
    """The one file that the goal calls for, and the others on request."""
    main = _main_file(view.summary)
    wishes = _wishes(view, "Excel" if main == "totals" else "CSV")
    _card(view, main, wishes, primary=True)
    if main == "totals":
        _about_totals(view)
    elif main == "cleaned":
        common.muted(matches.totals(view))
    elif main == NAMES:
        _card(view, "entities", wishes)
    elif main == "mapping":
        common.muted(spellings.totals(view))
    elif found := _counted(view, wishes.confirmed_only):
        _not_shown(found)
        wishes = replace(wishes, fits_excel=found.fits_workbook)
    # Where the rows are events, each one survives, and that file says nothing.
    unwanted = (main, *["survivors"] * view.summary.grouped, *["entities"] * (main == NAMES))
    _card(view, _REPORT, wishes)
    with st.expander("Other files"):
        for what in (WORKBOOK, *view.ask(Project.table_names), CHANGES, "log", "model"):
            if what not in unwanted:
                _card(view, what, wishes)
    database_export.form(view, wishes.confirmed_only)


def _main_file(summary: Summary) -> str:
    if summary.is_text:
        return NAMES
    if summary.reference is not None:
        return "cleaned"
    if summary.grouped and summary.totals:
        return "totals"
    return "mapping" if summary.spelled else "entities"


def _about_totals(view: View) -> None:
    by = view.project.settings.by
    parts = f", broken down by {quoted(by)}" if by else ""
    with st.container(horizontal=True, vertical_alignment="center"):
        common.muted(f"Totals of {listed([quoted(it) for it in view.summary.totals])}{parts}.")
        view.link("columns", "Change that")
    for name in view.summary.totals:
        if unread := view.ask(Project.unread_records, name, limit=0).total:
            said = f"{counted(unread, 'amount')} in {quoted(name)} could not be read."
            st.warning(plain(f"{said} The column unread_count shows where."))


def _card(view: View, what: str, wishes: _Wishes, primary: bool = False) -> None:
    title, purpose = _FILES[what]
    if what == "cleaned" and view.summary.reference is not None:
        title, purpose = "Matched rows", _MATCHED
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


def _wishes(view: View, usual: str) -> _Wishes:
    summary = view.summary
    columns = [it.name for it in view.project.profiles]
    formats = _FORMATS | (_REFERENCE_FORMATS if may_be_references(columns) else {})
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        chosen = st.segmented_control("Format", list(formats), default=usual, required=True)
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


def _surely_fits(view: View, what: str, wishes: _Wishes) -> bool:
    if what == "totals":
        return view.summary.records * len(view.summary.totals) < SHEET_ROWS
    return what == WORKBOOK and wishes.fits_excel


def _download(view: View, what: str, title: str, wishes: _Wishes, primary: bool) -> None:
    project = view.project
    suffix = {"model": "json", _REPORT: "html", WORKBOOK: "xlsx"}.get(what) or wishes.format.of(
        what
    )
    confirmed = "confirmed-" * (wishes.confirmed_only and what not in ("log", "model", _REPORT))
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
    if what == _REPORT:
        offer(project.report, mime="text/html")
    elif wishes.to_disk:
        if st.button(f"Write {title}", width=240):
            path = folders.create(folders.exports_of(project.path)) / name
            with st.spinner("Writing"):
                common.muted(f"Written to {project.export(what, path, None, **options)}")
    elif suffix == "xlsx" and not _surely_fits(view, what, wishes):
        # A deferred download cannot show a message, and a table may not fit in a workbook.
        place = st.empty()
        if place.button(f"Prepare {title}", icon=":material/table:", width=240):
            with place:
                with st.spinner("Making the workbook"):
                    workbook = content()
                offer(workbook)
    else:
        offer(content)
