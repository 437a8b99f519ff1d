"""Group real ledgers by their party, with no options and with its columns named; time a long one.

python -m benchmarks.ledgers [--data DATA] [--rows N] [--earlier CHECKOUT]
"""

import argparse
import json
import sys
import tempfile
from contextlib import chdir
from pathlib import Path
from statistics import mean

import pandas as pd

import resolver
from benchmarks.measure import Usage, measure
from resolver.samples import ledger

LEAST_GROUPED, LEAST_F1, LEAST_PRECISION, LEAST_NAMED_F1, MOST_SLOWDOWN = 6, 0.92, 0.9, 0.95, 1.2


def accuracy(data: Path) -> bool:
    """Pairwise scores against the party. `options.json` names its columns."""
    guessed, named, precisions = [], [], []
    print("| ledger | party found | precision | F1 | F1, party named |")
    print("| --- | --- | --: | --: | --: |")
    for folder in sorted((data / "ledgers").iterdir()):
        frame, gold = (
            pd.read_csv(folder / name, dtype=str, keep_default_na=False)
            for name in ("records.csv", "gold.csv")
        )
        truth = gold.set_index("record_id")["entity_id"][frame["record_id"]].reset_index(drop=True)
        party = json.loads((folder / "options.json").read_text("utf-8"))["party"]
        results = [resolver.resolve(frame, "record_id", only=it) for it in ((), party)]
        alone, told = (
            resolver.evaluate(it.clusters["entity_id"], truth).pairwise for it in results
        )
        found = ", ".join(results[0].entity_columns) if results[0].tables.shape.grouped else ""
        named.append(told.f1)
        if found:
            guessed.append(alone.f1)
            precisions.append(alone.precision)
        scores = " | ".join(f"{100 * it:.1f}" for it in (alone.precision, alone.f1, told.f1))
        print(f"| `{folder.name}` | {found or 'none'} | {scores} |", flush=True)
    print(f"| mean | | | {100 * mean(guessed or [0]):.1f} | {100 * mean(named):.1f} |")
    return (
        len(guessed) >= LEAST_GROUPED
        and mean(guessed) >= LEAST_F1
        and min(precisions) >= LEAST_PRECISION
        and mean(named) >= LEAST_NAMED_F1
    )


def speed(rows: int, earlier: Path | None) -> bool:
    """With no options, beside `--only` in an earlier checkout or else in this one."""
    with tempfile.TemporaryDirectory() as folder:
        path, out = Path(folder, "ledger.csv"), Path(folder, "out")

        def timed(checkout: Path, *options: str) -> Usage:
            command = [sys.executable, "-m", "resolver.cli", "resolve", str(path), *options]
            with chdir(checkout), Path(folder, "log").open("w") as log:
                return measure([*command, "--id", "record_id", "--out", out], log)

        for count in (2000, rows):  # The first round compiles the kernels.
            ledger(count, seed=201).records.to_csv(path, index=False)
            alone, told = timed(Path.cwd()), timed(earlier or Path.cwd(), "--only", "supplier")
    print(f"{rows:,} rows with no options: {alone}\nWith --only, in {earlier or 'this'}: {told}")
    return alone.cpu_seconds <= MOST_SLOWDOWN * told.cpu_seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="the folder that holds ledgers/")
    parser.add_argument("--rows", type=int, default=300_000, help="0 to time nothing")
    parser.add_argument("--earlier", type=Path, help="a checkout of a release to compare with")
    arguments = parser.parse_args()
    met = [accuracy(arguments.data)] if arguments.data else []
    met += [speed(arguments.rows, arguments.earlier)] if arguments.rows else []
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
