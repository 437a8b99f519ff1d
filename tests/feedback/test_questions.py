import numpy as np

from resolver import Settings
from resolver.aliases import Dictionary
from resolver.constraints import Constraints
from resolver.core.links import Links
from resolver.core.progress import silent
from resolver.core.workers import Threads
from resolver.feedback.questions import choose_questions
from resolver.model import Model
from resolver.pipeline import run
from resolver.pipeline.preparing import prepare
from resolver.pipeline.stages import Stages
from resolver.pipeline.steps import match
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


def test_a_question_on_two_entities_shows_the_record_that_is_most_firmly_in_each():
    table = prepare(RECORDS.take(np.arange(8)), Settings(), Dictionary(), Threads(), Stages(silent))
    scorer = match(table, Model.default(), Threads(), Stages(silent)).scorer
    # Two stars around the records 0 and 4, which touch at the records 3 and 7.
    left, right = np.array([[0, 0, 0, 4, 4, 4, 3], [1, 2, 3, 5, 6, 7, 7]])
    links, none = Links(left, right, np.full(7, 0.9)), Links.join([])
    asked = choose_questions(scorer, np.arange(8) // 4, links, none, Constraints(), none)
    assert asked.tolist() == [[0, 4]]
