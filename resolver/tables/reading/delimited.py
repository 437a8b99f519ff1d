"""CSV and TSV as spreadsheets, databases and people save them."""

import csv
import io
from dataclasses import replace
from itertools import islice

import numpy as np

from resolver.tables import limits
from resolver.tables.reading import separators
from resolver.tables.reading.files import Input
from resolver.tables.reading.grid import MOST_PADDING, build_table
from resolver.tables.reading.splitting import Splitter, cells_of
from resolver.tables.table import ReadOptions, Table

_SAMPLE_LINES = 400
_SAMPLE_CHARACTERS = 400_000
_BLOCK_BYTES = 1 << 20


def read_delimited(name: str, data: bytes, encoding: str, options: ReadOptions) -> Table:
    """The table in a file's bytes. Raises UnicodeError if they are not in `encoding`."""
    text = io.TextIOWrapper(io.BytesIO(data), encoding, newline="")
    head = [text.readline().removeprefix("\ufeff")]
    declared = separators.declared_separator(head[0])
    if declared:
        head[0] = "\n"
    start = min(max((options.header_row or 0) - 1, 0), limits.ROWS)
    head += islice(text, start)
    head += text.readlines(_SAMPLE_CHARACTERS)
    sample = [line[:_SAMPLE_CHARACTERS] for line in head[start : start + _SAMPLE_LINES]]

    if options.separator is not None:
        separator = separators.asked_separator(options.separator)
    elif declared:
        separator = separators.with_space(sample, declared)
    else:
        separator = separators.find_separator(sample, options.quotes, bool(options.header_row))
    _check_long_lines(name, data, encoding, separator, options.quotes)
    splitter = Splitter(name, separator, options.quotes)
    rows = splitter.rows(head, text)
    ended = data[-4:].rstrip(b"\0").endswith((b"\n", b"\r"))
    table = build_table(name, "text", rows, options.header_row, ended)
    assumed = replace(table.assumed, separator=separator, quotes=options.quotes)
    notes = (*table.notes, *splitter.notes())
    return replace(table, assumed=assumed, notes=notes, cut=table.cut or splitter.cut)


def check_lines(source: Input) -> None:
    """Refuse too many lines, or too long a line, at the speed of the disk and in little memory."""
    lines = unbroken = 0
    with source.open() as stream:
        while block := stream.read(_BLOCK_BYTES):
            codes = np.frombuffer(block, np.uint8)
            ends = int(np.count_nonzero(codes == ord("\n")) or np.count_nonzero(codes == ord("\r")))
            lines += ends
            unbroken = 0 if ends else unbroken + len(block)
            limits.check_shape(source.name, rows=lines - 1)
            where = f"{source.name}, line {lines + 1}"
            advice = "It has too long a cell, or is not a table."
            limits.check(where, unbroken, limits.LINE_BYTES, "bytes in a line", advice)


def _check_long_lines(
    name: str, data: bytes, encoding: str, separator: str, quotes: bool | None
) -> None:
    """Refuse too long a cell before parsing, by splitting only the lines that could hold one."""
    if encoding.startswith(("utf-16", "utf-32")):  # Here a line does not end at a byte.
        return
    mark, limit = b"\n" if b"\n" in data else b"\r", limits.CELL_CHARACTERS
    start = counted_to = lines_before = 0
    while start + limit < len(data):
        end = data.rfind(mark, start, start + limit + 1)
        if end < 0:
            end = found if (found := data.find(mark, start)) >= 0 else len(data)
            lines_before += data.count(mark, counted_to, start)
            counted_to = start
            line = io.StringIO(data[start:end].decode(encoding, "ignore"), newline="")
            too_long = limits.long_cell_error(f"{name}, line {lines_before + 1}")
            try:
                cells = next(cells_of(line, separator, quotes, strict=False), [])
            except csv.Error as error:
                raise too_long from error
            if len(cells) > MOST_PADDING:
                limits.check_shape(name, columns=len(cells))
            if max(map(len, cells), default=0) > limit:
                raise too_long
        start = end + 1
