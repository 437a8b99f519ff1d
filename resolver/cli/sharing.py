"""Groups of options that several commands take, each passed on as one value."""

import sys
from collections.abc import Callable
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias

import typer

from resolver.errors import InputError
from resolver.tables.databases.database import Database, is_url
from resolver.tables.writing.destinations import Destination, destination
from resolver.tables.writing.formats import Format

if TYPE_CHECKING:
    from resolver.tables.table import ReadOptions

Command: TypeAlias = Callable[..., None]
Given: TypeAlias = Path | Database | tuple[str, bytes]
"""A file, a table or query in a database, or the name and bytes of standard input."""
Files: TypeAlias = list[Given]
Reading: TypeAlias = "ReadOptions"

STDIN = "stdin"


def takes(group: Callable[..., dict[str, Any]], *names: str) -> Callable[[Command], Command]:
    """Give a command the parameters of `group`, which returns its own arguments of these names."""

    def decorate(command: Command) -> Command:
        shared, listed = signature(group).parameters, dict[str, Parameter]()
        for name, own in signature(command).parameters.items():
            listed |= shared if name in names else {name: own}

        def run(**given: Any) -> None:
            made = group(**{name: given.pop(name) for name in shared})
            command(**given, **made)

        run.__name__, run.__doc__ = command.__name__, command.__doc__
        by_name = [it.replace(kind=Parameter.KEYWORD_ONLY) for it in listed.values()]
        run.__signature__ = Signature(by_name)  # type: ignore[attr-defined]
        return run

    return decorate


def _inputs(
    files: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="FILE",
            help="CSV, Excel, Parquet, JSON, SQLite or references, also in .gz or .zip; "
            "- for standard input. Each is a source.",
        ),
    ] = None,
    db: Annotated[
        str | None, typer.Option("--db", metavar="URL", help="Read from this database.")
    ] = None,
    table: Annotated[
        list[str] | None,
        typer.Option("--table", metavar="NAME", help="Its table or view. Each is a source."),
    ] = None,
    query: Annotated[
        str | None, typer.Option("--query", metavar="SQL", help="A SELECT in place of a table.")
    ] = None,
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="Such as utf-8 or cp1252. Else guessed.")
    ] = None,
    separator: Annotated[
        str | None,
        typer.Option(
            metavar="CHAR",
            help="A character, or comma, semicolon, tab, pipe, space or none. Else guessed.",
        ),
    ] = None,
    header_row: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, help="The header's line; 0 for none. Else guessed."),
    ] = None,
    sheet: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="A sheet's name or number. Else the first table."),
    ] = None,
    quotes: Annotated[
        bool | None,
        typer.Option(help="Quotation marks always enclose cells, or are plain text. Else guessed."),
    ] = None,
) -> dict[str, Any]:
    from resolver.tables.table import ReadOptions

    given: Files = [_file(it) for it in files or ()]
    if db is None and (table or query is not None):
        raise typer.BadParameter("--table and --query need --db, such as --db sqlite:///file.db.")
    if db is not None:
        if bool(table) == (query is not None):
            raise typer.BadParameter("--db takes either --table or --query.")
        given += [Database(db, it) for it in table] if table else [Database(db, query=query)]
    return {"files": given, "reading": ReadOptions(encoding, separator, header_row, sheet, quotes)}


def _required_inputs(**given: Any) -> dict[str, Any]:
    if not (given["files"] or given["db"] is not None):
        raise typer.BadParameter("Missing argument FILE, or --db with --table or --query.")
    return _inputs(**given)


_required_inputs.__signature__ = signature(_inputs)  # type: ignore[attr-defined]


def _file(path: Path) -> Given:
    if is_url(path) and not path.exists():
        raise InputError("A FILE looks like a URL. Give a database as --db, with --table.")
    if str(path) != "-":
        return path
    from resolver.tables import limits

    return STDIN, sys.stdin.buffer.read(limits.FILE_BYTES + 1)


def _outputs(
    out: Annotated[
        Path | None, typer.Option("--out", metavar="DIR", help="The folder to write to.")
    ] = None,
    out_db: Annotated[
        str | None,
        typer.Option("--out-db", metavar="URL", help="Write to this database instead."),
    ] = None,
    prefix: Annotated[
        str, typer.Option(metavar="TEXT", help="With --out-db, the start of each table's name.")
    ] = "",
    format: Annotated[
        Format,
        typer.Option(
            case_sensitive=False,
            help="The format of the results. ris and bib are for the entities; the rest is CSV.",
        ),
    ] = Format.CSV,
    no_guard: Annotated[
        bool,
        typer.Option(
            "--no-formula-guard",
            help="In CSV, put no apostrophe before cells that look like formulas.",
        ),
    ] = False,
) -> dict[str, Destination]:
    if (out is None) == (out_db is None):
        raise typer.BadParameter("Give either --out DIR or --out-db URL.")
    if prefix and out_db is None:
        raise typer.BadParameter("--prefix needs --out-db.")
    return {"out": destination(out, format, not no_guard, out_db, prefix)}


reads_files = takes(_required_inputs, "files", "reading")
"""FILE..., --db and the reading options, as `files` and `reading`."""
may_read_files = takes(_inputs, "files", "reading")
writes_tables = takes(_outputs, "out")
"""--out, --out-db and their options, as `out`."""


def protected(*inputs: Given | None) -> list[Path | Database]:
    """Those of these inputs that an output could replace."""
    return [it for it in inputs if isinstance(it, Path | Database)]
