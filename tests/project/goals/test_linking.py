import pandas as pd
import pytest

from resolver import Conflict, InputError, Project
from tests.project.tables import ROWS, everything, frame

LISTED = ("a1", "b1", "c1", "d1", "f1")
COPY = ("b3", *ROWS[4][1:])


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    table = frame([*ROWS, COPY])
    table["source"] = [
        "list" if it in LISTED else "web" if it == "g1" else "crm" for it in table.id
    ]
    path = tmp_path_factory.mktemp("list") / "t.curator"
    project = Project.create(path, table, "id", "source", reference="LIST")
    project.resolve()
    return project


def links(project):
    return dict(project.table("links")[["record_id", "reference_id"]].to_numpy())


FOUND = {"a2": "a1", "a3": "a1", "b2": "b1", "c2": "c1", "g1": "", "b3": "b1"}


def test_rows_are_listed_with_their_matches_and_can_be_filtered(project):
    def ids(**filters):
        return sorted(project.matches(**filters).rows["record_id"])

    rows = project.matches().rows.set_index("record_id")
    assert rows["reference_id"].to_dict() == links(project) == FOUND
    assert rows["reference_label"]["c2"] == "Céline Duquesne, 45 Abbey Walk"
    assert ids(matched=False) == ids(source="web") == ["g1"]
    assert ids(search="okafor", matched=True) == ["b2", "b3"]
    assert (ids(checked=True), project.match_counts()) == ([], (6, 5, 0))


def test_the_values_of_the_list_win(project):
    assert project.entity(project.entity_of("b2")).canonical["street"] == "7 Mill Road"


def test_candidates_start_with_the_match_and_can_be_searched(project):
    first = project.candidates("b3").rows.iloc[0]
    assert (first["record_id"], first["current"], first["probability"] > 0.5) == ("b1", True, True)
    assert project.candidates("g1", "dover").rows["record_id"].tolist() == ["d1"]
    assert project.candidates("g1", "nowhere").total == 0


def test_decisions_take_copies_along_and_outlast_a_run(project):
    project.link("a2", "a1")
    project.link("b2", "d1")
    project.link("c2", None)
    project.link("g1", None)
    decided = FOUND | {"b2": "d1", "b3": "d1", "c2": ""}
    assert (links(project), project.match_counts()) == (decided, (6, 4, 5))
    assert project.log()["summary"][2] == "Answered that b2 is d1, like 1 identical record"
    project.resolve()
    assert links(project) == decided
    assert project.matches(checked=False).rows["record_id"].tolist() == ["a3"]
    assert project.explain("c2", "c1").sentence.startswith("Kept apart by your decision.")


def test_not_in_the_list_holds_against_every_row_of_it(project):
    project.link("c2", "f1")
    project.link("c2", None, replace=True)
    project.resolve()
    assert links(project)["c2"] == ""


@pytest.mark.parametrize(
    "change",
    [
        lambda project, **how: project.link("g1", "f1", **how),
        lambda project, **how: project.move(["g1"], project.entity_of("f1"), **how),
        lambda project, **how: project.answer("g1", "f1", True, **how),
    ],
)
def test_a_change_of_mind_replaces_the_earlier_decision_and_can_be_undone(project, change):
    project.link("g1", None)
    before = everything(project)
    with pytest.raises(Conflict, match="g1 is not in the list"):
        change(project)
    change(project, replace=True)
    assert (links(project)["g1"], project.match_counts().checked) == ("f1", 1)
    project.undo()
    assert everything(project) == before


def test_an_answer_puts_no_two_rows_of_the_list_in_one_entity(project):
    project.answer("a3", "b2", True)
    assert len({project.entity_of(it) for it in LISTED}) == len(LISTED)


def test_additions_join_the_list_but_its_new_rows_stay_apart(project):
    new = frame([("n1", *ROWS[7][1:]), ("n2", *ROWS[8][1:4], "")]).assign(source=["crm", "list"])
    project.add(new)
    assert links(project)["n1"] == "d1"
    assert project.explain("n2", "f1").sentence.startswith("Kept apart by the list 'LIST'")


def test_bad_requests(project, fresh, tmp_path):
    with pytest.raises(InputError, match="'a1' is itself a row of the list"):
        project.link("a1", "b1")
    with pytest.raises(InputError, match="'b2' is no row of the list"):
        project.link("a2", "b2")
    with pytest.raises(InputError, match="no list to match to"):
        fresh.matches()
    with pytest.raises(InputError, match="it needs a reference"):
        fresh.table("links")
    table = pd.DataFrame({"name": ["a", "b"], "source": ["x", "y"]})
    with pytest.raises(InputError, match=r"There is no source .z.\. The sources are x and y"):
        Project.create(tmp_path / "p", table, source="source", reference="z")


def test_cleaned_has_the_users_rows_with_the_lists_id(project):
    cleaned = project.table("cleaned").set_index("id")
    assert cleaned["reference_id"].to_dict() == FOUND
    assert set(cleaned.filter(like="clean_").loc["g1"]) == {""}


def test_joining_two_rows_of_the_list_is_pointed_out(project):
    ids = [project.entity_of(it) for it in ("a1", "b1", "g1")]
    assert project.preview_merge(ids[1:]).listed == ()
    assert set(project.preview_merge(ids[:2]).listed) == {"a1", "b1"}
    project.merge(ids[:2])
    assert "joining the list's rows" in project.summary().undo
