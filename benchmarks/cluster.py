"""One table on one machine and on a local Dask cluster, from Parquet to Parquet.

python -m benchmarks.cluster [--rows 2000000] [--samples DIR]

Each worker gets half the memory that the one machine needed. A last run kills a worker in each
stage. All runs must write the same tables.
"""

import argparse
import logging
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event, Thread
from typing import Any, cast

import dask
import distributed
import psutil
import pyarrow.parquet as pq

from benchmarks.speed import RESOLVER, generated, quietly
from resolver.tables.reading import read_table
from resolver.tables.writing.files import write_table

WORKERS = 2
SECONDS_INTO_A_STAGE = 2


def command(table: Path, out: Path, *more: str) -> list[str | Path]:
    options = ["--id", "record_id", "--format", "parquet", *more]
    return [*RESOLVER, "resolve", table, "--out", out, *options]


def are_equal(one: Path, other: Path) -> bool:
    return all(pq.read_table(it).equals(pq.read_table(other / it.name)) for it in one.iterdir())


def worker_processes(cluster: Any) -> list[psutil.Process]:
    found = []
    for nanny in list(cluster.workers.values()):
        with suppress(psutil.NoSuchProcess):
            found += [psutil.Process(nanny.pid)] if nanny.pid else []
    return found


@contextmanager
def watching(cluster: Any) -> Iterator[dict[int, int]]:
    """The peak memory of each worker's process."""
    peaks, stop = dict[int, int](), Event()

    def watch() -> None:
        while not stop.wait(0.05):
            for process in worker_processes(cluster):
                with suppress(psutil.NoSuchProcess):
                    peaks[process.pid] = max(peaks.get(process.pid, 0), process.memory_info().rss)

    Thread(target=watch, daemon=True).start()
    try:
        yield peaks
    finally:
        stop.set()


def run_with_kills(cluster: Any, line: list[str | Path]) -> list[str]:
    """Run a command, and kill a worker in each stage that it reports. Returns those stages."""
    stages, lines = list[str](), []
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as process:
        for text in process.stderr or ():
            lines.append(text)
            if text[3:5] == "% ":
                time.sleep(SECONDS_INTO_A_STAGE)
                alive = worker_processes(cluster)
                alive[len(stages) % len(alive)].kill()
                stages.append(text[5:].strip())
    if process.returncode:
        raise SystemExit("".join(lines))
    return stages


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=2_000_000)
    parser.add_argument("--samples", type=Path, help="keeps the generated table")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        table, alone = folder / "records.parquet", folder / "alone"
        people = generated(options.rows, options.samples or folder).folder
        write_table(read_table(people / "records.csv").frame, table)
        usage = quietly(command(table, alone))
        limit = usage.peak_bytes // 2
        print(f"One machine: {usage}. The limit is {limit / 1e9:.2f} GB.", flush=True)
        # By default, Dask ends a worker at 95 % of its limit.
        dask.config.set({"distributed.worker.memory.terminate": 1.0})
        with cast(Any, distributed.LocalCluster)(
            n_workers=WORKERS,
            threads_per_worker=1,
            memory_limit=limit,
            host="127.0.0.1",
            dashboard_address=None,
            silence_logs=logging.CRITICAL,
            local_directory=name,
        ) as cluster:
            there = "--scheduler", cluster.scheduler_address
            with watching(cluster) as peaks:
                caller = quietly(command(table, folder / "cluster", *there))
            print(
                f"Cluster: the caller took {caller}. The workers' peak was "
                f"{max(peaks.values()) / 1e9:.2f} GB, with {len(peaks) - WORKERS} restarts. "
                f"Same tables: {are_equal(alone, folder / 'cluster')}.",
                flush=True,
            )
            start = time.perf_counter()
            stages = run_with_kills(cluster, command(table, folder / "killed", *there))
            print(
                f"With a worker killed in each of {stages}: {time.perf_counter() - start:.0f} s. "
                f"Same tables: {are_equal(alone, folder / 'killed')}."
            )


if __name__ == "__main__":
    main()
