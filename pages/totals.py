import streamlit as st

from resolver.ui import shell
from resolver.ui.screens.goals import totals
from resolver.ui.widgets import common

view = shell.workspace("Totals", resolved=True)
common.heading("Totals", "How much each entity comes to. Every row counts once.")
if view.summary.totals:
    totals.answer(view)
else:
    st.info("No column is added up in this project.")
    view.link("columns", "Choose what to add up")
