from resolver.ui import documents, shell, widgets

home = shell.lobby()
widgets.heading(
    "Upload documents",
    "Find who and what your texts mention, join the mentions across documents, "
    "and curate them like any table.",
)
if documents.ready():
    documents.new_project(home)
