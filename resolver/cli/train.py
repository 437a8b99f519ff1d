"""`resolver train`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from resolver.cli import options
from resolver.cli.console import note, progress_bar
from resolver.cli.sharing import (
    Files,
    Reading,
    protected,
    reads_files,
)
from resolver.core.staging import check_outputs, write_text
from resolver.core.wording import counted
from resolver.errors import InputError
from resolver.tables.writing.destinations import files_of

if TYPE_CHECKING:
    from resolver.core.arrays import Ints, Strings
    from resolver.settings import Costs, Settings
    from resolver.tables.records import Records


@reads_files
def train(
    files: Files,
    gold: Annotated[
        Path,
        typer.Option(metavar="FILE", help="record_id and entity_id, for all records or some."),
    ],
    out: Annotated[Path, typer.Option(metavar="MODEL.json", help="The model file to write.")],
    id: options.Ids = None,
    source: options.Source = None,
    one_per_source: options.OnePerSource = False,
    reference: options.Reference = None,
    map: options.Map = None,
    only: options.Only = None,
    ignore: options.Ignore = None,
    canonical: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="entity_id and true values, to learn edit costs from."),
    ] = None,
    system: Annotated[
        Literal["joint", "first-mention", "mention-only"],
        typer.Option(case_sensitive=False, help="The joint model, or one of its two baselines."),
    ] = "joint",
    settings_file: options.SettingsFile = None,
    *,
    reading: Reading,
) -> None:
    """Fit a model to gold labels, for use with `resolve --model`."""
    from resolver.cli.reading import read_sources
    from resolver.tables.gold import gold_entities, number_entities, read_gold, without_unknown

    inputs = files_of(protected(*files, gold, canonical, settings_file))
    check_outputs([out], inputs)
    settings = options.load_settings(settings_file, ignore, one_per_source, reference, map, only)
    records, settings = read_sources(files, id, source, reading, settings)
    entities = gold_entities(read_gold(gold, note=note), records.ids, note=note)
    labels, entity_ids = number_entities(without_unknown(entities, note))
    costs = {} if canonical is None else _costs(canonical, records, labels, entity_ids, settings)

    from resolver import pipeline
    from resolver.model import System

    with progress_bar() as progress:
        model = pipeline.train(
            records, labels, settings, system=System(system), costs=costs, progress=progress
        )
    write_text(out, model.to_json(), inputs)
    note(f"Trained on {counted(int((labels >= 0).sum()), 'record')}. The model is in {out}")


def _costs(
    canonical: Path, records: "Records", labels: "Ints", entity_ids: "Strings", settings: "Settings"
) -> "dict[str, Costs]":
    """Each column's edit costs, learned from the true values in a canonical file."""
    from resolver.canonical.fitting import learn_costs
    from resolver.tables.gold import read_canonical
    from resolver.tables.profile import profile

    values = read_canonical(canonical, records.attributes, note=note)
    if not values.index.isin(entity_ids).any():
        raise InputError(f"{canonical} names no entity of the gold file.")
    values = values.reindex(entity_ids, fill_value="")
    truth = {column: values[column].to_numpy(dtype=object) for column in values.columns}
    costs = dict(learn_costs(records, labels, profile(records, settings), truth))
    for column, learned in costs.items():
        note(f"Edit costs for {column} (insert, delete, substitute, copy): {learned}")
    return costs
