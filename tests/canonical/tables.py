import numpy as np
import pandas as pd

from resolver.canonical import canonicalize, explain_choice, fit_rules
from resolver.canonical.fitting import Pick
from resolver.canonical.results import Results
from resolver.settings import Settings
from resolver.tables.profile import profile
from resolver.tables.records import Records

TABLE_1 = ["reginald smith", "R. Smith", "R. Smith", "reggie smith", "R. Smith", "R.B. Smith"]
TABLE_1 += ["Reginald Smiht", "Reginald B. Smith"]


class Table:
    """Entities given as lists of the values of column "v", with any other columns flat."""

    def __init__(self, entities, settings=None, **others):
        frame = pd.DataFrame({"v": [it for entity in entities for it in entity], **others})
        self.records = Records.from_frame(frame, source="source" if "source" in others else None)
        self.labels = np.repeat(np.arange(len(entities)), [len(it) for it in entities])
        self.settings = Settings().with_column("v", **(settings or {}))
        self.profiles = profile(self.records, self.settings)

    def rules(self, **options):
        return fit_rules(self.records, self.labels, self.profiles, self.settings, **options)

    def canonical(self, **options):
        return canonicalize(self.records, self.labels, self.profiles, self.rules(**options))

    def values(self, **options):
        return list(self.canonical(**options).values["v"])

    def explain(self, costs=None):
        first = self.records.take(np.flatnonzero(self.labels == 0))
        return explain_choice(first, "v", self.profiles, self.rules(), costs)

    def picks(self, values):
        return [Pick("v", np.flatnonzero(self.labels == n), it) for n, it in enumerate(values)]


WORDS = ["harbour", "orchard", "meadow", "lantern", "thistle", "granite"]


def resolved(text, settings=None, pins=None):
    """The results of a table whose cells `|` separates. Column "e" gives the entity."""
    names, *rows = ([it.strip() for it in line.split("|")] for line in text.strip().splitlines())
    return results_of(pd.DataFrame(rows, columns=names), settings, pins)


def results_of(frame, settings=None, pins=None):
    labels, ids = pd.factorize(frame["e"], sort=True)
    id, source = (it if it in frame else None for it in ("id", "source"))
    records = Records.from_frame(frame.drop(columns="e"), id, source)
    settings = Settings.from_dict(settings or {})
    profiles = profile(records, settings)
    rules = fit_rules(records, labels, profiles, settings)
    canonical = canonicalize(records, labels, profiles, rules, pins)
    return Results(canonical, np.array(ids, object), np.ones(len(labels)))


def rows_of(results, name="entities"):
    return results.table(name).drop(columns="record_count", errors="ignore").to_numpy().tolist()


def explained(results, name, label=0, pins=None):
    canonical = results.canonical
    own = canonical.records.take(np.flatnonzero(canonical.entities.labels == label))
    profiles = list(canonical.entities.profiles.values())
    return explain_choice(own, name, profiles, canonical.chosen_by, pins=pins)
