import pandas as pd
import pytest

from benchmarks.store import clear_caches
from resolver import Conflict
from resolver.errors import InputError
from resolver.project import Project, Stale
from resolver.tables.reading import read_records, read_tables
from tests.project.tables import GROUPS, HANA, ROWS, edition, entity_ids, everything, frame, groups


def counts(changes):
    return changes.records_added, changes.records_changed, changes.records_removed


def test_rows_are_added_changed_and_removed_in_one_step(project):
    ids, before = entity_ids(project), everything(project)
    table = edition(without=["a1", "d1"], more=[("h1", *HANA)], c2=ROWS[8][1:], g1={"city": "Oban"})
    preview = project.preview_refresh(table)
    assert preview.sentence == "1 record to add, 2 to change and 2 to remove; 6 unchanged."
    assert ["changed", "g1", "city", "Perth", "Oban"] in preview.examples.values.tolist()
    assert everything(project) == before

    changes = project.refresh(table)
    assert (counts(changes), changes.gone, changes.shrunk, changes.founded) == ((1, 2, 2), 1, 1, 1)
    assert groups(project) == "a2 a3|b1 b2|c1|c2 f1|g1|h1"
    now = entity_ids(project)
    assert {id for id in now if now[id] != ids.get(id)} == {"c2", "h1"}
    assert now["h1"] not in ids.values()
    assert project.head(20).values.tolist() == table.values.tolist()
    assert [project.browse(it).total for it in ("oban", "perth", "volkonsky", "d1")] == [1, 0, 0, 0]
    assert "city: 'Perth' → 'Oban'" in project.changed_entities().rows["values"].tolist()

    after = everything(project)
    project.undo()
    assert everything(project) == before
    project.redo()
    assert everything(project) == after
    project.resolve()
    assert entity_ids(project) == now


def test_the_same_table_again_is_no_step(project):
    revision = project.revision
    assert counts(project.refresh(frame().iloc[::-1, ::-1].rename(columns=str.upper))) == (0, 0, 0)
    assert project.revision == revision


def test_missing_records_can_be_kept_and_a_missing_column_keeps_its_values(project):
    changes = project.refresh(pd.DataFrame({"id": ["g1"], "city": ["Oban"]}), keep_missing=True)
    assert (counts(changes), groups(project)) == ((0, 1, 0), GROUPS)
    assert project.records(["g1"]).values.values.tolist() == [[*ROWS[9][1:3], "Oban", ROWS[9][4]]]
    assert "lacks 'name', 'street' and 'phone'" in changes.notes[0]


@pytest.mark.parametrize("kept", [1, 5, 7])
def test_losing_more_than_a_fifth_is_refused_unless_it_is_allowed(project, kept):
    before, share = everything(project), (10 - kept) / 10
    preview = project.preview_refresh(frame(ROWS[:kept]))
    assert (preview.refused, preview.removed_share) == (True, share)
    for limit in ({}, {"max_removed": share - 0.01}):
        with pytest.raises(InputError, match=f"lacks {10 - kept} of 10.*max_removed={share}"):
            project.refresh(frame(ROWS[:kept]), **limit)
    assert everything(project) == before
    assert counts(project.refresh(frame(ROWS[:kept]), max_removed=share)) == (0, 0, 10 - kept)


def test_nothing_allows_losing_all_records_or_a_share_that_is_none(project):
    with pytest.raises(InputError, match="leave no record"):
        project.refresh(frame([]), max_removed=1)
    for share in (-0.1, 20, float("nan")):
        with pytest.raises(InputError, match="from 0 to 1"):
            project.refresh(frame(), max_removed=share)


@pytest.mark.parametrize("ending", ["g1,Gustav Lindqvist,21 Qua", 'g1,Gustav Lindqvist,"21 Qua'])
def test_a_file_that_was_cut_is_refused(project, ending):
    data = (frame(ROWS[:9]).to_csv(index=False) + ending).encode()
    with pytest.raises(InputError, match=r"may\.csv.*line 11"):
        project.refresh(read_tables([("may.csv", data)]), keep_missing=True, max_removed=1)


@pytest.mark.parametrize(
    ("action", "expects"), [("refresh", True), ("refresh", False), ("add", True)]
)
def test_records_that_are_added_during_the_saving_make_it_stale(project, action, expects):
    table = edition(g1={"city": "Oban"}) if action == "refresh" else frame([("h2", *HANA)])
    waiting = [frame([("h1", *HANA)])]
    with pytest.raises(Stale):
        getattr(project, action)(
            table,
            progress=lambda stage, _: stage == "Saving" and waiting and project.add(waiting.pop()),
            expected=project.revision if expects else None,
        )
    assert project.head(20).values.tolist() == edition(more=[("h1", *HANA)]).values.tolist()


def test_later_rows_find_a_changed_record_by_its_new_values_only(project):
    number = project.entity_of("d1")
    project.refresh(edition(d1=HANA))
    assert project.entity_of("d1") == number
    project.add(frame([("h2", *HANA), ("d2", *ROWS[7][1:])]))
    assert groups(project).endswith("|d1 h2|d2|f1|g1")


def test_an_id_may_come_back_after_its_removal(project):
    project.remove(["b1", "d1"])
    project.refresh(frame())
    assert groups(project) == GROUPS
    project.undo()
    with pytest.raises(InputError, match="no record 'b1'"):
        project.entity_of("b1")


def test_an_entity_whose_only_record_joins_another_leads_there(project):
    old = project.entity_of("d1")
    project.refresh(edition(d1=ROWS[3][1:]))
    assert project.successor(old) == project.entity_of("b1")


def test_a_decision_holds_and_its_entity_is_put_up_for_review(project):
    entity = project.merge([project.entity_of("d1"), project.entity_of("f1")])
    project.flag(entity, "ask Sam")
    changes = project.refresh(edition(d1=ROWS[3][1:]))
    assert (changes.to_review, project.entity_of("d1")) == ((entity,), entity)
    project.refresh(edition(d1=HANA))
    (change,) = project.review(entity).records
    assert (change.before["name"], change.after["name"]) == (ROWS[7][1], HANA[0])
    project.resolve()
    assert "d1 f1" in groups(project)
    project.end_review(entity)
    assert (project.review(entity), project.entity(entity).note) == (None, "ask Sam")


def test_a_confirmation_keeps_its_records_and_values_until_it_is_reviewed(project):
    entity = project.entity_of("a1")
    project.confirm(entity)
    approved = project.entity(entity).canonical
    moved = {"street": "5 Canal Side"}
    project.refresh(edition(without=["a1"], more=[("a4", *ROWS[0][1:])], a2=moved, a3=moved))
    shown = project.entity(entity)
    assert (shown.confirmed, shown.flagged, shown.size, shown.canonical) == (
        True,
        True,
        2,
        approved,
    )
    assert set(project.questions(1)[0]) == {"a4", "a2"}
    review = project.review(entity)
    assert {it.record_id: (bool(it.before), bool(it.after)) for it in review.records} == {
        "a1": (True, False),
        "a2": (True, True),
        "a3": (True, True),
        "a4": (False, True),
    }
    assert ["street", "12 Harbour Lane", "5 Canal Side"] in review.values.values.tolist()
    project.end_review(entity, take_new_values=True)
    shown = project.entity(entity)
    assert (shown.status, shown.canonical["street"]) == ("confirmed", "5 Canal Side")


def test_a_pin_stays_and_is_reviewed_only_if_its_column_changes(project):
    one, other = project.entity_of("d1"), project.entity_of("g1")
    for entity in (one, other):
        project.pin(entity, "city", "Hull")
    changes = project.refresh(edition(d1=ROWS[3][1:], g1={"phone": "01738 496 000"}))
    assert (changes.to_review, project.entity_of("d1")) == ((one,), one)
    assert [project.entity(it).pins for it in (one, other)] == [{"city": "Hull"}] * 2


def test_what_followed_from_a_removed_record_still_holds(project):
    project.answer("d1", "f1", True)
    project.answer("f1", "g1", True)
    project.answer("f1", "b1", False)
    project.skip("f1", "a1")
    project.remove(["f1"])
    project.resolve()
    assert "d1 g1" in groups(project)
    with pytest.raises(Conflict):
        project.answer("g1", "b1", True)


def test_marks_outlive_the_records_that_they_were_made_on(project):
    entity = project.entity_of("d1")
    project.pin(entity, "city", "Hull")
    project.add(frame([("d2", *ROWS[7][1:])]))
    project.remove("d1")
    merged = project.merge([entity, project.entity_of("a1")])
    assert project.entity(merged).pins == {"city": "Hull"}
    assert merged in project.remove(["a1", "a2", "a3", "d2"]).notes[0]
    assert project.browse("hull").total == 0


def test_gold_and_runs_follow_the_records(project):
    project.set_gold({id: id[0] for id, *_ in ROWS})
    project.refresh(edition(without=["a1", "c1"], more=[("b3", *ROWS[3][1:])]))
    for _ in range(2):
        assert project.gold().records == 8
        assert set(project.scores()["f1"]) == {1}
        assert project.threshold_curve().set_index("threshold")["entities"][0.5] == 6
        project.resolve()
    assert project.run_is_current()
    project.refresh(edition(without=["a1", "c1"], more=[("b3", *ROWS[3][1:])], g1={"city": "Oban"}))
    assert not project.run_is_current()


def test_a_refresh_during_a_run_starts_the_run_again(project):
    waiting = [edition(d1=ROWS[3][1:])]
    project.resolve(lambda _, done: done > 0.5 and waiting and project.refresh(waiting.pop()))
    assert "b1 b2 d1" in groups(project)


def test_rows_without_ids_are_known_by_their_content(tmp_path):
    project = Project.create(tmp_path / "p", frame().drop(columns="id"))
    project.resolve()
    ids = entity_ids(project)
    project.pin(ids["10"], "name", "Gus")
    table = edition(without=["a1"], g1={"street": "21 Quarry Hil"}).drop(columns="id").iloc[::-1]
    assert counts(project.refresh(table)) == (1, 0, 2)
    assert entity_ids(project) == {**{it: ids[it] for it in "13456789"}, "11": ids["10"]}
    assert project.entity(ids["10"]).canonical["name"] == "Gus"


def test_a_file_stands_for_its_own_source(tmp_path):
    files = [("crm.csv", b"id,name\n1,Ann Lee\n2,Bo Ek\n"), ("shop.csv", b"id,name\n1,Cy Oz\n")]
    project = Project.create(tmp_path / "p", read_records(files, id="id"))
    later = read_tables([("crm-may.csv", b"id,name\n1,Ann Li\n3,Di Fa\n")])
    with pytest.raises(InputError, match="no source 'crm-may', only 'crm' and 'shop'"):
        project.refresh(later)
    assert counts(project.refresh(later, "CRM", max_removed=0.5)) == (1, 1, 1)
    assert project.clusters()["record_id"].tolist() == ["crm:1", "shop:1", "crm:3"]
    project.remove(["shop:1"])
    assert project.source_names() == ["crm"]


def test_a_named_source_limits_what_can_go_missing(tmp_path):
    table = frame().assign(origin=["shop"] * 2 + ["crm"] * 8)
    project = Project.create(tmp_path / "p", table, id="id", source="origin")
    for lacking in ({"frame": table[2:]}, {"frame": frame([]), "source": "shop"}):
        with pytest.raises(InputError, match="records of 'shop' would go: the file lacks 2 of 2"):
            project.refresh(**lacking)
    assert counts(project.refresh(frame([*ROWS[3:], ("h1", *HANA)]), "crm")) == (1, 0, 1)
    assert project.records(["a1", "h1"]).rows["source"].tolist() == ["shop", "crm"]


def test_a_review_sees_through_columns_that_are_one(tmp_path):
    files = [
        ("crm.csv", b"id,name,city\n1,Ann Lee,Ely\n"),
        ("shop.csv", b"id,name,town\n1,Cy Oz,Rye\n"),
    ]
    project = Project.create(tmp_path / "p", read_records(files, id="id"), map={"town": "city"})
    project.pin(entity := project.entity_of("shop:1"), "city", "Hull")
    with pytest.warns(UserWarning, match="Most records would change"):
        project.refresh(read_tables([("shop.csv", b"id,name,town\n1,Cy Oz,Bath\n")]))
    (change,) = project.review(entity).records
    assert (change.before["city"], change.after["city"]) == ("Rye", "Bath")


def test_after_a_restart_the_first_query_leaves_nothing_half_read(project):
    table = edition(without=["d1"], g1={"city": "Oban"})
    project.refresh(table)
    clear_caches()
    assert project.browse("oban", limit=0).total == 1
    assert project.head(20).values.tolist() == table.values.tolist()
    assert project.match(table[-1:])["entity_id"][0] == project.entity_of("g1")
