from resolver.ui import shell
from resolver.ui.screens import curators, names, overview, sources
from resolver.ui.widgets import quality

view = shell.workspace("Overview", resolved=True)
overview.headline(view)
quality.measured(view)
curators.notice(view)
if view.summary.is_text:
    names.leading(view)
overview.advice(view)
overview.next_steps(view)
overview.last_run(view)
sources.figures(view)
overview.strictness(view)
overview.model(view)
