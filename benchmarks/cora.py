"""The three systems, cross-validated on Cora, beside table 2 of Wick and others (2009).

    python -m benchmarks.cora DATA

Each fold is resolved on its own by a model trained on the others, and the counts are pooled.
The labels were aligned to the records by script and there are five folds, not the paper's three,
so the paper's figures are a guide and not a like-for-like result.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.sets import SETS
from resolver.joint.agglomerate import BATCHED, EXHAUSTIVE
from resolver.joint.system import System
from resolver.metrics import Scores, score
from resolver.pipeline import run, train
from resolver.tables.reading import read_table

PAPER = {"paper: joint": (94.7, 94.7, 98.3), "paper: mention-only": (85.8, 89.3, 97.3)}
ONE_AT_A_TIME = "joint, one merge a round"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds records/")
    data, cora = parser.parse_args().data, SETS[0]
    records, gold = cora.load(data)
    folds = read_table(data / "records" / cora.name / "folds.csv").frame
    fold = folds.set_index("record_id")["fold"].reindex(records.ids).to_numpy()
    scores: dict[str, list[Scores]] = {name: [] for name in (*System, ONE_AT_A_TIME)}
    for held_out in np.unique(fold):
        seen, unseen = np.flatnonzero(fold != held_out), np.flatnonzero(fold == held_out)
        for system in System:
            model = train(records.take(seen), gold[seen], system=system)
            searches = {system.value: BATCHED}
            if system is System.JOINT:
                searches[ONE_AT_A_TIME] = EXHAUSTIVE
            for name, search in searches.items():
                found = run(records.take(unseen), model=model, search=search)
                scores[name].append(score(found.labels, gold[unseen]))
    pooled = {str(name): Scores.total(own) for name, own in scores.items()}
    pooled["default model, no labels"] = score(run(records).labels, gold)
    rows = {
        name: (100 * it.pairwise.f1, 100 * it.bcubed.f1, 100 * it.muc.f1)
        for name, it in pooled.items()
    }
    table = pd.DataFrame(rows | PAPER, index=["pairwise F1", "B-cubed F1", "MUC F1"]).T
    print(table.to_string(float_format="%.1f"))


if __name__ == "__main__":
    main()
