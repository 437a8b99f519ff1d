"""The options that say how a table is resolved. `resolve` and `create` both take them."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from resolver.cli import options
from resolver.cli.sharing import takes

if TYPE_CHECKING:
    from resolver.settings import Settings


@dataclass(frozen=True)
class RunOptions:
    settings: "Settings"
    id: list[str] | None
    source: str | None
    one_per_source: bool
    previous: Path | None
    model: Path | None
    aliases: Path | None
    settings_file: Path | None
    scheduler: str | None


def _run_options(
    id: options.Ids = None,
    source: options.Source = None,
    one_per_source: options.OnePerSource = False,
    reference: options.Reference = None,
    map: options.Map = None,
    only: options.Only = None,
    ignore: options.Ignore = None,
    must_agree: options.MustAgree = None,
    always_same: options.AlwaysSame = None,
    other_names: options.OtherNames = None,
    each_row: options.EachRow = False,
    total: options.Total = None,
    by: options.By = None,
    previous: Annotated[
        Path | None,
        typer.Option(metavar="CLUSTERS_FILE", help="Keep the entity ids of this earlier result."),
    ] = None,
    model: options.ModelFile = None,
    aliases: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Pairs of different words for one thing.")
    ] = None,
    settings_file: options.SettingsFile = None,
    threshold: Annotated[
        float | None,
        typer.Option(min=0, max=1, metavar="P", help="Above 0.5 is stricter, below is looser."),
    ] = None,
    scheduler: options.Scheduler = None,
) -> dict[str, RunOptions]:
    settings = options.load_settings(
        settings_file, ignore, one_per_source, reference, map, only, must_agree, always_same
    ).with_options(each_row=each_row, total=total or (), by=by, other_names=other_names or None)
    if threshold is not None:
        settings = replace(settings, threshold=threshold)
    files = previous, model, aliases, settings_file
    return {"how": RunOptions(settings, id, source, one_per_source, *files, scheduler)}


resolves = takes(_run_options, "how")
