from resolver.ui import shell
from resolver.ui.screens import names
from resolver.ui.widgets import common

view = shell.workspace("Names", resolved=True)
common.heading("Names", "Who and what the documents name, the most mentioned first.")
names.page(view)
