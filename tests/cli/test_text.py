import json
import re
import subprocess
import sys

import pandas as pd
import pytest

from resolver.cli import run
from resolver.metrics import evaluate
from resolver.tables.gold import read_gold
from resolver.text import corpus, samples
from resolver.text.mining import MinedDictionary, sample_stories
from resolver.text.reading.files import read_documents
from tests.text.needs import needs_model, needs_wordnet

WORDS = "Ann/(1 Lee/1) bought/- a/(2 boat/2) ./-\nShe/(1) sold/- it/(2) in/- Lyon/- ./-"


def conll(path, words=WORDS):
    sentences = (
        "".join(f"a 0 {n} {word.replace('/', ' ')}\n" for n, word in enumerate(line.split()))
        for line in words.splitlines()
    )
    path.write_text("#begin document (a); part 000\n" + "\n".join(sentences) + "#end document\n")
    return path


@pytest.fixture
def text(capsys):
    def call(*arguments, code=0):
        quick = ["--processes", "1"] * (arguments[0] != "score")
        with pytest.raises(SystemExit) as stop:
            run(["text", *map(str, arguments), *quick])
        said = capsys.readouterr()
        assert stop.value.code == code, said.err
        return said

    return call


@needs_model
@needs_wordnet
@pytest.mark.parametrize("system", ["sieve", "joint"])
def test_the_samples_become_entities(text, tmp_path, system):
    (tmp_path / "list.csv").write_text("id,name\nP1,Miriam Okafor\nP2,Ivo Brandt\n")
    options = "--system", system, "--reference", tmp_path / "list.csv"
    said = text("resolve", *samples.documents(), "--out", tmp_path, *options)
    assert re.search(r"People: .*Miriam Okafor \(10\)", said.err)
    table = pd.read_csv(tmp_path / "names.csv")
    assert dict(table[["name", "reference_id"]].dropna().to_numpy()) == {"Miriam Okafor": "P1"}
    names = table["name"].tolist()
    for name in ("Miriam Okafor", "Daniel Reyes", "Sofia Reyes", "Helen Marsh", "Norvane Systems"):
        assert names.count(name) == 1, name
    found, gold = read_gold(tmp_path / "clusters.csv"), read_gold(samples.gold())
    assert set(gold.index) <= set(found.index)
    assert evaluate(found, gold).pairwise.f1 > 0.85


@needs_model
@pytest.mark.parametrize("flags", [[], ["--gold-mentions"]])
def test_conll_in_conll_out_and_scored(text, tmp_path, flags):
    key = conll(tmp_path / "a.conll")
    text("resolve", key, "--out", tmp_path / "out", *flags)
    scores = json.loads(text("score", key, tmp_path / "out" / "a.conll", "--json").out)
    assert scores["conll"] == {"f1": 1}
    assert set(scores) == {"pairwise", "muc", "bcubed", "ceaf_m", "ceaf_e", "blanc", "conll"}


@needs_model
def test_gold_mentions_take_spans_and_never_chains(text, tmp_path):
    one_chain = conll(tmp_path / "a.conll", re.sub(r"\d", "7", WORDS))
    text("resolve", one_chain, "--out", tmp_path / "out", "--gold-mentions")
    [written] = read_documents(tmp_path / "out" / "a.conll")
    assert written.chains == [[(0, 0, 2), (1, 0, 1)], [(0, 3, 5), (1, 2, 3)]]


@needs_model
def test_a_pass_can_be_turned_off(text, tmp_path):
    text("resolve", conll(tmp_path / "a.conll"), "--out", tmp_path / "out", "--without", "Pronoun")
    assert read_documents(tmp_path / "out" / "a.conll")[0].chains == []


@needs_model
def test_a_document_without_mentions_gives_empty_tables(text, tmp_path):
    said = text("resolve", conll(tmp_path / "a.conll", "Yes/- ./-"), "--out", tmp_path / "out")
    assert "0 mentions, 0 entities" in said.err
    assert pd.read_csv(tmp_path / "out" / "entities.csv").empty


@needs_model
def test_gold_from_a_file_names_the_same_records(tmp_path):
    file = conll(tmp_path / "a.conll")
    records = corpus.read_mentions([file], corpus.TextOptions(gold_mentions=True))
    gold = corpus.read_gold([file])
    assert gold.record_id.tolist() == records.ids.tolist()
    assert gold.entity_id.tolist() == ["a#1", "a#2", "a#1", "a#2"]


@needs_model
@needs_wordnet
def test_a_mined_dictionary_can_be_used(text, tmp_path):
    text("mine", *sample_stories(), "--out", tmp_path / "mined")
    assert len(MinedDictionary.read(tmp_path / "mined").level(1))
    (tmp_path / "mined" / "coref.dict1.tsv").write_text("a\tb\tc\td\nboat\twreck\t2\t0.1\n")
    (tmp_path / "a.txt").write_text("Ann bought a boat. The wreck sank.")
    flags = ["--dictionary", tmp_path / "mined", "--thresholds", "1,1,1,1,0.5"]
    text("resolve", tmp_path / "a.txt", "--out", tmp_path, *flags)
    assert pd.read_csv(tmp_path / "records.csv").link.dropna().tolist() == ["dict-1"]


@needs_model
def test_a_trained_model_can_be_used(text, tmp_path):
    words = "Ann/(1 Lee/1) met/- Bob/(2) ./-\nShe/(1) thanked/- him/(2) ./-"
    key, model = conll(tmp_path / "a.conll", words), tmp_path / "model.json"
    text("train", key, "--out", model, "--system", "first-mention")
    assert json.loads(model.read_text())["system"] == "first-mention"
    said = text("resolve", key, "--out", tmp_path / "out", "--system", "joint", "--model", model)
    assert "4 mentions" in said.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.txt"], "absent.txt"),
        (["a.txt", "--gold-mentions"], "a.txt marks no mentions"),
        (["a.txt", "--without", "magic"], "no pass named 'magic'"),
        (["a.txt", "--thresholds", "1,2"], "four counts and an NPMI"),
        (["a.txt", "--dictionary", "absent"], "absent"),
        (["a.txt", "--model", "a.txt"], "only by the joint system"),
        (["a.txt", "--parser", "en_absent"], "python -m spacy download en_absent"),
        (["b.conll", "sub/b.conll"], "Two outputs"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(text, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.txt").write_text("Ann left.")
    assert message in text("resolve", *arguments, "--out", "out", code=1).err
    assert not (tmp_path / "out").exists()


def test_the_key_is_never_overwritten(text, tmp_path):
    key = conll(tmp_path / "a.conll")
    assert "would replace the input" in text("resolve", key, "--out", tmp_path, code=1).err


def test_without_spacy_it_says_what_to_install(tmp_path):
    (tmp_path / "a.txt").write_text("Ann left.")
    script = "import sys; sys.modules['spacy'] = None; from resolver.cli import main; main()"
    command = [
        sys.executable,
        "-c",
        script,
        "text",
        "resolve",
        tmp_path / "a.txt",
        "--out",
        tmp_path,
    ]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1
    assert "pip install '.[text]'" in done.stderr
