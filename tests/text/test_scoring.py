import json

import pytest

from resolver.errors import InputError
from resolver.text.scoring import score_files

METRICS = {"muc": "muc", "bcubed": "bcub", "ceaf_m": "ceafm", "ceaf_e": "ceafe", "blanc": "blanc"}


def test_all_36_cases_equal_the_reference_scorer(shared):
    folder = shared / "data" / "text" / "scorer_cases"
    cases = json.loads((folder / "expected.json").read_text())
    assert len(cases) == 36
    for name, case in cases.items():
        ours = score_files(folder / case["key"], folder / case["response"]).to_dict()
        for metric, theirs in METRICS.items():
            found = [ours[metric][part] for part in ("recall", "precision", "f1")]
            assert found == pytest.approx([case[theirs][part] for part in "RPF"]), (name, metric)


def conll(path, **documents):
    path.write_text(
        "".join(
            f"#begin document ({name}); part 000\n"
            + "".join(f"{name} 0 0 w {mark}\n" for mark in marks.split())
            + "#end document\n"
            for name, marks in documents.items()
        )
    )
    return path


def test_a_missing_document_is_missed_and_noted(tmp_path):
    key = conll(tmp_path / "key.conll", a="(1) (1)", b="(1) (1)")
    notes = []
    muc = score_files(key, conll(tmp_path / "ours.conll", b="(7) (7)"), notes.append).muc
    assert (muc.precision, muc.recall) == (1, 0.5)
    assert "lacks 1 document" in notes[0]


def test_a_folder_is_scored_as_its_files(tmp_path):
    (tmp_path / "keys").mkdir()
    conll(tmp_path / "keys" / "a.conll", a="(1) (1)")
    conll(tmp_path / "keys" / "b.conll", b="(1) (1)")
    ours = conll(tmp_path / "ours.conll", b="(1) (2)", a="(1) (1)")
    assert score_files(tmp_path / "keys", ours).muc.recall == 0.5


@pytest.mark.parametrize(
    ("documents", "message"),
    [({"a": "(1) (1) -"}, "same words"), ({"c": "(1)", "d": "(1)"}, "no document in common")],
)
def test_files_that_do_not_belong_together_are_refused(tmp_path, documents, message):
    key = conll(tmp_path / "key.conll", a="(1) (1)")
    with pytest.raises(InputError, match=message):
        score_files(key, conll(tmp_path / "ours.conll", **documents))
