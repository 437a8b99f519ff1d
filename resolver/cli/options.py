"""The options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from resolver.errors import InputError
from resolver.tables.references.columns import fields_of
from resolver.tables.writing.formats import Format

if TYPE_CHECKING:
    from resolver.settings import Settings
    from resolver.tables.records import Records

Folder = Annotated[Path, typer.Option("--out", metavar="DIR", help="The folder to write to.")]
Id = Annotated[
    str | None,
    typer.Option(
        "--id", metavar="COL", help="The column of record ids. Else records are numbered from 1."
    ),
]
Source = Annotated[
    str | None,
    typer.Option("--source", metavar="COL", help="The column that says where a record is from."),
]
Ids = Annotated[
    list[str] | None,
    typer.Option(
        "--id",
        metavar="COL",
        help="The column of record ids. Else records are numbered from 1. "
        "Repeat it as SOURCE=COL for files with their own; SOURCE= numbers that file.",
    ),
]
OnePerSource = Annotated[
    bool, typer.Option("--one-per-source", help="No source lists an entity twice.")
]
Reference = Annotated[
    str | None,
    typer.Option(
        "--reference",
        metavar="SOURCE",
        help="This source lists each entity once. Any number of other records may join a row.",
    ),
]
Map = Annotated[
    list[str] | None,
    typer.Option(
        "--map", metavar="THEIRS=OURS", help="Two headers that are one column. May be repeated."
    ),
]
Only = Annotated[
    list[str] | None,
    typer.Option(
        "--only", metavar="COL", help="Compare this column and carry the others. May be repeated."
    ),
]
MustAgree = Annotated[
    list[str] | None,
    typer.Option(
        "--must-agree",
        metavar="COL",
        help="Records with different values here never merge. May be repeated.",
    ),
]
AlwaysSame = Annotated[
    list[str] | None,
    typer.Option(
        "--always-same",
        metavar="COL",
        help="Records with the same value here always merge. May be repeated.",
    ),
]
EachRow = Annotated[
    bool, typer.Option("--each-row", help="Find duplicate rows, and never group by a party.")
]
Total = Annotated[
    list[str] | None,
    typer.Option(
        "--total", metavar="COL", help="Add this column up for each entity. May be repeated."
    ),
]
By = Annotated[
    str | None,
    typer.Option("--by", metavar="COL", help="Break the totals down by it; a date by its year."),
]
OtherNames = Annotated[
    list[str] | None,
    typer.Option(
        "--other-names",
        metavar="COL",
        help="A column of aliases or former names, if not as guessed. May be repeated.",
    ),
]
Ignore = Annotated[
    list[str] | None,
    typer.Option("--ignore", metavar="COL", help="A column that is no evidence. May be repeated."),
]
SettingsFile = Annotated[
    Path | None,
    typer.Option("--settings", metavar="FILE", help="A JSON file of column kinds and rules."),
]
ModelFile = Annotated[
    Path | None,
    typer.Option("--model", metavar="FILE", help="A model from `resolver train` or the app."),
]

Scheduler = Annotated[
    str | None, typer.Option("--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler.")
]
ProjectFile = Annotated[Path, typer.Argument(metavar="PROJECT", help="A project file.")]


def load_settings(
    path: Path | None,
    ignore: list[str] | None = None,
    one_per_source: bool = False,
    reference: str | None = None,
    map: list[str] | None = None,
    only: list[str] | None = None,
    must_agree: list[str] | None = None,
    always_same: list[str] | None = None,
) -> "Settings":
    """The settings file, if there is one, with the command line's options added."""
    from resolver.settings import Settings

    settings = Settings() if path is None else Settings.load(path)
    lists = only or (), must_agree or (), always_same or ()
    return settings.with_options(one_per_source, ignore or (), reference, header_map(map), *lists)


def header_map(map: list[str] | None) -> dict[str, str]:
    """The pairs of `--map THEIRS=OURS`."""
    pairs = [it.partition("=")[::2] for it in map or ()]
    if not all(theirs and ours for theirs, ours in pairs):
        raise InputError("--map takes THEIRS=OURS: two headers with an equals sign between them.")
    return dict(pairs)


def check_format(format: Format | None, records: "Records") -> None:
    """Refuse RIS or BibTeX for a table that cannot be written so, before the work is done."""
    if format is not None and format.is_for_references:
        fields_of(records.attributes)


def given(*paths: Path | None) -> list[Path]:
    """Those of these optional paths that were given."""
    return [path for path in paths if path is not None]
