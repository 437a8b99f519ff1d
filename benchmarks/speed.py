"""Time Entity Curator and Splink on the same tables, from file to files, and score both.

python -m benchmarks.speed --data FOLDER --splink-python PYTHON [--against CHECKOUT]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from contextlib import chdir
from dataclasses import astuple, dataclass, field, replace
from pathlib import Path
from statistics import median_low

from benchmarks.measure import Usage, measure
from benchmarks.sets import SETS
from resolver.metrics import evaluate, pairwise
from resolver.pipeline import run
from resolver.tables.gold import read_gold

RESOLVER = [sys.executable, "-m", "resolver.cli"]
WARM_UP_ROWS = 2000


@dataclass(frozen=True)
class Table:
    name: str
    folder: Path
    splink_model: str


@dataclass(frozen=True)
class Run:
    usage: Usage
    precision: float
    recall: float
    f1: float
    stages: dict[str, float] = field(default_factory=dict)


def quietly(command: list[str | Path]) -> Usage:
    """Measure a command, and show its output only if it fails."""
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        try:
            return measure(command, log)
        except (OSError, subprocess.CalledProcessError) as error:
            log.seek(0)
            sys.exit(f"{log.read()[-4000:]}{error}")


def generated(rows: int, samples: Path) -> Table:
    folder = samples.resolve() / str(rows)
    if not (folder / "gold.csv").exists():
        quietly([*RESOLVER, "sample", "--rows", str(rows), "--out", folder])
    return Table(f"{rows:,} people", folder, "people")


def scored(usage: Usage, table: Table, out: Path) -> Run:
    pairs = evaluate(read_gold(out / "clusters.csv"), read_gold(table.folder / "gold.csv")).pairwise
    timings = out / "timings.json"
    stages = json.loads(timings.read_text(encoding="utf-8")) if timings.exists() else {}
    return Run(usage, 100 * pairs.precision, 100 * pairs.recall, 100 * pairs.f1, stages)


def run_ours(table: Table, checkout: Path = Path()) -> Run:
    with tempfile.TemporaryDirectory() as folder, chdir(checkout):
        out = Path(folder)
        options: list[str | Path] = [
            "--id",
            "record_id",
            "--out",
            out,
            "--timings",
            out / "timings.json",
        ]
        usage = quietly([*RESOLVER, "resolve", table.folder / "records.csv", *options])
        return scored(usage, table, out)


def held_out(timed: Run, table: Table) -> Run:
    """The shipped weights saw the public sets, so those are scored with weights that did not."""
    public = next((it for it in SETS if it.name == table.name), None)
    if public is None:
        return timed
    records, gold = public.load(table.folder.parents[1])
    pairs = pairwise(run(records, model=public.model()).labels, gold)
    return replace(
        timed, precision=100 * pairs.precision, recall=100 * pairs.recall, f1=100 * pairs.f1
    )


def run_splink(table: Table, python: Path) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        out, runner = Path(folder), ["-m", "benchmarks.peers.run_splink"]
        files = [table.folder / "records.csv", out / "clusters.csv"]
        return scored(quietly([python, *runner, table.splink_model, *files]), table, out)


def middle(runs: list[Run]) -> Run:
    """The median of each measure, with the scores and stages of the run of median time."""
    measures = zip(*(astuple(it.usage) for it in runs), strict=True)
    usage = Usage(*map(median_low, measures))
    return replace(next(it for it in runs if it.usage.seconds == usage.seconds), usage=usage)


def report(table: Table, ours: Run, splink: Run | None) -> None:
    print(f"\n## {table.name}\n")
    print("| tool | seconds | CPU seconds | peak GB | precision | recall | F1 |")
    print("| --- | --: | --: | --: | --: | --: | --: |")
    for tool, own in (("Entity Curator", ours), ("Splink", splink)):
        if own:
            used = own.usage
            print(
                f"| {tool} | {used.seconds:.1f} | {used.cpu_seconds:.1f} | {used.gigabytes:.2f} "
                f"| {own.precision:.1f} | {own.recall:.1f} | {own.f1:.1f} |"
            )
    if splink:
        print(f"\nAgainst Splink: {compared(ours, splink)}.")
    stages = ours.stages | {"everything else": ours.usage.seconds - sum(ours.stages.values())}
    print(
        "\nSeconds:", ", ".join(f"{name} {time:.1f}" for name, time in stages.items()), flush=True
    )


def compared(ours: Run, base: Run) -> str:
    times = ours.usage.seconds / base.usage.seconds
    memory = ours.usage.peak_bytes / base.usage.peak_bytes
    return (
        f"{times:.2f} times the time, {memory:.2f} times the memory, "
        f"and {ours.f1 - base.f1:+.1f} points of F1"
    )


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--data", type=Path, help="holds records/historical_50k; without it, that set is left out")
    add("--splink-python", type=Path, help="has splink and nicknames; without it, we run alone")
    add("--rows", type=int, nargs="*", default=[100_000, 1_000_000], help="generated tables' sizes")
    add("--samples", type=Path, help="keeps the generated tables, each under its row count")
    add("--against", type=Path, help="a checkout of another version, to time in the same run")
    add("--runs", type=int, default=3, help="how many runs of each tool give a median")
    options = parser.parse_args()
    if options.data:
        options.data = options.data.resolve() / "records" / "historical_50k"
        if not (options.data / "gold.csv").exists():
            parser.error(f"{options.data} holds no gold.csv")
    return options


def main() -> None:
    options = parse_options()
    # Without it every run would compile our modules again, while an installed peer's are compiled.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as scratch:
        # The first run after an install compiles code, which users pay for only once.
        small = generated(WARM_UP_ROWS, Path(scratch))
        run_ours(small)
        if options.against:
            run_ours(small, options.against)
        if options.splink_python:
            run_splink(small, options.splink_python)

        tables = [Table("historical_50k", options.data, "historical")] if options.data else []
        tables += [generated(rows, options.samples or Path(scratch)) for rows in options.rows]
        previous: tuple[Table, Run] | None = None
        for table in tables:
            own, splink, earlier = [], [], []
            for _ in range(options.runs):  # In turns, so that a slow spell falls on all alike.
                own.append(run_ours(table))
                if options.splink_python:
                    splink.append(run_splink(table, options.splink_python))
                if options.against:
                    earlier.append(run_ours(table, options.against))
            ours = held_out(middle(own), table)
            report(table, ours, middle(splink) if splink else None)
            if options.against:
                other = middle(earlier).usage
                times = ours.usage.seconds / other.seconds
                print(f"\nAgainst {options.against} ({other}): {times:.2f} times the time.")
            if previous and previous[0].splink_model == table.splink_model:
                print(f"\nAgainst {previous[0].name}: {compared(ours, previous[1])}.")
            previous = table, ours


if __name__ == "__main__":
    main()
