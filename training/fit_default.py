"""Fit the shipped weights, and those that each leave a fold of the public sets out.

    python -m training.fit_default DATA [--folds 0 1 2 3] [--cache DIR]

It needs the `fit` extra. Fold 0 is the shipped model. Each network is fitted on what those before
it produce. The first sees generated tables only, and each public set is scored by an evidence
network that was fitted without it. So the later ones learn how far to trust those two on real
tables that they have never seen, which is all that they will meet in use.

Each finished step is kept in the cache folder, so a fit that was stopped goes on where it was.
"""

import argparse
import hashlib
import json
import pickle
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar, cast

import torch
from threadpoolctl import threadpool_limits

from benchmarks.sets import FOLDS, HELD_OUT
from resolver.core.staging import write_text
from resolver.matching.scoring.network import PairNetwork
from resolver.model import Model
from resolver.model.pretrained import Pretrained
from training.fingerprint import fingerprint
from training.fit_merges import Linked, fit_merges
from training.fit_pairs import Adapted, fit_context, fit_evidence, fit_first
from training.tables import Table, generated_tables, public_tables, weighted

ROOT = Path(__file__).parents[1]
SHIPPED = ROOT / "resolver" / "model" / "pretrained.json"
FINGERPRINT = ROOT / "training" / "fingerprint.json"
_READ = (
    "training",
    "resolver/samples",
    "resolver/tables",
    "resolver/canonical",
    "resolver/matching",
    "resolver/clustering",
    "resolver/feedback",
    "resolver/pipeline",
)
Step = TypeVar("Step")


@dataclass(frozen=True)
class Cache:
    folder: Path

    def __call__(self, name: str, work: Callable[[], Step]) -> Step:
        """A step's result, from the folder if it was finished before."""
        path = self.folder / name
        if not path.exists():
            print(f"Working out: {name}", flush=True)
            self.folder.mkdir(parents=True, exist_ok=True)
            done = work()
            with path.with_suffix(".part").open("wb") as file:
                pickle.dump(done, file, protocol=5)
            path.with_suffix(".part").replace(path)
            return done
        with path.open("rb") as file:
            return cast(Step, pickle.load(file))


def _default_cache() -> Path:
    """A folder named after the source, so that a change to it starts a new fit."""
    files = sorted(path for folder in _READ for path in (ROOT / folder).rglob("*.py"))
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in files))
    return ROOT / "build" / "fitting" / digest.hexdigest()[:12]


def _outside(every: Sequence[Adapted], folds: set[int]) -> tuple[list[Adapted], list[float]]:
    """The tables outside these folds, and their shares."""
    tables = [it for it in every if it.table.fold not in folds]
    return tables, weighted([it.table for it in tables])


def fit_fold(every: Sequence[Adapted], first: PairNetwork, fold: int, cache: Cache) -> Pretrained:
    """The weights from all tables outside this fold."""

    def evidence_without(*folds: int) -> PairNetwork:
        out = set(folds) - {0}
        return cache(f"evidence without {sorted(out)}", lambda: fit_evidence(*_outside(every, out)))

    tables, shares = _outside(every, {fold})
    by_fold = {it: evidence_without(fold, it) for it in (0, *FOLDS)}
    unseen = [by_fold[it.table.fold or 0] for it in tables]
    context = cache(
        f"context {fold}",
        lambda: fit_context(tables, list(map(Adapted.scores, tables, unseen)), shares),
    )
    linked = map(partial(Linked.of, network=context), tables, shares, unseen)
    merge, confidence = cache(f"merges {fold}", lambda: fit_merges(list(linked)))
    return Pretrained(first, by_fold[0], context, merge, confidence)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds records/ and lookups/")
    parser.add_argument("--folds", nargs="+", type=int, choices=(0, *FOLDS), default=(0, *FOLDS))
    parser.add_argument("--cache", type=Path, default=_default_cache())
    options = parser.parse_args()
    torch.set_num_threads(1)
    threadpool_limits(1)
    cache = Cache(options.cache)

    def public() -> list[Table]:
        return cache(
            "public", lambda: [it for it in public_tables(options.data) if len(it.prepared.pairs)]
        )

    def generated() -> list[Table]:
        return cache(
            "generated", lambda: [it for it in generated_tables() if len(it.prepared.pairs)]
        )

    first = cache("first", lambda: fit_first(own := generated(), weighted(own)))
    tables = cache("adapted", lambda: [Adapted.of(it, first) for it in public() + generated()])
    for fold in options.folds:
        weights = fit_fold(tables, first, fold, cache)
        path = HELD_OUT / f"without_fold_{fold}.json" if fold else SHIPPED
        write_text(path, json.dumps(weights.to_dict(), separators=(",", ":")) + "\n")
        if not fold:
            write_text(FINGERPRINT, json.dumps(fingerprint(Model(prior=weights)), indent=0) + "\n")
        print(f"Wrote {path.name}", flush=True)


if __name__ == "__main__":
    main()
