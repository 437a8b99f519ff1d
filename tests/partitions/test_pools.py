import os
import tempfile
from pathlib import Path

import psutil
import pytest

from resolver.cli import resolving
from resolver.errors import ResolverError
from resolver.partitions.dask_pool import DaskPool
from resolver.partitions.pools import processes
from resolver.partitions.steps import pool_at
from resolver.samples import people
from tests.cli.conftest import cli  # noqa: F401

RESOLVE = "resolve people.parquet --id record_id --out"


def written(folder):
    return {it.name: it.read_bytes() for it in Path(folder).iterdir()}


def local_cluster(**options):
    distributed = pytest.importorskip(
        "distributed", reason='needs the dask extra: pip install ".[dask]"'
    )
    return distributed.LocalCluster(host="127.0.0.1", dashboard_address=None, **options)


@pytest.fixture
def alone(cli, small, tmp_path, monkeypatch):  # noqa: F811
    """The files of a run in partitions on this machine, which leaves nothing else behind."""
    people(1200, 3).records.to_parquet("people.parquet")
    monkeypatch.setattr(tempfile, "tempdir", tempfile.mkdtemp(dir=tmp_path))
    assert "Learning from a sample" in cli(f"{RESOLVE} alone").err
    assert not os.listdir(tempfile.tempdir)  # noqa: PTH208
    return written("alone")


def test_a_cluster_writes_the_files_of_one_machine_whatever_befalls_it(cli, alone, monkeypatch):  # noqa: F811
    with local_cluster(n_workers=2, threads_per_worker=1) as cluster:
        there = f"--scheduler {cluster.scheduler_address}"
        with monkeypatch.context() as patch:
            patch.setattr(DaskPool, "sees", lambda self, sizes: not sizes)
            assert "read here and sent" in cli(f"{RESOLVE} sent {there}").err

        alive, run = (
            [psutil.Process(it.pid) for it in cluster.workers.values()],
            resolving.Job._writing,
        )

        def kill_and_write(*arguments):
            alive[0].kill()
            return run(*arguments)

        monkeypatch.setattr(resolving.Job, "_writing", kill_and_write)
        assert "read here" not in cli(f"{RESOLVE} killed {there}").err
        assert not alive[0].is_running() or alive[0].status() == psutil.STATUS_ZOMBIE
    assert written("sent") == written("killed") == alone


def to_even_places(places, sender):
    return [(place, (sender, place)) for place in range(0, places, 2)]


def test_a_cluster_gathers_each_place_in_order_whatever_its_round():
    with (
        local_cluster(n_workers=1, processes=False, protocol="tcp") as cluster,
        pool_at(cluster.scheduler_address) as pool,
    ):
        held = pool.exchange(to_even_places, 25, zip(range(3)), 25, lambda done: None)
        found = list(pool.map(lambda _, items: items, None, zip(held)))
    assert found == [[(it, place) for it in range(3) if place % 2 == 0] for place in range(25)]


def test_a_process_that_dies_gives_a_message():
    with pytest.raises(ResolverError, match="lack of memory"), processes() as pool:
        list(pool.map(os._exit, 9, [()]))
