"""A small table whose entities any sound resolver finds, and ways to look at a project."""

import dataclasses

import pandas as pd

COLUMNS = ["id", "name", "street", "city", "phone"]
ROWS = [
    ("a1", "Annabel Whitfield", "12 Harbour Lane", "Bristol", "0117 496 0123"),
    ("a2", "Annabel Whitfield", "12 Harbour Lane", "Bristol", "0117 496 0123"),
    ("a3", "Anabel Whitfield", "12 Harbour Lane", "Bristol", "0117 496 0123"),
    ("b1", "Bartholomew Okafor", "7 Mill Road", "Leeds", "0113 496 0871"),
    ("b2", "Bartholomew Okafor", "7 Mill Rd", "Leeds", "0113 496 0871"),
    ("c1", "Céline Duquesne", "45 Abbey Walk", "York", "01904 496 554"),
    ("c2", "Celine Duquesne", "45 Abbey Walk", "York", "01904 496 554"),
    ("d1", "Dmitri Volkonsky", "3 Castle Street", "Dover", "01304 496 902"),
    ("f1", "Farida Haddad", "88 Orchard Way", "Derby", "01332 496 310"),
    ("g1", "Gustav Lindqvist", "21 Quarry Hill", "Perth", "01738 496 645"),
]
GROUPS = "a1 a2 a3|b1 b2|c1 c2|d1|f1|g1"


def frame(rows=ROWS):
    return pd.DataFrame(rows, columns=COLUMNS)


def groups(project):
    """The entities as text: records by spaces, entities by bars."""
    members = project.clusters().groupby("entity_id")["record_id"]
    return "|".join(sorted(" ".join(sorted(ids)) for _, ids in members))


def entity_ids(project):
    return dict(project.clusters()[["record_id", "entity_id"]].to_numpy())


def everything(project):
    """All that undo has to restore."""
    summary = dataclasses.replace(project.summary(), revision=0, redo=None)
    return (
        summary,
        project.settings,
        project.export_bytes("clusters"),
        project.browse(limit=None).frame().to_csv(),
        project.questions(5) if summary.resolved else None,
    )
