import json
import re
from pathlib import Path

import pytest

from resolver import Model
from resolver.core.kinds import Kind
from resolver.matching.comparing import comparisons, measures
from training.fingerprint import fingerprint

ROOT = Path(__file__).parents[2]
FITTED = json.loads((ROOT / "training" / "fingerprint.json").read_text("utf-8"))
SAME = pytest.approx(FITTED, abs=0.004, rel=0.01)


def test_the_features_are_those_that_the_weights_were_fitted_on():
    assert fingerprint(Model()) == SAME, "Fit the default model again: see docs/model.md."


def test_a_changed_measure_changes_the_fingerprint(monkeypatch):
    monkeypatch.setitem(measures.MEASURES, "near in days", lambda pairs: pairs.one * 0 + 1.0)
    assert fingerprint(Model()) != SAME


def test_the_manuals_example_is_a_measure(monkeypatch):
    from tests.matching.comparing.test_alignment import comparer

    page = (ROOT / "docs" / "adding-a-comparison.md").read_text("utf-8")
    code = re.search(r"```python\n   (def .*?)```", page, re.DOTALL)[1].replace("\n   ", "\n")
    names = dict(vars(measures))
    exec(code, names)
    monkeypatch.setitem(measures.MEASURES, "near in days", names["ten_times"])
    left, right = (measures.np.array(it) for it in ([0, 0], [1, 2]))
    cells = comparer({"a": ["4.5", "45", "46"]}, Kind.NUMBER).compare(left, right).cells
    assert cells[:, comparisons.CELL.index("near in days")].tolist() == [1, 0]
