"""The script in docs/monthly.md, as it stands there."""

import os
import re
import subprocess
import sys
from pathlib import Path

from resolver.tables.databases.urls import PASSWORD
from tests import postgresql
from tests.project.tables import contents

ROOT = Path(__file__).parents[2]


def test_three_months(postgres, tmp_path, monkeypatch):
    *_, script = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/monthly.md").read_text(), re.DOTALL)
    folders = Path(sys.executable).parent, postgresql.programs(), os.environ["PATH"]
    monkeypatch.setenv("PATH", os.pathsep.join(map(str, folders)))
    monkeypatch.setenv("DB", postgres.url)
    monkeypatch.setenv("PGPASSWORD", postgresql.PASSWORD)
    monkeypatch.delenv(PASSWORD)
    done = subprocess.run(["sh", "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr

    def printed(name):
        return re.findall(rf"^{name}\|(.*)$", done.stdout, re.MULTILINE)

    assert printed("rows that differ") == ["0"] * 3
    assert printed("changes")[:2] == ["new new new new new", "gone new records"]
    assert set(printed("changes")[2].split()) == {"values"}
    january, february, march = (dict(re.findall(r"(\d+)=(\w+)", it)) for it in printed("ids"))
    del january["7"]
    assert january.items() <= february.items() == march.items()
    assert (march["4"], march["8"]) == (march["5"], march["3"])
    names = dict(postgres("SELECT entity_id, name FROM directory"))
    assert names[march["4"]] == "Ingrid Marsh"
    assert postgresql.PASSWORD not in done.stdout + done.stderr
    assert postgresql.PASSWORD.encode() not in contents(tmp_path / "members.curator", folded=False)
