"""A project keeps what its run learned. If these fail, raise `fitted_table.VERSION`, and
keep a file of the new version with `python -m tests.pipeline.test_fitted_table`."""

import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from resolver.model import Model
from resolver.pipeline import fitted_table, run
from resolver.pipeline.matcher import Matcher
from resolver.pipeline.refitting import fitted_again
from resolver.tables.records import Records
from tests.pipeline.tables import with_rows

FORMATS = Path(__file__).parents[1] / "formats"


def kept(version):
    """The matcher of `with_rows()`, from the blobs that its `dump` gave in that version."""
    with zipfile.ZipFile(FORMATS / f"matcher-{version}.zip") as file:
        blobs = {name: file.read(name) for name in file.namelist()}
    if version == fitted_table.VERSION:
        return Matcher.load(blobs.get)
    return fitted_again(blobs["facts"], Records.from_frame(with_rows()), np.arange(10))


@pytest.mark.parametrize("version", range(1, fitted_table.VERSION + 1))
def test_a_kept_matcher_finds_and_places_new_records(version):
    new = Records.from_frame(with_rows().iloc[[3, 4]].assign(town=""))
    matcher, known = kept(version), Records.from_frame(with_rows()[:8])
    assert {3, 4} <= set(matcher.neighbours(new).tolist()) <= {3, 4, 5, 6, 7}
    assert matcher.place(new, known, np.arange(8)).labels.tolist() == [3, 4]


def test_a_kept_matcher_scores_as_a_new_run_with_its_weights_does():
    records, old = Records.from_frame(with_rows()), kept(fitted_table.VERSION)
    new = run(records, model=replace(Model.default(), prior=old.fitted.model.prior)).matcher
    stored, fresh = (it.fitted.pair_scorer(it._encode(records)) for it in (old, new))
    assert stored.comparer.weights.word == pytest.approx(fresh.comparer.weights.word, rel=1e-4)
    left, right = np.triu_indices(len(records), 1)
    assert stored.odds(left, right) == pytest.approx(fresh.odds(left, right), abs=1e-2)


if __name__ == "__main__":
    path = FORMATS / f"matcher-{fitted_table.VERSION}.zip"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as file:
        for name, blob in run(Records.from_frame(with_rows())).matcher.dump().items():
            file.writestr(name, blob)
