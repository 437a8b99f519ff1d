"""Run a command and report its wall time, CPU time and peak memory over all its processes.

python benchmarks/measure.py COMMAND [ARGUMENT...]
"""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import psutil

INTERVAL_SECONDS = 0.05


@dataclass(frozen=True)
class Usage:
    seconds: float
    cpu_seconds: float
    peak_bytes: int

    @property
    def gigabytes(self) -> float:
        return self.peak_bytes / 1e9

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.cpu_seconds:.1f} s of CPU, {self.gigabytes:.2f} GB"


def measure(command: Sequence[str | Path], log: IO[str] | None = None) -> Usage:
    """Raises CalledProcessError if the command fails. Its output goes to `log`, or to ours."""
    cpu_before, start = _children_cpu(), time.perf_counter()
    peak, cpu = 0, dict[int, float]()
    with subprocess.Popen(command, stdout=log, stderr=log) as process:
        root = psutil.Process(process.pid)
        while process.returncode is None:
            peak = max(peak, _sample(root, cpu))
            with suppress(subprocess.TimeoutExpired):
                process.wait(INTERVAL_SECONDS)
    seconds = time.perf_counter() - start
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    # The system's count is exact, but misses processes that nobody waited for.
    return Usage(seconds, max(_children_cpu() - cpu_before, sum(cpu.values())), peak)


def _children_cpu() -> float:
    times = os.times()
    return times.children_user + times.children_system


def _sample(root: psutil.Process, cpu: dict[int, float]) -> int:
    """The memory that the family of processes holds now. Notes each one's CPU time so far."""
    family, total = [root], 0
    with suppress(psutil.NoSuchProcess):
        family += root.children(recursive=True)
    for member in family:
        with suppress(psutil.NoSuchProcess, psutil.AccessDenied):
            cpu[member.pid] = sum(member.cpu_times()[:2])
            # The proportional size counts a shared page once, but is slow to read.
            memory = member.memory_full_info() if len(family) > 1 else member.memory_info()
            total += getattr(memory, "pss", memory.rss)
    return total


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    try:
        print(measure(sys.argv[1:]), file=sys.stderr)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(str(error))
