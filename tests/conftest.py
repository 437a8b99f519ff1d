"""Fixtures for all tests: the public data beside the checkout, and seeded property tests."""

import os
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from hypothesis import HealthCheck, settings

from tests.databases import db, postgres, postgres_server, sqlite  # noqa: F401

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared"


def pytest_configure(config):
    # xdist would start the files with fewest tests last. Those are the browser's, which take
    # longest, so one process would end long after the other.
    config.option.loadscopereorder = False


@pytest.fixture(scope="session")
def shared():
    """The folder of public data sets beside the checkout."""
    if not SHARED.is_dir():
        pytest.skip("needs the public data sets in ../shared")
    return SHARED


@pytest.fixture
def jobs_here(monkeypatch):
    """Do each background job at once, in this process. A new one takes seconds to import."""
    from resolver.project import worker
    from resolver.project.runs import jobs

    start = jobs.start

    def start_and_work(session, *arguments, **options):
        job = start(session, *arguments, **options)
        worker.work(session.path, job.id)
        return job

    this = SimpleNamespace(pid=os.getpid(), create_time=psutil.Process().create_time, wait=bool)
    monkeypatch.setattr(jobs, "_spawn", lambda path, number: this)
    monkeypatch.setattr(jobs, "start", start_and_work)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """With RESOLVER_TEST_ALL set, as in CI, a test that lacks something fails."""
    return _no_skips((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return _no_skips((yield))


def _no_skips(report):
    if report.skipped and os.environ.get("RESOLVER_TEST_ALL") and not hasattr(report, "wasxfail"):
        reason = report.longrepr[-1]
        # The data sets belong to others, so no script of ours can install them.
        if SHARED.is_dir() or "../shared" not in reason:
            report.outcome = "failed"
            report.longrepr = f"RESOLVER_TEST_ALL is set, but the test did not run. {reason}"
    return report
