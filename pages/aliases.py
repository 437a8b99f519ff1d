from resolver.ui import aliases, shell, widgets

view = shell.workspace("Aliases")
widgets.heading(
    "Aliases",
    "Different words for one thing, learned from records that match on their other columns. "
    "They are evidence for a match, never a match on their own.",
)
aliases.listing(view)
aliases.own(view)
