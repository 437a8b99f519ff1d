import numpy as np
import pandas as pd
import pytest

import resolver
from resolver.errors import InputError
from resolver.project import Project
from resolver.settings import Settings
from resolver.tables.previous import Previous
from resolver.tables.records import Records
from resolver.tables.writing.files import write_tables
from tests.project.tables import HANA, ROWS, entity_ids, frame


def clusters(**entities):
    return pd.DataFrame({"record_id": list(entities), "entity_id": list(entities.values())})


@pytest.mark.parametrize(
    ("labels", "ids"),
    [
        ([0, 0, 0, 1, 2], ["e7", "club", "e41"]),
        ([0, 1, 1, 2, 3], ["e41", "e7", "club", "e42"]),
        ([0, 0, 0, 0, 0], ["e7"]),
    ],
)
def test_an_id_follows_most_of_its_records_and_a_vacant_one_is_not_given_out(labels, ids):
    records = Records.from_frame(pd.DataFrame({"id": list("abcdn"), "x": ""}), "id")
    earlier = Previous.read(clusters(a="e7", b="e7", c="e7", d="club", gone="e40"), records)
    assert earlier.ids(np.array(labels)).tolist() == ids


def test_records_without_ids_are_known_by_their_content(tmp_path):
    table = pd.DataFrame({"name": ["Ann", "=Bo", "Cy"]})
    earlier = clusters(**{"1": "e1", "2": "e2", "3": "e3"})
    records = Records.from_frame(pd.DataFrame({"name": ["Di", "Cy", "=Bo"]}))
    assert "only by their place" in Previous.read(earlier, records).notes[0]
    write_tables({"clusters": earlier, "records": earlier.join(table)}, tmp_path)
    found = Previous.read(tmp_path / "clusters.csv", records)
    assert (found.entities.tolist(), found.notes) == (["", "e3", "e2"], ())


def test_python_the_settings_and_a_project_keep_the_same_ids(tmp_path):
    first, later = resolver.resolve(frame(), "id"), frame([("h1", *HANA), *ROWS[:2:-1]])
    ids = dict(resolver.resolve(later, "id", previous=first).clusters.values[:, :2])
    assert ids == {"h1": "e7"} | dict(first.clusters.values[3:, :2])
    first.clusters.to_csv(tmp_path / "clusters.csv", index=False)
    settings = Settings.from_dict({"previous": str(tmp_path / "clusters.csv")})
    assert dict(resolver.resolve(later, "id", settings=settings).clusters.values[:, :2]) == ids
    project = Project.create(tmp_path / "p", later, "id", settings=settings)
    project.resolve()
    assert entity_ids(project) == ids
    with pytest.raises(InputError, match="unlike 'club'"):
        Project.create(tmp_path / "q", later, "id", previous=clusters(b1="club"))


@pytest.mark.parametrize("part", [None, "clusters", "records"])
def test_a_vanished_entitys_id_goes_to_no_stranger_in_later_runs(part):
    result = resolver.resolve(frame(), "id")
    given = set(result.clusters["entity_id"])
    for rows in (ROWS[:3], ROWS[:3], [*ROWS[:3], ("h1", *HANA)]):
        previous = getattr(result, part) if part else result
        result = resolver.resolve(frame(rows), "id", previous=previous)
    assert result.clusters["entity_id"].iloc[-1] not in given
