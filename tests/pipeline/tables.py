"""Tables and comparisons that the pipeline's tests share."""

import numpy as np
import pandas as pd

from resolver import Model, Settings
from resolver.aliases import Dictionary
from resolver.core.progress import silent
from resolver.core.workers import Threads
from resolver.pipeline.preparing import prepare
from resolver.pipeline.stages import Stages
from resolver.pipeline.steps import match
from resolver.samples import people
from resolver.tables.records import Records

COLUMNS = ["name", "born", "address", "town", "phone"]
STRANGERS = [
    ["Nadia Brightwell", "1971-06-14", "4 Tanner Row", "Leith", "0131 496 0211"],
    ["Oscar Lindqvist", "1988-11-02", "77 Ferry Lane", "Perth", "01738 496 803"],
    ["Priya Raman", "1964-03-29", "19 Chapel Wynd", "Leith", "0131 496 0574"],
    ["Tomasz Wrona", "1992-08-17", "230 High Street", "Oban", "01631 496 120"],
    ["Hester Quill", "1955-12-05", "6 Glebe Court", "Perth", "01738 496 377"],
    ["Ibrahim Diallo", "1979-04-23", "51 Shore Road", "Oban", "01631 496 948"],
    ["June Takeda", "1983-09-30", "12 Abbey Close", "Troon", "01292 496 665"],
    ["Felix Amado", "1947-02-11", "88 Station Road", "Troon", "01292 496 032"],
]
DUPLICATES = [
    ["Nadia Brigthwell", "1971-06-14", "4 Tanner Row", "Leith", "0131 496 0211"],
    ["O. Lindqvist", "1988-11-02", "77 Ferry Ln", "Perth", "01738 496 803"],
]


def with_rows(*rows):
    """These rows first, then eight people of whom two are listed twice."""
    return pd.DataFrame([*rows, *STRANGERS, *DUPLICATES], columns=COLUMNS)


def sample_people(rows, seed=0):
    sample = people(rows, seed)
    return Records.from_frame(sample.records, id="record_id"), sample.labels


def matched(records, model=None):
    """A run as far as its scored pairs."""
    prepared = prepare(records, Settings(), Dictionary(), Threads(), Stages(silent))
    return match(prepared, model or Model(), Threads(), Stages(silent))


def partition(labels, ids=None):
    ids = np.arange(len(labels)) if ids is None else np.asarray(ids)
    return {frozenset(group) for _, group in pd.Series(ids).groupby(np.asarray(labels))}
