import pytest


@pytest.mark.parametrize(
    "changes",
    [
        {"attribute": "city", "placeholders": ("Dover", "Bristol")},
        {"attribute": "name", "rule": "min"},
        {"attribute": "street", "kind": "code"},
        {"attribute": "street", "evidence": False},
    ],
)
def test_a_run_after_a_change_of_a_column_reports_the_values_that_changed(project, changes):
    before = project.entities().set_index("entity_id")
    project.configure_column(**changes)
    project.resolve()
    differ = project.entities().set_index("entity_id").ne(before)
    assert project.changes().values_changed == differ.sum().sum()
    listed = project.changed_entities().rows
    assert sorted(listed["entity_id"]) == sorted(differ.index[differ.any(axis=1)])
    assert all("→" in it for it in listed["values"])
