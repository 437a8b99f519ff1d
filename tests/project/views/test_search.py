import pytest


@pytest.mark.parametrize(
    "query",
    ["01174960123", "+44 117 496 0123", "(0117) 496-0123", "4960123", "bristol 117.496.0123"],
)
def test_a_phone_is_found_in_any_format(project, query):
    assert list(project.browse(query).rows["entity_id"]) == [project.entity_of("a1")]


@pytest.mark.parametrize("query", ["01174960124", "leeds 01174960123", "0000000"])
def test_another_phone_is_not(project, query):
    assert project.browse(query).total == 0


def test_a_pinned_phone_is_found_too(project):
    project.pin(project.entity_of("d1"), "phone", "+47 22 12 34 56")
    assert list(project.browse("22123456").rows["entity_id"]) == [project.entity_of("d1")]
