"""What is done differently on Windows, with its behaviour imitated."""

import os
import platform
import time
from pathlib import Path

import pytest

from resolver.core.processes import detached
from resolver.core.staging import staged, write_text
from resolver.errors import OutputError


@pytest.fixture(autouse=True)
def windows(monkeypatch):
    monkeypatch.setattr(platform, "system", lambda: "Windows")
    monkeypatch.setattr(time, "sleep", lambda seconds: None)
    monkeypatch.setattr("resolver.core.scratch.detached", dict)  # POSIX refuses its flags.


def test_results_are_staged_in_a_folder_that_is_not_private(tmp_path):
    (tmp_path / "ordinary").mkdir()
    with staged([tmp_path / "a.csv"]) as (temporary,):
        temporary.touch()
        assert temporary.parent.stat().st_mode == (tmp_path / "ordinary").stat().st_mode


def test_a_folder_that_denies_writing_is_tried_once(tmp_path, monkeypatch):
    tried = []

    def deny(path, mode):
        assert not tried
        tried.append(path)
        raise PermissionError(13, "Access is denied")

    monkeypatch.setattr(os, "mkdir", deny)
    with pytest.raises(OutputError, match="Access is denied"):
        write_text(tmp_path / "a.json", "{}")


@pytest.mark.parametrize(("refusals", "content"), [(3, "new"), (1000, "old")])
def test_replacing_a_file_waits_a_little_for_its_reader(tmp_path, monkeypatch, refusals, content):
    path, replace, left = tmp_path / "status.json", Path.replace, iter(range(refusals))
    path.write_text("old")

    def refuse(origin, target):
        if next(left, None) is not None:
            raise PermissionError(13, "Access is denied")
        return replace(origin, target)

    monkeypatch.setattr(Path, "replace", refuse)
    if content == "new":
        write_text(path, "new")
    else:
        with pytest.raises(OutputError, match="open in another program"):
            write_text(path, "new")
    assert path.read_text() == content


def test_a_worker_gets_its_own_process_group_and_no_window():
    assert detached() == {"creationflags": 0x200 | 0x8000000}
