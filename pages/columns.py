from resolver.ui import columns, shell, widgets

view = shell.workspace("Columns")
widgets.heading("Columns", "What was guessed about each column. You can overrule every guess.")
columns.profiles(view)
columns.rule(view)
columns.settings_file(view)
