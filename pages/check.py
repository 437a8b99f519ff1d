from resolver.ui import shell
from resolver.ui.screens import check, curators

view = shell.workspace("Check", resolved=True)
check.page(view)
curators.notice(view)
