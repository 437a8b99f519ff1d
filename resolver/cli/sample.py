"""`resolver sample`."""

from typing import Annotated, Literal

import typer

from resolver.cli.console import note
from resolver.cli.sharing import (
    writes_tables,
)
from resolver.core.wording import counted
from resolver.tables.writing.destinations import Destination


@writes_tables
def sample(
    rows: Annotated[int, typer.Option(min=1, metavar="N", help="How many records to make.")],
    out: Destination,
    seed: Annotated[
        int, typer.Option(min=0, metavar="N", help="The same seed gives the same table.")
    ] = 0,
    kind: Annotated[
        Literal["people", "citations", "companies", "ledger"],
        typer.Option(case_sensitive=False, help="What the records describe."),
    ] = "people",
) -> None:
    """Make a table with realistic noise, and its gold."""
    from resolver import samples
    from resolver.tables import limits

    limits.check("--rows", rows, limits.ROWS, "rows", "Ask for fewer.")
    if out.format is not None and out.format.is_for_references:
        raise typer.BadParameter("A sample's --format is csv, xlsx, parquet or jsonl.")
    out.check(("records", "gold"), [])
    made = getattr(samples, kind)(rows, seed)
    out.write({"records": made.records, "gold": made.gold}, [])
    note(f"{counted(rows, 'record')} and their gold are in {out}")
