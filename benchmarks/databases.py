"""Time reading one generated table from CSV and from a throwaway PostgreSQL server.

python -m benchmarks.databases [--rows N] [--sqlite]

The target: PostgreSQL takes at most three times as long as CSV.
"""

import argparse
import os
import tempfile
import time
from pathlib import Path

import pandas as pd

from resolver import Database, samples
from resolver.tables.databases import urls
from resolver.tables.reading import read_records
from resolver.tables.writing.destinations import ToDatabase, ToFolder
from tests import postgresql

REPEATS = 3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--sqlite", action="store_true", help="Time SQLite too.")
    given = parser.parse_args()
    table = samples.people(given.rows, 0).records
    os.environ[urls.PASSWORD] = postgresql.PASSWORD
    with tempfile.TemporaryDirectory() as folder, postgresql.server() as url:
        lite = f"sqlite:///{folder}/records.db"
        places: dict[str, tuple[ToFolder | ToDatabase, Path | Database]] = {
            "CSV": (ToFolder(Path(folder), guard=False), Path(folder, "records.csv")),
            "PostgreSQL": (ToDatabase(url), Database(url, "records")),
        }
        if given.sqlite:
            places["SQLite"] = ToDatabase(lite), Database(lite, "records")
        print(f"{len(table):,} rows, {table.shape[1]} columns; the best of {REPEATS} reads")
        print(f"{'':12}{'write s':>9}{'read s':>9}{'our CPU s':>11}{'x CSV':>7}")
        reads = []
        for name, (destination, source) in places.items():
            start = time.perf_counter()
            destination.write({"records": table}, [])
            written = time.perf_counter() - start
            wall, cpu = min(timed_read(source, table) for _ in range(REPEATS))
            reads.append(wall)
            print(
                f"{name:12}{written:9.1f}{wall:9.2f}{cpu:11.2f}{wall / reads[0]:7.1f}", flush=True
            )


def timed_read(source: Path | Database, expected: pd.DataFrame) -> tuple[float, float]:
    """Wall and CPU seconds until the records are ready for a run."""
    start, cpu = time.perf_counter(), time.process_time()
    records = read_records([source], "record_id")
    took = time.perf_counter() - start, time.process_time() - cpu
    if not records.cells.equals(expected.astype(records.cells.dtypes)):
        raise SystemExit(f"{source} came back with other cells.")
    return took


if __name__ == "__main__":
    main()
