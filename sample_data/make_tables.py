"""Write the shipped people, citations and companies again: python sample_data/make_tables.py"""

from resolver.samples import citations, companies, people
from resolver.samples.bundled import SAMPLES

TABLES = {
    "people": people(500, seed=1),
    "citations": citations(300, seed=2),
    "companies": companies(400, seed=3),
}

for name, sample in TABLES.items():
    place = SAMPLES[name]
    place.records_path.parent.mkdir(exist_ok=True)
    sample.records.to_csv(place.records_path, index=False, lineterminator="\n")
    sample.gold.to_csv(place.gold_path, index=False, lineterminator="\n")
