from resolver.ui import shell
from resolver.ui.screens import entity, mentions, values
from resolver.ui.screens.goals import spellings, totals
from resolver.ui.widgets import common, records

view = shell.workspace("One entity", resolved=True)
shown = entity.current(view)
entity.header(view, shown)
records.totals(shown, view.summary.totals)
entity.members(view, shown)

if entity.by_spelling(view):
    panels = {
        "Canonical values": values.panel,
        "Why these spellings": spellings.reasons,
        "Nearest entities": entity.nearest,
        "Its rows": entity.rows,
    }
else:
    values.others(view, shown)
    panels = {
        "Canonical values": values.panel,
        "Why these records": entity.reasons,
        "Similarity": entity.similarity,
        "Nearest entities": entity.nearest,
    }
if view.summary.totals:
    panels = {"Totals": totals.of_entity, **panels}
if view.content.sentences:
    panels = {"In the text": mentions.of_entity, **panels}
common.tabs(panels, "entity-tab", view, shown)
