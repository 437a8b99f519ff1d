"""The manual as it stands: its links lead somewhere, and its examples for users run."""

import re
import shlex
import shutil
import sqlite3
import tomllib
from contextlib import closing
from pathlib import Path
from textwrap import dedent

import pandas as pd
import pytest
import typer

import resolver
from resolver import cli
from resolver.core.kinds import Kind
from resolver.settings import Settings
from resolver.tables.normalising.column_profile import ColumnProfile
from resolver.tables.normalising.forms import form_of
from tests.cli.conftest import MEMBERS
from tests.tables.references.test_reading import BIBTEX, PUBMED, RIS, WEB_OF_SCIENCE
from tests.text.documents import CONLL, CONLLU, REPORTS, docx, pdf
from tests.text.needs import needs_model, needs_wordnet

ROOT = Path(__file__).parents[1]
PAGES = {it.stem: it for it in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])}
# Their commands fit models, run benchmarks or start a cluster.
FOR_DEVELOPERS = {"accuracy", "adding-a-comparison", "model", "scale", "text-accuracy"}
ABOUT_TEXT = {"dictionary", "documents", "text", "text-model"}
NOT_RUN = (
    *("make ", "pip ", "python -m venv", ".venv", "python -m spacy"),  # These install.
    *("resolver text mine DATA/", "resolver text train DATA/", "python -m benchmarks"),
)
# These serve until they are stopped, so only their options are checked.
SERVERS = ("app", "serve")
BLOCK = re.compile(r"^( *)```(\w*)\n(.*?)^\1```", re.DOTALL | re.MULTILINE)


def examples(name):
    """The page's blocks of code. tests/cli/test_monthly.py runs the script that needs psql."""
    blocks = BLOCK.findall(PAGES[name].read_text("utf-8"))
    return [
        (kind, dedent(code)) for _, kind, code in blocks if kind != "text" and "psql" not in code
    ]


def write_readers_files(name):
    """The files of their own that the page takes its reader to have."""
    Path("members.csv").write_text(MEMBERS.replace("ref,", "id,"))
    members = pd.read_csv("members.csv", dtype=str)
    with closing(sqlite3.connect("crm.db")) as db:
        members.to_sql("members", db, index=False)
    members.to_csv("members-may.csv", index=False)
    members.rename(columns={"id": "member"}).to_csv("may.csv", index=False)
    members.rename(columns={"id": "ref"}).to_excel("members.xlsx", sheet_name="2024", index=False)
    shutil.copy("sample_data/people/records.csv", "next-year.csv")
    files = {
        "pubmed.nbib": PUBMED,
        "scopus.ris": RIS,
        "savedrecs.ciw": WEB_OF_SCIENCE,
        "library.bib": BIBTEX,
        "article.txt": REPORTS["one.txt"],
        "monday.pdf": pdf([["Marta Okafor opened a second shop on Monday."]]),
        "friday.docx": docx([REPORTS["two.txt"]]),
        "articles/one.pdf": pdf([["Marta Okafor opened a second shop on Monday."]]),
        "staff.csv": "id,name\n1,Marta Okafor\n2,Helen Marsh\n",
        "marked/talk.conllu": CONLLU.replace("animal", "person"),
        "key.conll": CONLL,
        "response.conll": CONLL,
    }
    for path, content in files.items():
        Path(path).parent.mkdir(exist_ok=True)
        Path(path).write_bytes(content.encode() if isinstance(content, str) else content)
    if name in ("changing-tables", "checking", "monthly"):
        command("resolver create members.curator --db sqlite:///crm.db --table members --id id")
    if name == "changing-tables":
        command("resolver resolve may.csv --id member --out result")
    if name == "openrefine":
        resolver.Project.create("companies.curator", members)


def command(line):
    program, *words = shlex.split(line.replace("$DB", "sqlite:///crm.db"), comments=True)
    assert program == "resolver", line
    words = [str(it) for word in words for it in (Path().glob(word) if "*" in word else [word])]
    if words[0] in SERVERS:
        typer.main.get_command(cli.commands).commands[words[0]].make_context(words[0], words[1:])
        return
    with pytest.raises(SystemExit) as stop:
        cli.run(words)
    assert not stop.value.code, line


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(it, marks=[needs_model, needs_wordnet] * (it in ABOUT_TEXT))
        for it in PAGES
        if it not in FOR_DEVELOPERS and examples(it)
    ],
)
def test_the_examples_run_in_their_order(name, tmp_path, monkeypatch, jobs_here):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "sample_data", "sample_data")
    write_readers_files(name)
    names = {"input": lambda prompt: ""}
    for kind, code in examples(name):
        if kind == "python":
            exec(compile(code, f"an example of {name}.md", "exec"), names)
        elif kind == "json":
            assert Settings.from_json(code) != Settings()
        elif kind == "toml":
            assert tomllib.loads(code).keys() <= {"auth", "access", "databases"}
        else:
            assert kind == "sh", f"Label this block:\n{code}"
            for line in code.replace("\\\n", "").splitlines():
                if not line.startswith(NOT_RUN):
                    command(line)


def prose(path):
    return BLOCK.sub("", path.read_text("utf-8"))


def anchors(path):
    headings = re.findall(r"^#+ (.*)", prose(path), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", it.lower()).replace(" ", "-") for it in headings}


def test_every_link_leads_somewhere():
    broken = []
    for page in PAGES.values():
        for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
            target = page.parent / file if file else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {file}#{anchor}")
    assert broken == []


def options_of(command):
    own = {name for it in command.params for name in (*it.opts, *it.secondary_opts)}
    return own.union(*map(options_of, getattr(command, "commands", {}).values()))


def test_every_option_that_the_manual_names_exists():
    pages = [path for name, path in PAGES.items() if name not in FOR_DEVELOPERS]
    named = {it for path in pages for it in re.findall(r"`(--[a-z-]+)[ `]", prose(path))}
    assert named - options_of(typer.main.get_command(cli.commands)) == {"--prefer-binary"}


def test_every_method_that_the_manual_lists_exists():
    table = prose(PAGES["python"]).partition("| to | methods |")[2].partition("\n\n")[0]
    listed = set(re.findall(r"`(\w+[a-z])`", table))
    assert len(listed) > 100 and listed <= set(dir(resolver.Project))


def test_each_kind_is_compared_as_the_manual_shows():
    rows = re.findall(r"^\| `(\w+)` \| `(.*)` \| `(.*)` \|$", prose(PAGES["columns"]), re.MULTILINE)
    assert len(rows) == len(Kind) - 1  # A row id is not compared.
    for kind, typed, compared in rows:
        assert form_of(ColumnProfile("column", Kind(kind)))(typed) == compared
