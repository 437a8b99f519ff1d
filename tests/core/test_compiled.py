"""Each run is a new process, with a kernel of its own and its cache in the test's folder."""

import os
import subprocess
import sys

import pytest

from resolver.core import compiled
from resolver.core.processes import module_call

SCRIPT = """
from resolver.core.compiled import kernel

@kernel
def double(number):
    return 2 * number

print(double(21), "loaded" if double.stats.cache_hits else "compiled")
"""


def run(folder):
    if not (folder / "loop.py").exists():  # Older numba drops the cache of a file written again.
        (folder / "loop.py").write_text(SCRIPT)
    home = str(folder / "home")
    env = module_call("")["env"] | {"HOME": home, "XDG_CACHE_HOME": home, "NUMBA_CACHE_DIR": ""}
    return subprocess.check_output([sys.executable, folder / "loop.py"], env=env, text=True).strip()


def test_an_empty_cache_file_is_compiled_again_and_replaced(tmp_path):
    assert run(tmp_path) == "42 compiled"
    for ending in ("nbi", "nbc"):
        (file,) = tmp_path.glob(f"__pycache__/*.{ending}")
        file.write_bytes(b"")
        assert run(tmp_path) == "42 compiled"
    assert run(tmp_path) == "42 loaded"


@pytest.mark.skipif(os.name == "nt", reason="needs a home folder that HOME names")
def test_without_a_writable_cache_a_kernel_just_compiles(tmp_path):
    # Files in place of the folders stop even an administrator.
    (tmp_path / "__pycache__").touch()
    (tmp_path / "home").touch()
    assert run(tmp_path) == "42 compiled"


def test_on_windows_a_folder_that_denies_writing_is_not_left_to_numba(tmp_path, monkeypatch):
    environment = {}
    monkeypatch.setattr(compiled.platform, "system", lambda: "Windows")
    monkeypatch.setattr(compiled.os, "environ", environment)
    monkeypatch.setattr(compiled.config, "reload_config", lambda: None)
    compiled._avoid_unwritable_cache(tmp_path / "open")
    assert not environment and not list((tmp_path / "open").iterdir())
    (tmp_path / "denied").touch()
    compiled._avoid_unwritable_cache(tmp_path / "denied")
    assert "numba" in environment["NUMBA_CACHE_DIR"]
