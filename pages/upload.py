from resolver.ui import files, shell, upload, widgets

home = shell.lobby()
widgets.heading(
    "Upload a table", "Check that it was read right, then resolve it. Nothing else is needed."
)
if tables := files.tables("upload"):
    upload.new_project(home, tables)
