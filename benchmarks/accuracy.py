"""Accuracy on the public sets, each with pretrained weights that never saw it.

python -m benchmarks.accuracy DATA [--parts PART...] [--sets NAME...]
"""

import argparse
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import canonical, cora, curator
from benchmarks.sets import LOOKUPS, SETS, TEN, TWELVE, PublicSet
from benchmarks.variations import VARIATIONS, weather
from resolver.clustering.system import System
from resolver.constraints import Constraints
from resolver.metrics import pairwise
from resolver.pipeline import Resolution, run
from resolver.pipeline.confidence import is_right
from resolver.pipeline.steps import Matched
from resolver.tables.records import Records

LARGE_ENTITIES = ("affiliations", "patentsview_inventors", "historical_50k", "cora_134")
WRONG = 5
Figures = dict[str, float | None]


class Trial:
    """One set, and the runs that several parts of the report share."""

    def __init__(self, public: PublicSet, data: Path) -> None:
        self.public, self.model = public, public.model()
        self.records, self.gold = public.load(data)

    @cached_property
    def matched(self) -> Matched:
        return curator.matched(self.records, self.public.settings, self.model)

    @cached_property
    def found(self) -> Resolution:
        return curator.resolved(self.matched, Constraints())

    def f1(self, found: Resolution) -> float:
        return 100 * pairwise(found.labels[: len(self.gold)], self.gold).f1

    def run(self, records: Records, one_per_source: bool) -> Resolution:
        settings = replace(self.public.settings, one_per_source=one_per_source)
        return run(records, settings, model=self.model)


def no_answers(trial: Trial) -> Figures:
    """Pairwise F1, and the percentages of confidence and of records in the right entity"""
    found, mention_only = trial.found, trial.matched.fitted.model.with_system(System.MENTION_ONLY)
    return {
        "best peer": trial.public.best_peer,
        "F1": trial.f1(found),
        "mention-only": trial.f1(
            curator.resolved(trial.matched.with_model(mention_only), Constraints())
        ),
        "confidence": 100 * float(found.confidence.mean()),
        "right": 100 * float(is_right(found.labels, trial.gold).mean()),
    }


def steadiness(trial: Trial) -> Figures:
    """The change in F1 under what says nothing new. Copies run without one per source"""
    once, changes = trial.public.one_per_source, Figures()
    for name, vary in VARIATIONS.items():
        if (varied := vary(trial.records)) is not None:
            free = once and len(varied) > len(trial.records)
            before = trial.run(trial.records, False) if free else trial.found
            changes[name] = trial.f1(trial.run(varied, once and not free)) - trial.f1(before)
    return changes


def no_duplicates(trial: Trial) -> Figures:
    """The percentage of records left alone in a set that is cut to one record an entity"""
    records = trial.records.take(np.unique(trial.gold, return_index=True)[1])
    labels = trial.run(records, trial.public.one_per_source).labels
    return {"alone": 100 * float(np.mean(np.bincount(labels)[labels] == 1))}


def answers(trial: Trial) -> Figures:
    """Pairwise F1 after answers to the resolver's questions, ten a round"""
    scores = [trial.f1(it) for it in curator.rounds(trial.matched, trial.gold)]
    figures: Figures = {str(it): scores[it // curator.ANSWERS] for it in (0, 10, 20, 100)}
    figures["worst round"] = float(np.diff(scores).min())
    if trial.public in TWELVE:
        *_, misled = curator.rounds(trial.matched, trial.gold, WRONG)
        figures |= {f"{WRONG} wrong": trial.f1(misled), "dedupe, 100": trial.public.dedupe}
    return figures


def one_decision(trial: Trial) -> Figures:
    """The most records, in percent, that change entity in the run after one decision"""
    return dict(curator.worst_changes(trial.matched, trial.found, trial.gold))


@dataclass(frozen=True)
class Part:
    measure: Callable[[Trial], Figures]
    sets: tuple[PublicSet, ...]


PARTS = {
    "default": Part(no_answers, SETS + LOOKUPS),
    "steadiness": Part(steadiness, SETS),
    "alone": Part(no_duplicates, SETS),
    "answers": Part(answers, SETS),
    "decision": Part(one_decision, TWELVE),
}
REPORTS: dict[str, Callable[[Path], object]] = {"cora": cora.report, "canonical": canonical.report}
GROUPS = {
    "the twelve": [it.name for it in TWELVE],
    "the ten": [it.name for it in TEN],
    "all 22": [it.name for it in SETS],
    "large entities": list(LARGE_ENTITIES),
    "lookups": [it.name for it in LOOKUPS],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds records/ and lookups/")
    parser.add_argument(
        "--parts", nargs="+", choices=[*PARTS, *REPORTS], default=[*PARTS, *REPORTS]
    )
    parser.add_argument("--sets", nargs="+", choices=[it.name for it in SETS + LOOKUPS])
    options = parser.parse_args()
    rows: dict[str, dict[str, Figures]] = {name: {} for name in PARTS if name in options.parts}
    for public in SETS + LOOKUPS:
        parts = [name for name in rows if public in PARTS[name].sets]
        if parts and public.name in (options.sets or [public.name]):
            trial = Trial(public, options.data)
            for name in parts:
                rows[name][public.name] = found = PARTS[name].measure(trial)
                print(
                    public.name,
                    {key: it and round(it, 1) for key, it in found.items()},
                    file=sys.stderr,
                )
    for name, own in rows.items():
        table = pd.DataFrame(own, dtype=float).T
        for group, names in GROUPS.items():
            if set(names) <= set(own) and name not in ("steadiness", "decision"):
                table.loc[f"mean of {group}"] = table.loc[names].mean(skipna=False)
        print(
            PARTS[name].measure.__doc__,
            table.to_string(float_format="%.1f", na_rep=""),
            "",
            sep="\n",
        )
    if "steadiness" in rows:
        entities = run(weather(), model=SETS[0].model()).labels.max() + 1
        print(f"{len(weather())} distinct rows of weather make {entities} entities.\n")
    for name in REPORTS:
        if name in options.parts:
            REPORTS[name](options.data)


if __name__ == "__main__":
    main()
