"""What surrounds every page: the sidebar, the open project, notices and the running job."""

from typing import TYPE_CHECKING

import streamlit as st

from resolver.errors import ResolverError
from resolver.project import Home
from resolver.ui.widgets import common, curator, navigation, notices
from resolver.ui.widgets.markup import shorten, tag

# The first page uses this module, and must not wait for pandas and the engine.
if TYPE_CHECKING:
    from resolver.project import Project
    from resolver.ui.widgets.view import View

_OPEN = "open.project"
# The second click of a double click may land on whatever button the first one put in its place.
_SINGLE_CLICKS = """<span class="ec-hidden"></span><script>
window.singleClicks ??= addEventListener("click", (click) => {
    if (click.detail === 2 && click.target.closest(".stButton")) click.stopPropagation();
}, true) ?? true;
</script>"""
# Streamlit's shortcuts would press the buttons behind an open dialog.
_NO_KEYS_BEHIND_DIALOGS = """<span class="ec-hidden"></span><script>
window.noKeysBehind ??= ["keydown", "keyup"].map((kind) => addEventListener(kind, (press) => {
    const plain = press.key?.trim().length === 1 && !press.target.closest?.("input, textarea");
    if (plain && document.querySelector("[data-testid=stDialog]")) press.stopImmediatePropagation();
}, true));
</script>"""


def lobby() -> Home:
    """Begin a page that needs no project."""
    home = Home(who=curator.who())
    _sidebar(_open(home, st.session_state.get(_OPEN), quiet=True))
    notices.deliver()
    return home


def open_project() -> "View | None":
    """On a page that began with `lobby`, the project that the sidebar shows."""
    return _open(Home(who=curator.who()), st.session_state.get(_OPEN), quiet=True)


def workspace(title: str, *, resolved: bool = False, or_empty: bool = False) -> "View":
    """Begin a page about the open project, or show the step that has to come first and stop."""
    from resolver.ui.widgets import jobs

    home = Home(who=curator.who())
    view = _open(home, st.query_params.get("project") or st.session_state.get(_OPEN))
    _sidebar(view)
    notices.deliver()
    if view is None:
        st.title(title)
        st.info("No project is open. Open one, try a sample, or upload a table of your own.")
        navigation.link("projects", "Choose a project or a sample")
        navigation.link("upload")
        st.stop()
    if st.query_params.get("project") != view.project.key:
        st.query_params["project"] = view.project.key
    running = jobs.banner(view)
    if resolved and not (view.summary.resolved or (or_empty and not view.summary.records)):
        st.title(title)
        jobs.first_run(view, running)
        st.stop()
    return view


def begin(project: "Project") -> None:
    """Resolve a new project, and go to watch it."""
    with notices.caught():
        project.start_resolve()
    navigation.go("overview", project=project.key)


def _open(home: Home, key: str | None, quiet: bool = False) -> "View | None":
    st.session_state[_OPEN] = None
    if not key:
        return None
    from resolver.ui.widgets.view import View

    try:
        project = home.open(key)
        view = View(project, project.summary())
    except ResolverError as error:
        if not quiet:
            notices.warn(error)
        return None
    st.session_state[_OPEN] = key
    return view


def _sidebar(view: "View | None") -> None:
    st.html(_SINGLE_CLICKS + _NO_KEYS_BEHIND_DIALOGS, unsafe_allow_javascript=True)
    with st.sidebar, st.container(gap="xsmall"):
        st.logo(navigation.LOGO.with_name("wordmark.svg"), size="large", icon_image=navigation.LOGO)
        for page in ("projects", "upload", "documents"):
            navigation.link(page)
        if view is not None:
            _project_menu(view)
        if who := navigation.visitor():
            st.space()
            common.muted(f"Signed in as {who}")
            st.button("Sign out", icon=":material/logout:", type="tertiary", on_click=st.logout)
        elif view is not None:
            st.space("xsmall")
            curator.name_field()


def _project_menu(view: "View") -> None:
    from resolver.ui.widgets import undo

    summary = view.summary
    st.space("xsmall")
    st.html(tag("div", shorten(summary.name, 60), kind="ec-name"))
    goals = ["matches"] * (summary.reference is not None) + ["totals"] * bool(summary.totals)
    first = ("overview", *goals, *["names"] * summary.is_text, "entities")
    for page in (*first, *view.content.pages, "review", "check", "compare", "export"):
        view.link(page)
    st.space("xsmall")
    for page in (
        "columns",
        "aliases",
        *["dictionary"] * summary.is_text,
        "add",
        "curators",
        "history",
    ):
        view.link(page)
    st.space("xsmall")
    with st.container(horizontal=True, gap="xsmall"):
        undo.undo_button(view)
        undo.redo_button(view)
    if summary.undo:
        by = "you" if summary.undo_by == view.project.who else summary.undo_by
        # A second curator must not see the answer that they are about to be asked for.
        hidden = by != "you" and summary.undo_action == "answer" and view.project.overlap()
        common.muted(f"Saved by {by}: {'an answer' if hidden else shorten(summary.undo, 140)}")
