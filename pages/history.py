from resolver.ui import history, shell, widgets

view = shell.workspace("History")
widgets.heading("History", "Every step, the newest first. Undo and Redo have no limit.")
history.log(view)
