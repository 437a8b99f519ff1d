from resolver.ui import shell
from resolver.ui.screens import curators, review

view = shell.workspace("Review pairs", resolved=True)
review.header(view)
review.learned(view)
review.question(view)
curators.notice(view)
