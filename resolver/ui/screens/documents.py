"""From uploaded documents to a project whose records are mentions."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PurePath

import streamlit as st

from resolver.project import Home, Project
from resolver.project.dictionaries import DictionaryStore, StoredDictionary
from resolver.text import corpus, samples, wordnet
from resolver.text.columns import SETTINGS, no_mentions
from resolver.text.corpus import TextOptions
from resolver.text.mining.keys import scope
from resolver.text.reading.files import SUFFIXES
from resolver.text.reading.tables import TABLE_SUFFIXES
from resolver.text.sieve import PASSES
from resolver.ui import shell
from resolver.ui.widgets import common, navigation
from resolver.ui.widgets.markup import plain

_SYSTEMS = {"sieve": "Everything, by the sieve", "joint": "People, by the joint model"}
_MAY_HOLD_COLUMNS = (".json", ".jsonl", ".ndjson", ".gz", ".zip")


def ready() -> bool:
    """Whether text can be parsed here. If not, say what to install."""
    if problem := corpus.missing():
        st.info("Reading text needs a language model. Tables work without it.")
        st.code(problem, language=None, wrap_lines=True)
    elif lacking := wordnet.missing():
        st.warning(lacking)
    return not problem


def new_project(home: Home) -> None:
    uploads = uploader("documents")
    chosen = options(home.folder, uploads)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        first = PurePath(uploads[0][0]).stem[:150] if uploads else "My documents"
        usual = f"{first} and others" if len(uploads) > 1 else first
        name = st.text_input("Project name", usual, max_chars=200, width=420)
        own = st.button(
            "Find the entities", type="primary", icon=":material/hub:", disabled=not uploads
        )
        sample = st.button("Try the sample documents", icon=":material/play_arrow:")
    navigation.link("dictionary", "Search, prune or mine a dictionary")
    if own:
        project = home.create(name, no_mentions(), settings=SETTINGS)
        project.start_reading(uploads, chosen)
        navigation.go("overview", project=project.key)
    if sample:
        # Its gold names mentions, so these few documents are read before the project is made.
        with common.progress_bar("Reading the documents") as progress:
            records = corpus.read_mentions(samples.documents(), chosen, progress, lambda text: None)
        project = home.create(
            "Documents (sample)", records, settings=SETTINGS, aliases=chosen.heads()
        )
        project.set_gold(samples.gold())
        shell.begin(project)


def uploader(key: str) -> list[tuple[str, bytes]]:
    label = "PDF, Word, web pages, plain text, a table with a column of text, JSON, CoNLL, or a zip"
    return common.contents(
        st.file_uploader(label, list(SUFFIXES), accept_multiple_files=True, key=key)
    )


def options(
    home: Path, uploads: Sequence[tuple[str, bytes]], project: Project | None = None
) -> TextOptions:
    """The form starts from the options with which a `project` read its latest documents."""
    earlier = (project and project.reading_options()) or TextOptions()
    stored = [it for it in DictionaryStore(home).all() if it.status().state == "done"]
    usual = _dictionary_of(project, stored) if project else stored[0]
    if usual is None:
        st.warning("This project's dictionary is no longer here. Choose another below.")
    text_column = name_column = None
    if any(name.lower().endswith((*TABLE_SUFFIXES, *_MAY_HOLD_COLUMNS)) for name, _ in uploads):
        with st.container(horizontal=True):
            text_column = st.text_input(
                "In a table or JSON, the column of text", placeholder="The one with most words"
            )
            name_column = st.text_input(
                "The column that names each document", placeholder="doc, id, name or title"
            )
    with st.expander("How mentions are linked", expanded=usual is None):
        system = st.radio(
            "Link",
            list(_SYSTEMS),
            list(_SYSTEMS).index(earlier.system),
            format_func=lambda it: _SYSTEMS[it],
            horizontal=True,
        )
        labels = common.distinct({it: it.name for it in stored})
        dictionary = st.selectbox(
            "Dictionary",
            stored,
            stored.index(usual or stored[0]),
            format_func=labels.__getitem__,
            width=420,
        )
        summaries = "\n".join(f"- **{plain(it.name)}**: {plain(it.summary)}" for it in PASSES)
        without = st.multiselect(
            "Passes to turn off", [it.name for it in PASSES], earlier.without, help=summaries
        )
        given = st.checkbox("Use the mentions that the CoNLL files mark, instead of finding them")
    untouched = dictionary.is_shipped and not dictionary.is_pruned
    return replace(
        earlier,
        people_model=earlier.people_model if system == earlier.system else None,
        system=system,
        without=tuple(without),
        dictionary=None if untouched else dictionary.path,
        gold_mentions=given,
        text_column=text_column or None,
        name_column=name_column or None,
    )


def _dictionary_of(project: Project, stored: list[StoredDictionary]) -> StoredDictionary | None:
    """The project's dictionary, though it was pruned or moved since. The shipped one is first."""
    if earlier := project.reading_options():
        folder = earlier.dictionary.parent.name if earlier.dictionary else stored[0].folder.name
        return next((it for it in stored if it.folder.name == folder), None)
    # A project that did not keep its options still has its dictionary's pairs of heads.
    aliases = project.aliases()
    own = set(aliases.loc[aliases["scope"] == scope(1), ["left", "right"]].itertuples(False, None))
    if not own:
        return stored[0]
    unshared = {it: own ^ {(p.left, p.right) for p in it.read().level(1)} for it in stored}
    nearest = min(stored, key=lambda it: len(unshared[it]))
    return nearest if len(unshared[nearest]) < len(own) else None
