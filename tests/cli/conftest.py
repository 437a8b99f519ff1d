from dataclasses import dataclass
from pathlib import Path

import pytest

from resolver.cli import run

MEMBERS = """\
ref,name,born,street,phone
m1,Harriet Quill,1958-04-12,14 Mill Lane,0113 496 0181
m2,Harriet Quill,1958-04-12,14 Mill Ln,0113 496 0181
m3,Hariet Quill,1958-04-12,14 Mill Lane,0113 496 0181
m4,Tobias Okonkwo,1990-09-30,7 Castle Street,+44 20 7946 0958
m5,Tobias Okonkwo,1990-09-30,7 Castle St,+44 20 7946 0958
m6,Ingrid Valdez,1972-01-26,=2+2,0161 496 0734
m7,Pavel Marsh,1984-11-03,220 Dock Road,0191 498 0267
m8,Yuki Brennan,2001-06-17,3 Orchard Way,0117 496 0412
"""
GOLD = "record_id,entity_id\nm1,a\nm2,a\nm3,a\nm4,b\nm5,b\nm6,c\nm7,d\nm8,e\n"


@dataclass
class Outcome:
    code: int
    out: str
    err: str


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Runs a command line in a new folder that holds members.csv and gold.csv."""
    monkeypatch.chdir(tmp_path)
    Path("members.csv").write_text(MEMBERS)
    Path("gold.csv").write_text(GOLD)

    def call(line, code=0):
        with pytest.raises(SystemExit) as stop:
            run(line.split())
        outcome = Outcome(stop.value.code or 0, *capsys.readouterr())
        assert outcome.code == code, outcome.err
        return outcome

    return call
