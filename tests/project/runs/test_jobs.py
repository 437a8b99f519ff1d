import psutil
import pytest

from resolver.errors import ResolverError
from resolver.project import Home, Project
from tests.project.tables import GROUPS, everything, frame, groups


def worker_of(project):
    children = psutil.Process().children()
    running = [child for child in children if child.status() != psutil.STATUS_ZOMBIE]
    (worker,) = [child for child in running if str(project.path) in child.cmdline()]
    return worker


def test_a_job_is_found_again_and_keeps_decisions_made_meanwhile(fresh):
    assert fresh.job() is None
    started = fresh.start_resolve()
    again = Project.open(fresh.path)
    assert (again.job().id, again.job().running) == (started.id, True)
    with pytest.raises(ResolverError, match="already running"):
        again.start_resolve()
    again.answer("d1", "f1", True)
    job = again.wait(300)
    assert (job.state, job.done, job.error) == ("done", 1.0, None)
    assert groups(fresh) == GROUPS.replace("d1|f1", "d1 f1")
    assert fresh.changes().merged == 3
    assert fresh.log().loc[0, ["action", "who"]].tolist() == ["resolve", "ada"]


def test_a_cancelled_job_stops_and_changes_nothing(fresh):
    before = everything(fresh)
    fresh.start_resolve()
    worker = worker_of(fresh)
    Project.open(fresh.path).cancel()
    assert not psutil.wait_procs([worker], timeout=30)[1]
    assert (fresh.job().state, everything(fresh)) == ("cancelled", before)


def test_a_dead_worker_is_noticed_and_another_can_start(fresh):
    before = everything(fresh)
    fresh.start_resolve()
    worker_of(fresh).kill()
    job = fresh.wait(60)
    assert job.state == "failed"
    assert "worker stopped" in job.error
    assert everything(fresh) == before
    assert fresh.start_resolve().id == job.id + 1
    fresh.cancel()


def test_a_step_of_the_clock_leaves_a_job_running(fresh, monkeypatch):
    fresh.start_resolve()
    worker, booted = worker_of(fresh), psutil.boot_time()
    monkeypatch.setattr(psutil, "boot_time", lambda: booted + 3600)
    assert fresh.job().running
    fresh.cancel()
    assert not psutil.wait_procs([worker], timeout=30)[1]


def test_a_job_that_fails_says_why(fresh):
    fresh.start_training()
    assert "no gold" in fresh.wait(120).error


def test_a_job_neither_travels_with_a_download_nor_outlives_its_project(tmp_path):
    home = Home(tmp_path)
    project = home.create("People", frame(), id="id")
    project.start_resolve()
    worker = worker_of(project)
    assert home.import_file(home.download(project.key)).job() is None
    home.delete(project.key)
    assert not psutil.wait_procs([worker], timeout=30)[1]
    assert len(list(tmp_path.iterdir())) == 1
