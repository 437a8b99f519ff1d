from resolver.ui import mentions, shell, widgets

view = shell.workspace("Mentions", resolved=True)
widgets.heading("Mentions", "Each document, with the mentions of one entity in one colour.")
mentions.reader(view)
