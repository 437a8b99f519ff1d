import io
from dataclasses import replace

import pandas as pd
import pytest

from resolver.project import Project
from resolver.text import samples
from resolver.text.columns import ATTRIBUTES, CONTEXT, OPTIONAL, SETTINGS, no_mentions, sentences_of
from resolver.text.corpus import read_mentions
from tests.text.documents import REPORTS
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


def read_into(project, reports):
    project.start_reading([(name, text.encode()) for name, text in reports.items()])
    return project.wait()


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    project = Project.create(
        tmp_path_factory.mktemp("text") / "p", no_mentions(), settings=SETTINGS
    )
    assert read_into(project, REPORTS | {"blank.txt": "", "bare.txt": "Why?"}).state == "done"
    return project


@pytest.fixture
def project(original, tmp_path):
    original.copy_to(tmp_path / "copy")
    return Project.open(tmp_path / "copy")


def exported(project):
    table = pd.read_csv(io.BytesIO(project.export_bytes("records")), keep_default_na=False)
    return table.set_index("record_id")


def mention(project, document, text):
    table = exported(project)
    return table.index[(table["document"] == document) & (table["mention"] == text)][0]


def test_documents_are_read_in_the_background_with_their_notes(project, jobs_here):
    summary = project.summary()
    assert (summary.resolved, project.documents()) == (True, ["one", "two", "three"])
    assert "Skipped: blank.txt is empty." in summary.notes
    assert "Skipped 'bare', with no mention of anything." in summary.notes
    assert sentences_of(project.mentions("one").values)[3] == "Why?"
    refused = read_into(project, {"one.txt": "Bo Lee left."})
    assert "the project has a document of that name" in refused.error
    assert project.summary() == summary


def test_a_mined_pair_is_named_in_a_reason_and_can_be_rejected(project):
    quake, temblor = mention(project, "one", "The quake"), mention(project, "two", "The temblor")
    assert project.entity_of(quake) == project.entity_of(temblor)
    assert "your documents pair “quake” with “temblor”" in project.explain(quake, temblor).sentence
    pairs = project.aliases().set_index(["left", "right"])
    assert pairs.loc[("quake", "temblor"), "scope"] == "mined"
    project.reject_alias("temblor", "quake")
    project.resolve()
    assert "your documents pair" not in project.explain(quake, temblor).sentence


def test_a_mentions_reason_follows_decisions_and_undo(project):
    she, crews = mention(project, "one", "She"), mention(project, "three", "Crews")
    before = exported(project)
    assert before.loc[she, "evidence"].startswith("Linked to “Marta Okafor” in sentence")
    across = before.loc[mention(project, "two", "Marta Okafor")]
    assert across["evidence"].startswith(
        "Linked to “Marta Okafor” in one, sentence 2: their chains"
    )

    project.split([she])
    project.merge([project.entity_of(she), project.entity_of(crews)])
    for _ in ("before the next run", "after it"):
        table = exported(project)
        assert table.loc[she, "antecedent"] == ""
        assert (
            table.loc[she, "evidence"]
            == "Parted from “Marta Okafor” in sentence 2 by your decision."
        )
        assert table.loc[crews, ["antecedent", "link"]].tolist() == [she, "decision"]
        assert project.why(crews).sentence == table.loc[crews, "evidence"]
        assert project.records([crews]).values["evidence"][0] == table.loc[crews, "evidence"]
        project.resolve()
    for _ in range(4):
        project.undo()
    assert exported(project).equals(before)


def test_a_project_without_the_optional_columns_takes_documents(batches, tmp_path):
    first, later = batches
    earlier = replace(first, cells=first.cells.drop(columns=list(OPTIONAL)))
    project = Project.create(tmp_path / "p", earlier, settings=replace(SETTINGS, ignore=CONTEXT))
    project.add(later)
    project.resolve()
    assert "join" in set(exported(project)["link"])
