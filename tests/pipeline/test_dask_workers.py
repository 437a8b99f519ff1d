import socket
import time

import numpy as np
import pytest

from resolver.errors import ResolverError
from resolver.matching.candidates import finding
from resolver.matching.scoring import scored as scoring
from resolver.pipeline import dask_workers, run
from tests.pipeline.tables import sample_people

distributed = pytest.importorskip(
    "distributed", reason='needs the dask extra: pip install ".[dask]"'
)


def test_a_cluster_gives_the_local_result_also_when_a_worker_is_killed(monkeypatch):
    import psutil

    monkeypatch.setattr(finding, "RECORDS_PER_TASK", 300)
    monkeypatch.setattr(scoring, "PAIRS_PER_TASK", 200)
    monkeypatch.setattr(scoring, "ALL_COMPARED", 1000)
    monkeypatch.setattr(scoring, "SAMPLED_PAIRS", 1000)
    records, _ = sample_people(1500)
    local = run(records)
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
        ) as pool,
        distributed.Client(pool) as client,
    ):
        address = pool.scheduler_address
        with distributed.get_task_stream(client) as stream:
            np.testing.assert_array_equal(run(records, scheduler=address).labels, local.labels)
        assert len({task["worker"] for task in stream.data}) == 2

        alive = [psutil.Process(next(iter(pool.workers.values())).pid)]

        def kill_midway(stage, done):
            if stage == "Comparing records" and done > 0.41 and alive:
                alive.pop().kill()

        found = run(records, scheduler=address, progress=kill_midway)
    assert not alive
    np.testing.assert_array_equal(found.labels, local.labels)
    np.testing.assert_array_equal(found.confidence, local.confidence)


def test_a_run_whose_last_worker_has_left_gets_a_message(monkeypatch):
    monkeypatch.setattr(dask_workers, "SECONDS_FOR_WORKERS", 1)
    here = {"protocol": "tcp://", "host": "127.0.0.1", "dashboard_address": None}
    with (
        distributed.LocalCluster(n_workers=1, processes=False, **here) as pool,
        dask_workers.connect(pool.scheduler_address) as workers,
    ):
        assert list(workers.map(pow, 2, [3])) == [8]
        pool.scale(0)
        while pool.scheduler.workers:
            time.sleep(0.05)
        with pytest.raises(ResolverError, match="has no workers"):
            list(workers.map(pow, 2, [3]))


def test_an_unreachable_scheduler_gets_a_message(monkeypatch):
    monkeypatch.setattr(dask_workers, "SECONDS_TO_CONNECT", 1)
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))  # Ours, and not listening.
        address = f"tcp://127.0.0.1:{held.getsockname()[1]}"
        with pytest.raises(ResolverError, match=f"Cannot reach a Dask scheduler at {address}"):
            run(sample_people(10)[0], scheduler=address)
