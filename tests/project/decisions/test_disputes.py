import pytest

from resolver import Conflict, InputError
from resolver.project import About, Project
from resolver.samples import people
from tests.project.tables import GROUPS, groups


@pytest.fixture
def bo(project):
    return Project.open(project.path, who="bo")


def test_curators_get_different_pairs_until_a_hold_runs_out(tmp_path, monkeypatch):
    ada = Project.create(tmp_path / "p", people(150, seed=3).records, "record_id", who="ada")
    bo = Project.open(ada.path, who="bo")
    ada.resolve()
    hers, revision = ada.hold_questions(2), ada.revision
    his = bo.hold_questions(2)
    assert len(his) == 2
    assert set().union(*hers).isdisjoint(set().union(*his))
    assert (ada.questions(2), bo.questions(2), ada.revision) == (hers, his, revision)
    monkeypatch.setattr("time.time", lambda: 1e12)
    assert bo.questions(2) == hers


def test_a_pair_of_the_overlap_goes_once_to_a_second_curator(project, bo):
    project.answer("d1", "f1", False)
    assert ("d1", "f1") not in bo.questions()
    project.set_overlap(1)
    assert bo.questions(1) == [("d1", "f1")]
    assert ("d1", "f1") not in project.questions()
    bo.answer("f1", "d1", False)
    assert ("d1", "f1") not in bo.questions() + Project.open(bo.path, who="cy").questions()
    assert (project.agreement(), project.disagreements()) == ((1, 1), [])


@pytest.mark.parametrize(
    ("same", "after"), [(False, GROUPS), (True, "a1 a2 a3|b1 b2|c1 c2|d1 f1|g1")]
)
def test_a_disagreement_is_kept_until_it_is_settled(project, bo, same, after):
    project.set_overlap(1)
    project.answer("d1", "f1", False)
    bo.answer("d1", "f1", True)
    project.resolve()
    (found,) = project.disagreements()
    assert (found.who, found.same, groups(project)) == ("bo", True, GROUPS)
    assert found.earlier == (("ada", "Answered that d1 and f1 are different"),)
    project.settle("f1", "d1", same)
    assert (project.disagreements(), groups(project), project.agreement()) == ([], after, (1, 0))
    with pytest.raises(InputError, match="no disagreement"):
        project.settle("d1", "f1", same)
    project.undo()
    assert project.disagreements() == [found]


def test_outside_the_overlap_a_contradiction_is_kept_only_on_request(project, bo):
    seen = bo.stamp(About(pair=("d1", "f1"))).digest
    project.answer("d1", "f1", False)
    assert bo.stamp(About(pair=("d1", "f1"))).digest == seen
    with pytest.raises(Conflict):
        bo.answer("d1", "f1", True)
    with pytest.raises(Conflict):
        project.answer("d1", "f1", True, keep_disagreement=True)
    bo.answer("d1", "f1", True, keep_disagreement=True)
    assert len(project.disagreements()) == 1


def test_a_disagreement_follows_its_records_and_forgetting_erases_the_names(project):
    other = Project.open(project.path, who="Wilhelmina")
    for pair in (("d1", "f1"), ("f1", "g1")):
        project.answer(*pair, False)
        other.answer(*pair, True, keep_disagreement=True)
    other.hold_questions()
    project.remove(["d1"])
    project.forget()
    assert [(it.left, it.right) for it in project.disagreements()] == [("f1", "g1")]
    assert b"Wilhelmina" not in project.path.read_bytes()
