"""How well a check of 60 records measures a result, with a curator who judges from gold.

python -m benchmarks.check DATA [--cache FOLDER] [--sets NAME...]

Each set is resolved once, with weights that never saw it, and checked with 20 seeds. The results
in a cache are used as they are, so empty it when the engine changes.
"""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.sets import DISTINCT, MORE, SETS, PublicSet
from resolver.core.arrays import Ints
from resolver.core.links import Links
from resolver.feedback.check import Result, draw, estimate
from resolver.feedback.check.result import compared_texts, exclusive_numbers
from resolver.pipeline import Resolution, run
from resolver.settings import Settings
from resolver.tables.records import Records

RECORDS, SEEDS = 60, 20
CHECKED = SETS + MORE + DISTINCT


def as_result(records: Records, settings: Settings, found: Resolution) -> Result:
    texts, exclusive = compared_texts(records, found.profiles), exclusive_numbers(records, settings)
    return Result(found.labels, found.confidence, found.links, texts, exclusive)


def truth(labels: Ints, gold: Ints) -> tuple[float, float]:
    """The true `rightly_merged`, which is NaN if nothing is merged, and the true `missed`."""
    cells = pd.factorize(labels.astype(np.int64) * len(gold) + gold)[0]
    shared, sizes = np.bincount(cells)[cells], np.bincount(labels)[labels]
    belonging = (shared - 1)[sizes > 1] / (sizes - 1)[sizes > 1]
    missed = np.bincount(gold)[gold] > shared
    return float(belonging.mean()) if len(belonging) else np.nan, float(missed.mean())


def trials(result: Result, gold: Ints) -> Iterator[dict[str, float]]:
    """One check for each seed, beside the truth."""
    rightly, missed = truth(result.labels, gold)
    merged = int((np.bincount(result.labels)[result.labels] > 1).sum())
    for seed in range(SEEDS):
        drawn = draw(result, RECORDS, np.random.default_rng(seed))
        judged = {
            place: it.outcome([other for other in it.others if gold[other] == gold[it.row]])
            for place, it in enumerate(drawn)
        }
        figures = estimate(drawn, judged, len(gold), merged)
        low, high = figures.rightly_merged.low, figures.rightly_merged.high
        yield {
            "rightly merged": rightly,
            "held": float(low <= rightly <= high) if merged else np.nan,
            "half-width": (high - low) / 2 if merged else np.nan,
            "missed": missed,
            "estimated": figures.missed.value,
            "too high": float(figures.missed.low > missed),
        }


def resolved(public: PublicSet, data: Path, cache: Path | None) -> tuple[Result, Ints]:
    """A set's result and its gold."""
    path = cache and cache / f"{public.name}.npz"
    if path and path.exists():
        with np.load(path) as kept:
            links = Links(kept["left"], kept["right"], kept["probability"])
            texts = kept["texts"].tobytes().decode().split("\0")
            result = Result(kept["labels"], kept["confidence"], links, texts, kept["exclusive"])
            return result, kept["gold"]
    records, gold = public.load(data)
    result = as_result(
        records, public.settings, run(records, public.settings, model=public.model())
    )
    if path:
        path.parent.mkdir(parents=True, exist_ok=True)
        joined = np.frombuffer("\0".join(result.texts).encode(), np.uint8)
        arrays = {it: getattr(result, it) for it in ("labels", "confidence", "exclusive")}
        np.savez(path, gold=gold, texts=joined, **arrays, **vars(result.links))
    return result, gold


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds the public sets")
    parser.add_argument("--cache", type=Path, help="a folder in which to keep each set's result")
    parser.add_argument("--sets", nargs="+", choices=[it.name for it in CHECKED])
    options = parser.parse_args()
    found = {}
    for public in CHECKED:
        if public.name in (options.sets or [public.name]):
            print(public.name, file=sys.stderr)
            found[public.name] = pd.DataFrame(
                trials(*resolved(public, options.data, options.cache))
            )
    every = 100 * pd.concat(found)
    by_set = every.groupby(level=0, sort=False).mean()
    with_misses = by_set[by_set["missed"] > 0]
    print(by_set.to_string(float_format="%.1f", na_rep=""), end="\n\n")
    print(
        f"rightly_merged: the interval holds the truth in {every['held'].mean():.1f} % of "
        f"{every['held'].count()} trials, with a median half-width of "
        f"{every['half-width'].median():.1f} points.\n"
        f"missed: the estimate is {(with_misses['estimated'] / with_misses['missed']).mean():.0%} "
        f"of the truth as a mean over {len(with_misses)} sets, and "
        f"{by_set['estimated'].sum() / by_set['missed'].sum():.0%} in total. Its lower end is "
        f"above the truth in {every['too high'].mean():.1f} % of {len(every)} trials."
    )


if __name__ == "__main__":
    main()
