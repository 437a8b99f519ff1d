"""Canonical values on gold clusters, with no options, beside three fixed rules.

    python benchmarks/canonical.py --data FOLDER

A cell is disputed if its entity's records hold two or more values and its true value is known. It
is right if the chosen value equals the true one; for `books`, if both have the same set of words of
two or more letters.
"""

import argparse
import re
import time
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import curator
from resolver.canonical import Canonical, Rules, canonicalize, fit_rules
from resolver.canonical.rules import ColumnRule
from resolver.constraints import Constraints
from resolver.core.arrays import Strings
from resolver.model import Model
from resolver.samples.bundled import SAMPLES
from resolver.settings import Costs, Rule, Settings
from resolver.tables.normalising.forms import normalise
from resolver.tables.profile import profile
from resolver.tables.reading import read_table
from resolver.tables.records import Records

TARGETS = {"books": 88.0, "febrl3": 89.0, "historical_50k": 94.5}
FIXED = {
    "vote": ColumnRule(Rule.VOTE),
    "centroid 1,1,1,0": ColumnRule(Rule.CENTROID, Costs(1, 1, 1, 0)),
    "centroid 3,1,2,0": ColumnRule(Rule.CENTROID, Costs(3, 1, 2, 0)),
}


def measure(folder: Path) -> dict[str, float]:
    """One set's disputed cells, the percentage right under each rule, and our CPU seconds."""
    frame, gold, true = (
        pd.read_csv(folder / f"{name}.csv", dtype=str, keep_default_na=False)
        for name in ("records", "gold", "canonical")
    )
    records = Records.from_frame(frame, "record_id", "source" if "source" in frame else None)
    labels, entities = pd.factorize(gold.set_index("record_id")["entity_id"].reindex(records.ids))
    true = true.set_index("entity_id").reindex(entities, fill_value="")
    truth = {str(name): true[name].to_numpy(object) for name in true}
    by_words = folder.name == "books"

    started = time.process_time()
    profiles = profile(records)
    ours = canonicalize(records, labels, profiles, fit_rules(records, labels, profiles))
    seconds = time.process_time() - started
    judged = _judge(ours, truth, by_words)
    figures = {"cells": len(judged), "no options": 100 * sum(judged) / len(judged)}
    for name, rule in FIXED.items():
        fixed = canonicalize(records, labels, profiles, Rules(dict.fromkeys(truth, rule)))
        figures[name] = 100 * sum(_judge(fixed, truth, by_words)) / len(judged)
    return figures | {"CPU seconds": seconds}


def report(data: Path) -> pd.DataFrame:
    """Print and return the figures of each set; `data` holds records/<set>/ or is that folder."""
    root = data / "records" if (data / "records").is_dir() else data
    rows = {name: measure(root / name) | {"target": target} for name, target in TARGETS.items()}
    table = pd.DataFrame.from_dict(rows, orient="index")
    print("Canonical values: % of disputed cells right, on gold clusters")
    print(table.round(1).to_string())
    print("The joint step's value is the exported one: % of disputed cells")
    for name in SAMPLES:
        cells, same = joint_agreement(name)
        print(f"{name:16}{cells:7,} cells {100 * same / cells:6.1f}")
    return table


def joint_agreement(name: str) -> tuple[int, int]:
    """On a sample's result: the disputed cells, and those where the joint step has the same value.

    Values are compared in their normalised forms, in the columns that are evidence.
    """
    records = Records.from_frame(read_table(SAMPLES[name].records_path).frame, "record_id")
    matched = curator.matched(curator.prepared(records, Settings()), Model.default())
    found = curator.resolved(matched, Constraints())
    rules = fit_rules(records, found.labels, found.profiles)
    exported = canonicalize(records, found.labels, found.profiles, rules)
    labels, joint = found.labels[matched.prepared.order], matched.merge_scorer.features.canonicalize
    rows = np.argsort(labels, kind="stable")
    texts = np.append(joint.table.texts, "")[joint(labels[rows], rows, labels.max() + 1)]
    cells = same = 0
    for column, own in zip(joint.table.profiles, texts.T, strict=True):
        disputed = exported.disputed[column.name]
        cells += disputed.sum()
        same += (normalise(list(exported.values[column.name]), column) == own)[disputed].sum()
    return int(cells), int(same)


def _judge(canonical: Canonical, truth: dict[str, Strings], by_words: bool) -> list[bool]:
    def words(text: str) -> set[str]:
        return set(re.findall(r"[^\W\d_]{2,}", text.lower()))

    return [
        words(value) == words(true) if by_words else value == true
        for name, column in truth.items()
        for value, true, disputed in zip(
            canonical.values[name], column, canonical.disputed[name], strict=True
        )
        if disputed and true
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of labelled sets")
    report(parser.parse_args().data)
