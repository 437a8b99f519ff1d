"""Accuracy on the public sets, each with pretrained weights that never saw it.

python -m benchmarks.accuracy DATA [--parts PART...] [--sets NAME...] [--seeds SEED...]
"""

import argparse
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import canonical, check, cora, curator, lists
from benchmarks.sets import DISTINCT, EVERY, LEDGERS, LOOKUPS, MORE, SEEDS, SETS, PublicSet
from benchmarks.variations import VARIATIONS, with_planted_copies
from resolver.clustering.confidence import is_right
from resolver.clustering.system import System
from resolver.constraints import Constraints
from resolver.core.arrays import Ints
from resolver.metrics import pairwise
from resolver.pipeline import Resolution
from resolver.pipeline.preparing import Prepared
from resolver.pipeline.steps import Matched
from resolver.tables.records import Records

LARGE_ENTITIES = ("affiliations", "patentsview_inventors", "historical_50k", "cora_134", "shopee")
WRONG = 5
Figures = dict[str, float]


class Table:
    """One set, and its changed copies as far as no weight is used, which all seeds share."""

    def __init__(self, public: PublicSet, data: Path) -> None:
        self.public, (self.records, self.gold) = public, public.load(data)
        self._prepared: dict[str, Prepared | None] = {}

    def prepared(
        self, name: str, make: Callable[[Records], Records | None], free: bool = False
    ) -> Prepared | None:
        """`free` leaves out the set's options about sources."""
        if name not in self._prepared:
            records, settings = make(self.records), self.public.settings
            settings = replace(settings, one_per_source=False, reference=None) if free else settings
            self._prepared[name] = None if records is None else curator.prepared(records, settings)
        return self._prepared[name]


class Trial:
    """One set under one seed's weights, and the runs that several parts of the report share."""

    def __init__(self, table: Table, seed: int) -> None:
        self.table, self.gold, self.model = table, table.gold, table.public.model(seed)

    @cached_property
    def matched(self) -> Matched:
        prepared = self.table.prepared("", lambda records: records)
        assert prepared is not None
        return curator.matched(prepared, self.model)

    @cached_property
    def found(self) -> Resolution:
        return curator.resolved(self.matched, Constraints())

    def labels(self, prepared: Prepared | None) -> Ints:
        assert prepared is not None
        if _same_values(prepared, self.matched.prepared):
            return self.found.labels
        return curator.resolved(curator.matched(prepared, self.model), Constraints()).labels

    def f1(self, labels: Ints) -> float:
        return 100 * pairwise(labels[: len(self.gold)], self.gold).f1

    def calibration(self) -> Figures:
        right = is_right(self.found.labels, self.gold)
        return {
            "confidence": 100 * float(self.found.confidence.mean()),
            "right": 100 * float(right.mean()),
        }


def _same_values(one: Prepared, other: Prepared) -> bool:
    """Whether the engine gets the same values and options, and so gives the same result."""
    return (one.table.profiles, one.settings, one.hard_rules) == (
        other.table.profiles,
        other.settings,
        other.hard_rules,
    ) and np.array_equal(one.table.record_keys()[one.place], other.table.record_keys()[other.place])


def _merged(labels: Ints) -> float:
    return 100 * float(np.mean(np.bincount(labels)[labels] > 1))


def no_answers(trial: Trial) -> Figures:
    """Pairwise F1, and the percentages of confidence and of records in the right entity"""
    baseline = replace(trial.matched, model=trial.matched.model.with_system(System.MENTION_ONLY))
    return {
        "F1": trial.f1(trial.found.labels),
        "mention-only": trial.f1(curator.resolved(baseline, Constraints()).labels),
        **trial.calibration(),
    }


def no_duplicates(trial: Trial) -> Figures:
    """Tables without duplicates: the percentage of rows merged, and planted copies found"""
    labels, (records, copies) = trial.found.labels, with_planted_copies(trial.table.records)
    after = trial.labels(trial.table.prepared("planted", lambda _: records))
    return {
        "merged": _merged(labels),
        **trial.calibration(),
        "copies": len(copies),
        "found": int(np.count_nonzero(after[copies[:, 0]] == after[copies[:, 1]])),
    }


def steadiness(trial: Trial) -> Figures:
    """The change in F1 under what says nothing new. Copies run without options about sources"""
    changes, table = Figures(), trial.table
    for name, vary in VARIATIONS.items():
        if (varied := table.prepared(name, vary, free := name == "twice")) is not None:
            before = (
                table.prepared("free", lambda records: records, free)
                if free
                else trial.matched.prepared
            )
            changes[name] = trial.f1(trial.labels(varied)) - trial.f1(trial.labels(before))
    return changes


def answers(trial: Trial) -> Figures:
    """Pairwise F1 after answers to the resolver's questions, ten a round"""
    scores = [trial.f1(it.labels) for it in curator.rounds(trial.matched, trial.gold)]
    figures = {str(it): scores[it // curator.ANSWERS] for it in (0, 10, 20, 100)}
    return figures | {"worst round": float(np.diff(scores).min())}


def little_work(trial: Trial) -> Figures:
    """After a check or 20 answers: the change in F1, or without duplicates the percentage merged"""
    public, gold = trial.table.public, trial.gold
    result = check.as_result(trial.table.records, public.settings, trial.found)
    *_, answered = islice(curator.rounds(trial.matched, gold), 20 // curator.ANSWERS + 1)
    after = {"check": curator.checked(trial.matched, result, gold, check.RECORDS), "20": answered}
    if public in DISTINCT:
        return {name: _merged(it.labels) for name, it in after.items()}
    return {name: trial.f1(it.labels) - trial.f1(trial.found.labels) for name, it in after.items()}


def wrong_answers(trial: Trial) -> Figures:
    """Pairwise F1 after 100 answers, of which some are wrong"""
    *_, misled = curator.rounds(trial.matched, trial.gold, WRONG)
    return {f"{WRONG} wrong": trial.f1(misled.labels)}


def harm(trial: Trial) -> Figures:
    """The percentage of other records that a few decisions move out of the right entity"""
    return curator.worst_harm(trial.matched, trial.found, trial.gold)


@dataclass(frozen=True)
class Part:
    measure: Callable[[Trial], Figures]
    sets: tuple[PublicSet, ...]


PARTS = {
    "default": Part(no_answers, SETS + LOOKUPS + MORE + LEDGERS),
    "distinct": Part(no_duplicates, DISTINCT),
    "steadiness": Part(steadiness, SETS + MORE),
    "answers": Part(answers, SETS),
    "work": Part(little_work, SETS + MORE + DISTINCT),
    "wrong": Part(wrong_answers, SETS),
    "decision": Part(harm, SETS),
}
REPORTS: dict[str, Callable[[Path], object]] = {
    "cora": cora.report,
    "canonical": canonical.report,
    "lists": lists.report,
    "decided": curator.report_speed,
}
GROUPS = {
    "records": [it.name for it in SETS],
    "lookups": [it.name for it in LOOKUPS],
    "more": [it.name for it in MORE],
    "ledgers": [it.name for it in LEDGERS],
    "distinct": [it.name for it in DISTINCT],
    "large entities": list(LARGE_ENTITIES),
}


def measured(
    public: PublicSet, data: Path, parts: list[str], seeds: list[int]
) -> dict[str, Figures]:
    """By part, the mean figures over the seeds, and how far the first of them varies."""
    table, found = Table(public, data), dict[str, list[Figures]]()
    for trial in (Trial(table, seed) for seed in seeds):
        for name in (it for it in parts if public in PARTS[it].sets):
            found.setdefault(name, []).append(PARTS[name].measure(trial))
    means = {}
    for name, rows in found.items():
        frame = pd.DataFrame(rows)
        spread = {"range": float(np.ptp(frame.iloc[:, 0]))} if len(seeds) > 1 else {}
        means[name] = {str(key): float(it) for key, it in frame.mean().items()} | spread
        print(public.name, {key: round(it, 1) for key, it in means[name].items()}, file=sys.stderr)
    return means


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the public sets")
    parser.add_argument(
        "--parts", nargs="+", choices=[*PARTS, *REPORTS], default=[*PARTS, *REPORTS]
    )
    parser.add_argument("--sets", nargs="+", choices=[*GROUPS, *(it.name for it in EVERY)])
    parser.add_argument("--seeds", nargs="+", type=int, choices=SEEDS, default=list(SEEDS))
    parser.add_argument("--processes", type=int, default=2)
    options = parser.parse_args()
    parts = [it for it in PARTS if it in options.parts]
    wanted = {name for it in options.sets or GROUPS for name in GROUPS.get(it, [it])}
    sets = [
        it for it in EVERY if it.name in wanted and any(it in PARTS[part].sets for part in parts)
    ]
    with ProcessPoolExecutor(options.processes) as pool:
        rows = list(
            pool.map(partial(measured, data=options.data, parts=parts, seeds=options.seeds), sets)
        )
    for name in parts:
        table = pd.DataFrame(
            {it.name: own[name] for it, own in zip(sets, rows, strict=True) if name in own}
        ).T
        for group, names in GROUPS.items():
            if set(names) <= set(table.index) and name not in ("steadiness", "decision"):
                table.loc[f"mean of {group}"] = table.loc[names].mean(skipna=False)
        print(
            PARTS[name].measure.__doc__,
            table.to_string(float_format="%.1f", na_rep=""),
            "",
            sep="\n",
        )
    for name in REPORTS:
        if name in options.parts:
            REPORTS[name](options.data)


if __name__ == "__main__":
    main()
