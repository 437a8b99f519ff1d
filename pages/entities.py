from resolver.ui import browse, shell, widgets

view = shell.workspace("Entities", resolved=True)
widgets.heading(
    "Entities",
    "Each entity gathers the records that mean one thing. Confirm it, or open it to put it right.",
)
browse.results(view, browse.filters(view))
