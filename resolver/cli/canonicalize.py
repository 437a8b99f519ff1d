"""`resolver canonicalize`."""

from dataclasses import replace
from itertools import count, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from resolver.cli import options
from resolver.cli.console import note
from resolver.cli.sharing import (
    Files,
    Reading,
    protected,
    reads_files,
    writes_tables,
)
from resolver.core.wording import counted
from resolver.tables.writing.destinations import Destination
from resolver.tables.writing.formats import RESULTS

if TYPE_CHECKING:
    from resolver.canonical.results import Results
    from resolver.core.arrays import Strings
    from resolver.settings import Costs, Settings
    from resolver.tables.records import Records


@reads_files
@writes_tables
def canonicalize(
    files: Files,
    clusters: Annotated[
        Path, typer.Option(metavar="FILE", help="The entities, as record_id and entity_id.")
    ],
    out: Destination,
    id: options.Id = None,
    source: options.Source = None,
    costs: Annotated[
        str | None,
        typer.Option(
            metavar="INSERT,DELETE,SUBSTITUTE,COPY",
            help="Take each column's centroid under these edit costs.",
        ),
    ] = None,
    model: options.ModelFile = None,
    settings_file: options.SettingsFile = None,
    *,
    reading: Reading,
) -> None:
    """Choose each entity's values, for entities that you already have."""
    from resolver.settings import Costs
    from resolver.tables.gold import gold_entities, read_gold
    from resolver.tables.reading import read_records

    inputs = protected(*files, clusters, model, settings_file)
    out.check(RESULTS, inputs)
    settings = options.load_settings(settings_file)
    edit_costs = _learned_costs(model) if costs is None else Costs.parse(costs)
    records = read_records(files, id, source, reading, note)
    options.check_format(out.format, records)
    settings = settings.for_columns(records.cells.columns)
    entities = gold_entities(read_gold(clusters, note=note), records.ids, note=note)

    missing = entities == ""
    if missing.any():
        note(f"{clusters} leaves out {counted(int(missing.sum()), 'record')}; each stands alone.")
        taken = set(entities)
        fresh = (name for number in count(1) if (name := f"single-{number}") not in taken)
        entities[missing] = list(islice(fresh, int(missing.sum())))
    from resolver.cli.results import write_results

    results = _results(records, entities, settings, edit_costs)
    for text in write_results(results, out, inputs):
        note(text)
    found = counted(len(results.entity_ids), "entity", "entities")
    note(f"{counted(len(records), 'record')}, {found}. The results are in {out}")


def _learned_costs(model: Path | None) -> "dict[str, Costs] | None":
    if model is None:
        return None
    from resolver.model import Model

    return dict(Model.load(model).costs)


def _results(
    records: "Records",
    entities: "Strings",
    settings: "Settings",
    costs: "Costs | dict[str, Costs] | None",
) -> "Results":
    import numpy as np
    import pandas as pd

    from resolver import canonical
    from resolver.canonical.results import Results
    from resolver.tables.profile import profile, without_guessed_party

    labels, ids = pd.factorize(entities)
    profiles = profile(records, without_guessed_party(settings))
    rules = canonical.fit_rules(records, labels, profiles, settings, costs=costs)
    chosen = canonical.canonicalize(records, labels, profiles, rules)
    return Results(chosen, ids, np.ones(len(records)), replace(settings, reference=None))
