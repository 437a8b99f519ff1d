"""Time `resolver serve` over HTTP, with batches of ten rows that the project has not seen.

python -m benchmarks.service [--rows N] [--queries N] [--project FILE]

The target: 200 queries a second on a project of 50,000 records. `--project` keeps it for next time.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Hashable
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from urllib.parse import urlencode, urlsplit

import psutil

from resolver import Project, samples

BATCH = 10


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=50_000)
    parser.add_argument("--queries", type=int, default=1000)
    parser.add_argument("--project", type=Path)
    given = parser.parse_args()
    table = samples.people(given.rows + given.queries, 0).records.sample(frac=1, random_state=0)
    asked = table[given.rows :].drop(columns="record_id")
    with tempfile.TemporaryDirectory() as folder:
        path = given.project or Path(folder, "people.curator")
        if not path.exists():
            Project.create(path, table[: given.rows], id="record_id").resolve()
        command = [sys.executable, "-m", "resolver.cli", "serve", str(path), "--port=0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout is not None
                address, usage = server.stdout.readline().strip(), psutil.Process(server.pid)
                before = sum(usage.cpu_times()[:2])
                seconds, matched = ask(address, asked.to_dict("records"))
                cpu = sum(usage.cpu_times()[:2]) - before
            finally:
                server.terminate()
    print(
        f"{given.rows:,} records, {len(asked):,} queries, {matched:,} matched: "
        f"{len(asked) / sum(seconds):.0f} a second, {1000 * median(seconds):.0f} ms for the median "
        f"batch; {len(asked) / cpu:.0f} a second of the server's CPU time"
    )


def ask(address: str, rows: list[dict[Hashable, str]]) -> tuple[list[float], int]:
    """Each batch's seconds, and how many rows matched. One client asks, as OpenRefine does."""
    place, seconds, matched = urlsplit(address), [], 0
    connection = HTTPConnection(place.netloc)
    for first in range(0, len(rows), BATCH):
        queries = {
            f"q{at}": {"properties": [{"pid": k, "v": v} for k, v in row.items()], "limit": 3}
            for at, row in enumerate(rows[first : first + BATCH])
        }
        start = time.perf_counter()
        connection.request("POST", place.path, urlencode({"queries": json.dumps(queries)}))
        reply = json.load(connection.getresponse())
        seconds.append(time.perf_counter() - start)
        matched += sum(it["match"] for key in queries for it in reply[key]["result"])
    return seconds, matched


if __name__ == "__main__":
    main()
