"""Fit the shipped weights, and those that each leave a fold of the public sets out.

    python -m training.fit_default DATA [--seeds 0 1 2] [--cache DIR]

It needs the `fit` extra. Seed 0 gives the shipped weights. Each part is fitted on what those before
it produce. The trees must learn how far to trust the evidence on a table that it has never seen, so
they get each public set as scored by a network that was fitted without it.

Each finished step is kept in the cache folder, so a fit that was stopped goes on where it was.
"""

import argparse
import hashlib
import json
import multiprocessing
import pickle
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, cast

import torch
from threadpoolctl import threadpool_limits

from benchmarks.sets import EVERY, FOLDS, weights_path
from resolver.core.staging import write_text
from resolver.core.workers import Threads
from resolver.matching.scoring.network import PairNetwork
from resolver.matching.scoring.scorer import Correction, PairScorer
from resolver.matching.scoring.trees import Trees
from resolver.model import Model
from resolver.model.pretrained import Pretrained
from resolver.pipeline.steps import Matched
from training import fit_pairs
from training.fingerprint import fingerprint
from training.fit_confidence import fit_confidence
from training.tables import GENERATED, Table, generated_tables, public_tables

ROOT = Path(__file__).parents[1]
SHIPPED = ROOT / "resolver" / "model" / "pretrained.json"
FINGERPRINT = ROOT / "training" / "fingerprint.json"
_READ = (
    "training",
    *(f"resolver/{it}" for it in ("samples", "tables", "matching", "clustering", "pipeline")),
)
# How many networks a model averages, and the steps for one that sees one, two or three folds.
NETWORKS, STEPS = 3, {1: 3000, 2: 5000, 3: 6000}
PROCESSES = 2
Step = TypeVar("Step")
Folds = tuple[int, ...]


@dataclass(frozen=True)
class Cache:
    folder: Path

    def __call__(self, steps: Mapping[str, Callable[[], Step]]) -> list[Step]:
        """The results of these steps. Those that the folder lacks are worked out side by side."""
        self.folder.mkdir(parents=True, exist_ok=True)
        _waiting[:] = [
            (self.folder / it, work)
            for it, work in steps.items()
            if not (self.folder / it).exists()
        ]
        # Forked processes share the tables, which take gigabytes.
        with multiprocessing.get_context("fork").Pool(PROCESSES) as pool:
            pool.map(_work_out, range(len(_waiting)), chunksize=1)
        return [cast(Step, pickle.loads((self.folder / it).read_bytes())) for it in steps]


_waiting: list[tuple[Path, Callable[[], Any]]] = []


def _work_out(number: int) -> None:
    path, work = _waiting[number]
    print(f"Working out: {path.name}", flush=True)
    path.with_suffix(".part").write_bytes(pickle.dumps(work(), protocol=5))
    path.with_suffix(".part").replace(path)


def _default_cache() -> Path:
    """A folder named after the source, so that a change to it starts a new fit."""
    files = sorted(path for folder in _READ for path in (ROOT / folder).rglob("*.py"))
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in files))
    return ROOT / "build" / "fitting" / digest.hexdigest()[:12]


def _without(folds: Folds, fold: int) -> Folds:
    return tuple(it for it in folds if it != fold)


def fit_trees(
    tables: Sequence[Table], networks: Sequence[tuple[PairNetwork, ...]], seed: int
) -> Pretrained:
    """All the trees, on tables whose pairs are each scored by these networks."""
    scores = map(fit_pairs.scores_by, tables, networks)
    evidence = list(map(fit_pairs.evidence_of, tables, scores))
    examples = [fit_pairs.context_examples(*it, seed) for it in zip(tables, evidence, strict=True)]
    context = fit_pairs.fit_context(tables, examples)
    prior = Pretrained((), context, Trees.none())
    matched = [
        Matched(
            table.prepared,
            Model(prior=prior),
            PairScorer(table.prepared.comparer, table.prepared.rates, judges, Correction()),
            own.revised(context, Threads(1)),
        )
        for table, own, judges in zip(tables, evidence, networks, strict=True)
    ]
    return replace(prior, confidence=fit_confidence(tables, matched, seed))


def fit(
    tables: Sequence[Table], examples: Sequence[fit_pairs.PairExamples], seed: int, cache: Cache
) -> dict[Folds, Pretrained]:
    """The weights, by the folds that they have seen."""
    models = [FOLDS] * (seed == 0) + [_without(FOLDS, it) for it in FOLDS]
    wanted = [(folds, at) for folds in models for at in range(NETWORKS)] + [
        ((it,), 0) for it in FOLDS
    ]

    def network(folds: Folds, number: int) -> PairNetwork:
        seen = [it for it in examples if it.table.fold in folds or not it.table.is_public]
        return fit_pairs.fit_evidence(
            seen, STEPS[len(folds)], 1000 * seed + wanted.index((folds, number))
        )

    fitted = cache({f"seed {seed}, network {it}": partial(network, *it) for it in wanted})
    networks = dict(zip(wanted, fitted, strict=True))

    def judges(table: Table, folds: Folds) -> tuple[PairNetwork, ...]:
        """A network that has seen one fold less is a poorer judge than the model will be. Trees
        that learned from it alone would overrule the evidence against look-alikes."""
        unseen = networks[_without(folds, table.fold), 0]
        return (unseen,) if table.is_linking else (unseen, networks[folds, 0])

    def trees(folds: Folds) -> Pretrained:
        seen = [it for it in tables if it.fold in folds]
        prior = fit_trees(seen, [judges(it, folds) for it in seen], seed)
        return replace(prior, evidence=tuple(networks[folds, it] for it in range(NETWORKS)))

    return dict(
        zip(
            models,
            cache({f"seed {seed}, model {it}": partial(trees, it) for it in models}),
            strict=True,
        )
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the public sets")
    parser.add_argument("--seeds", nargs="+", type=int, default=[0])
    parser.add_argument("--cache", type=Path, default=_default_cache())
    options = parser.parse_args()
    torch.set_num_threads(1)
    threadpool_limits(1)
    cache = Cache(options.cache)
    made = cache(
        {it: partial(generated_tables, it) for it in GENERATED}
        | {it.name: partial(public_tables, it, options.data) for it in EVERY}
    )
    tables = [table for own in made for table in own if len(table.prepared.pairs)]
    examples = list(map(fit_pairs.PairExamples.of, tables))
    for seed in options.seeds:
        for folds, weights in fit(tables, examples, seed, cache).items():
            left_out = set(FOLDS) - set(folds)
            path = weights_path(left_out.pop(), seed) if left_out else SHIPPED
            write_text(path, json.dumps(weights.to_dict(), separators=(",", ":")) + "\n")
            if path == SHIPPED:
                write_text(
                    FINGERPRINT, json.dumps(fingerprint(Model(prior=weights)), indent=0) + "\n"
                )
            print(f"Wrote {path.name}", flush=True)


if __name__ == "__main__":
    main()
