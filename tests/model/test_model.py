import json
from pathlib import Path

import pandas as pd
import pytest

from resolver import Costs, InputError, Model, resolve
from resolver.metrics import pairwise

KEPT = Path(__file__).parents[1] / "formats" / "model-v1.json"


def test_a_version_1_file_opens_whole():
    model = Model.load(KEPT)
    assert model.system == "first-mention"
    assert model.correction.whole[:3] == (-0.5, 0.25, 0.125)
    assert model.correction.matrix(["NAME", "other"])[:, 0].tolist() == [1.5, 0]
    assert model.merge == {"column name: records: exact: for all": 0.75}
    assert model.costs == {"name": Costs(3, 1, 2, 0)}
    assert model.aliases.get("surgery", "medical practice", "name").count == 4
    assert json.loads(model.to_json()) == json.loads(KEPT.read_text())


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 2', "newer release"),
        ("entity-curator model", "something else", "not a model file"),
        ("0.75", "NaN", "damaged"),
        ("0.75", '"high"', "merge"),
        ('"insert": 3', '"insert": -3', "costs"),
        ("]\n}", "", "damaged"),
    ],
)
def test_a_bad_file_is_named_and_left_alone(tmp_path, old, new, message):
    path, text = tmp_path / "bad.json", KEPT.read_text().replace(old, new)
    path.write_text(text)
    with pytest.raises(InputError, match=f"bad.json.*{message}"):
        Model.load(path)
    assert path.read_text() == text


def test_a_model_that_format_1_trained_on_coras_other_folds_loses_at_most_a_point(shared):
    """The release that trained it scored 99.0 with it. Its aliases, from the data, are left out."""
    records, gold, folds = (
        pd.read_csv(
            shared / f"data/records/cora_134/{it}.csv", dtype=str, keep_default_na=False
        ).set_index("record_id")
        for it in ("records", "gold", "folds")
    )
    held_out, model = (
        folds.index[folds["fold"] == "4"],
        Model.load(KEPT.with_name("model-v1-cora.json")),
    )
    labels = resolve(records.loc[held_out], model=model).resolution.labels
    assert pairwise(labels, pd.factorize(gold.loc[held_out, "entity_id"])[0]).f1 >= 0.9795
