import numpy as np

from resolver.constraints import Constraints
from resolver.pipeline import run
from resolver.samples import companies
from resolver.tables.records import Records
from tests.pipeline.tables import partition

FRAME = companies(800, 4).records.drop(columns="record_id")
RECORDS = Records.from_frame(FRAME.iloc[[*range(800), *range(100)]])


def test_questions_come_from_both_sides_and_never_compare_equal_records():
    found = run(RECORDS)
    left, right = found.questions.T
    merged = found.labels[left] == found.labels[right]
    assert np.abs(np.cumsum(2 * merged[:30] - 1)).max() <= 2
    cells = RECORDS.cells.to_numpy()
    assert (cells[left] != cells[right]).any(axis=1).all()


def test_one_decision_changes_only_the_entities_that_it_names():
    before = run(RECORDS).labels
    one, other = 0, int(np.flatnonzero(before != before[0])[0])
    after = run(RECORDS, constraints=Constraints([[one, other]], answers=[[one, other, 1]])).labels
    assert after[one] == after[other]
    rest = ~np.isin(before, before[[one, other]])
    assert partition(after[rest]) == partition(before[rest])
