import pytest

from resolver.samples.bundled import SAMPLES


@pytest.mark.parametrize("name", ["people", "citations", "companies"])
def test_each_sample_opens_with_gold_for_every_record(name):
    sample = SAMPLES[name].open()
    assert 200 <= len(sample.records) <= 1000
    assert sample.gold["record_id"].equals(sample.records[SAMPLES[name].id_column])
    assert 0.2 < sample.gold["entity_id"].nunique() / len(sample.records) < 0.8
