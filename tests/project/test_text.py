import pytest

from resolver.project import Project
from resolver.text import samples
from resolver.text.columns import ATTRIBUTES, SETTINGS
from resolver.text.corpus import read_mentions
from tests.text.needs import needs_model

pytestmark = needs_model


@pytest.fixture(scope="module")
def batches():
    documents = samples.documents()
    return read_mentions(documents[:2]), read_mentions(documents[2:3])


def test_mentions_are_curated_as_records_with_their_context(batches, tmp_path):
    first, later = batches
    project = Project.create(tmp_path / "p", first, settings=SETTINGS)
    project.resolve()
    assert project.summary().is_text
    assert list(project.entities()) == ["entity_id", "record_count", *ATTRIBUTES]
    shown = project.mentions(project.documents()[0]).values
    for mention in shown.itertuples():
        assert mention.sentence[int(mention.start) : int(mention.end)] == mention.mention
    linked = project.mentions(project.documents()[0]).frame().query("antecedent != ''").iloc[0]
    assert project.why(linked["record_id"]).sentence == linked["evidence"]

    entity = project.entity(project.browse(sort="size").rows["entity_id"][0])
    leaving, staying = entity.records.rows["record_id"][:2]
    assert len(project.similarity(entity.id, limit=3)) == 9
    assert project.why(leaving).together
    project.nearest(project.split([leaving]))
    project.add(later)
    assert (len(project.documents()), project.summary().unplaced) == (3, len(later))
    project.resolve()
    assert project.summary().unplaced == 0
    assert project.entity_of(leaving) != project.entity_of(staying) == entity.id
