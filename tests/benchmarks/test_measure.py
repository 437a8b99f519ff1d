import subprocess
import sys

import pytest

from benchmarks.measure import measure

# Two processes that hold 100 MB each at the same time.
CHILD = "import time; held = b'x' * 100_000_000; time.sleep(1.5)"
PARENT = (
    "import subprocess, sys; held = b'x' * 100_000_000;"
    f"subprocess.run([sys.executable, '-c', {CHILD!r}])"
)


def test_memory_is_summed_over_processes():
    usage = measure([sys.executable, "-c", PARENT])
    assert 0.2 < usage.gigabytes < 0.3
    assert 0 < usage.cpu_seconds < usage.seconds


def test_a_failed_command_has_no_figures():
    with pytest.raises(subprocess.CalledProcessError):
        measure([sys.executable, "-c", "raise SystemExit(3)"])
