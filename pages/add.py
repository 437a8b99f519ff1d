from resolver.ui import additions, shell, widgets

view = shell.workspace("Add records", resolved=True)
widgets.heading(
    "Add records",
    "New records join existing entities or found new ones. Ids, decisions and pins stay.",
)
additions.report(view)
if view.summary.is_text:
    additions.documents(view)
else:
    additions.tables(view)
