"""Write a project's tables to a database."""

import streamlit as st

from resolver.core.wording import counted
from resolver.tables.changes import changes_sentence
from resolver.tables.writing.destinations import ToDatabase
from resolver.ui.widgets import databases, notices
from resolver.ui.widgets.markup import plain
from resolver.ui.widgets.view import View


def form(view: View, confirmed_only: bool) -> None:
    key = view.lasting_key("out-db")
    fold = st.expander("Write the tables to a database", key=key, on_change="rerun")
    if not fold.open:
        return
    with fold, notices.shown():
        url = databases.connection(key)
        prefix = st.text_input(
            "Start each table's name with",
            "curated_",
            key=f"{key}-prefix",
            help="Only tables that Entity Curator wrote are ever replaced.",
            width=420,
        )
        moves = not confirmed_only and st.checkbox(
            "Count later changes from this export",
            key=f"{key}-baseline",
            help="As resolver export does. Leave it off if another system follows the changes.",
        )
        if st.button("Write the tables", type="primary", disabled=url is None) and url:
            to = ToDatabase(url, prefix)
            with st.spinner("Writing"):
                done = view.project.export_all(
                    to, confirmed_only=confirmed_only, move_baseline=moves
                )
            st.success(plain(f"{counted(len(done.tables), 'table')} written to {to}."))
            if not done.is_first:
                st.text(f"Changed entities: {changes_sentence(done.changes)}.")
            for note in done.notes:
                st.warning(plain(note))
