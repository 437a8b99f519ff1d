from resolver.ui import projects, shell, widgets

home = shell.lobby()
widgets.heading(
    "Entity Curator",
    "Find the records that mean one thing, choose their best values, and export a clean table.",
)
projects.saved(home)
projects.starters(home)
projects.importer(home)
