"""Tell what a text file holds from its start, and give it to the reader of that format."""

import codecs
from dataclasses import replace

import pandas as pd

from resolver.core.wording import quoted
from resolver.errors import InputError
from resolver.tables.reading import not_tables
from resolver.tables.reading.delimited import check_lines, read_delimited
from resolver.tables.reading.files import (
    Input,
    check_guess,
    decoding_error,
    encoding_of,
    is_code_page,
)
from resolver.tables.reading.json_records import is_json, read_json
from resolver.tables.reading.references import read_references, reference_format
from resolver.tables.reading.separators import asked_separator
from resolver.tables.table import ReadOptions, Table

_START_BYTES = 100_000


def read_text_table(source: Input, options: ReadOptions) -> Table:
    """The table in delimited text, JSON or references."""
    by_line = options.separator is not None and not asked_separator(options.separator)
    # A JSON file may be one long line. Without their zero bytes, UTF-16's marks are ASCII too.
    marks = source.read(1000).replace(b"\0", b"").lstrip(codecs.BOM_UTF8 + codecs.BOM_UTF16)
    if by_line or not is_json(marks.decode("latin-1")):
        check_lines(source)
    data = source.read()
    encoding = encoding_of(data, options.encoding)
    guessed = options.encoding is None and is_code_page(encoding)
    if guessed:
        check_guess(data, source.name, encoding)
    try:
        if by_line:
            table = read_delimited(source.name, data, encoding, options)
        else:
            table = _by_content(source.name, data, encoding, options)
    except UnicodeError as error:
        raise decoding_error(data, source.name, encoding) from error
    notes = table.notes + (_encoding_note(table, encoding) if guessed else ())
    return replace(table, assumed=replace(table.assumed, encoding=encoding), notes=notes)


def _by_content(name: str, data: bytes, encoding: str, options: ReadOptions) -> Table:
    start = data[:_START_BYTES].decode(encoding, "replace").removeprefix("\ufeff")
    if is_json(start):
        try:
            return read_json(data.decode(encoding), name, options)
        except InputError:
            if options.separator is None:  # With one, this may be a table with JSON in its cells.
                raise
    if format := reference_format(start):
        return read_references(data.decode(encoding).removeprefix("\ufeff"), format, name)
    if options.separator is None:
        not_tables.refuse_text(name, start)
    try:
        table = read_delimited(name, data, encoding, options)
    except InputError:
        if options.separator is None:
            not_tables.refuse_by_ending(name)
        raise
    if options.separator is None and table.frame.shape[1] == 1:
        not_tables.refuse_by_ending(name)
    return table


def _encoding_note(table: Table, encoding: str) -> tuple[str, ...]:
    """A note with one non-ASCII value, so that the user can check the guessed code page."""
    frame = table.frame
    for values in (*(frame[name] for name in frame.columns), pd.Series(frame.columns)):
        examples = values[values.str.contains(r"[^\x00-\x7f]")]
        if len(examples):
            return (
                f"{table.name}: the encoding was guessed to be {encoding}, which gives "
                f"{quoted(examples.iloc[0])}. If that looks wrong, set the encoding.",
            )
    return ()
