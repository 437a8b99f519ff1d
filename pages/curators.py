from resolver.ui import shell
from resolver.ui.screens import curators
from resolver.ui.widgets import common

view = shell.workspace("Curators", resolved=True)
common.heading(
    "Curators",
    "Curators who sign in, or give their names in the sidebar, get different questions. "
    "An answer that contradicts another's decision is kept here.",
)
curators.overlap(view)
curators.disagreements(view)
