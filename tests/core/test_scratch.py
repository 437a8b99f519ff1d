import os
import subprocess
import sys
import time

WRITING = """
import os, sys
import pandas as pd
from resolver.tables.writing.files import write_table

def frames():
    yield pd.DataFrame({"name": ["Annabel Whitfield"] * 2000})
    for folder in sys.argv[1:]:
        print(sum(len(files) for _, _, files in os.walk(folder)), flush=True)
    sys.stdin.read()

write_table(frames(), os.path.join(sys.argv[1], "people.xlsx"))
"""


def test_a_killed_export_leaves_nothing_behind(tmp_path):
    folders = [tmp_path / "out", tmp_path / "temporary"]
    folders[1].mkdir()
    with subprocess.Popen(
        [sys.executable, "-c", WRITING, *folders],
        env=os.environ | {"TMPDIR": str(folders[1])},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as writer:
        assert [int(writer.stdout.readline()) for _ in folders] == [1, 1]
        writer.kill()
    deadline = time.monotonic() + 30
    while (left := [it for at in folders for it in at.iterdir()]) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert left == []
