from resolver.ui import export, shell, widgets

view = shell.workspace("Export", resolved=True)
widgets.heading("Export", "Your entities as they stand now, with every decision applied.")
export.downloads(view)
