"""Which character separates the cells of a text file. CleverCSV chooses between rivals."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from resolver.core.wording import quoted
from resolver.errors import InputError
from resolver.tables.reading import layout
from resolver.tables.reading.layout import Row
from resolver.tables.reading.splitting import cells_of
from resolver.tables.table import SEPARATORS

# Where two fit equally well, the one that is rarer in prose is the separator.
_CANDIDATES = "\t;|,"


def asked_separator(text: str) -> str:
    """The separator that a user means by a name, a character or `\\t`."""
    separator = SEPARATORS.get(text.lower(), text).replace("\\t", "\t")
    if separator[1:] not in ("", " ") or set(separator) & set('"\r\n') or separator == "  ":
        names = ", ".join(SEPARATORS)
        raise InputError(f"The separator must be one character or one of {names}: {quoted(text)}.")
    return separator


def declared_separator(line: str) -> str | None:
    """The separator that Excel's `sep=` line names."""
    found = re.fullmatch(r'"?sep=([^"\r\n])"?[,;\t ]*[\r\n]*', line, re.IGNORECASE)
    return found[1] if found else None


def find_separator(lines: Sequence[str], quotes: bool | None, header_is_first: bool) -> str:
    """The separator of the table that starts in these lines, or "" if it has one column."""
    text = "".join(lines)
    fitting = {}
    for character in filter(text.__contains__, _CANDIDATES):
        separator = with_space(lines, character)
        rows = list(islice(_rows(lines, separator, quotes), layout.HEAD_ROWS))
        if not rows or not _is_list(rows, separator, header_is_first):
            fitting[character] = separator
    if len(fitting) < 2:
        return next(iter(fitting.values()), "")
    # Slow to import. Its whole detector is not used: that takes minutes on some long cells.
    from clevercsv.detect_pattern import pattern_score
    from clevercsv.dialect import SimpleDialect

    quote = "" if quotes is False else '"'
    scores = {it: pattern_score(text, SimpleDialect(it, quote, "")) for it in fitting}
    return fitting[max(scores, key=scores.__getitem__)]


def with_space(lines: Sequence[str], character: str) -> str:
    """The character, followed by a space if it is so in the header and in nearly every row."""
    bare = re.sub(r'"[^"]*"', '"', "".join(lines)).splitlines()
    divided = [line for line in bare if character in line]
    if not divided:
        return character
    usual = Counter(line.count(character) for line in divided).most_common(1)[0][0]
    header = next(line for line in divided if line.count(character) == usual)
    tight = re.compile(rf'{re.escape(character)}[^ "{re.escape(character)}]')
    spaced = f"{character} " in header and not tight.search(header)
    nearly_all = sum(bool(tight.search(line)) for line in divided) <= 0.1 * len(divided)
    return character + " " * (spaced and nearly_all)


def _rows(lines: Sequence[str], separator: str, quotes: bool | None) -> Iterator[Row]:
    """The rows that are not empty, up to any cell that is too long."""
    reader, number = cells_of(lines, separator, quotes, strict=False), 1
    with suppress(csv.Error):
        for cells in reader:
            if layout.filled(cells):
                yield number, cells
            number = reader.line_num + 1


def _is_list(rows: Sequence[Row], separator: str, header_is_first: bool) -> bool:
    """Whether this is one column whose values hold the separator, as "Smith, Ann" does."""
    if len(rows[0][1]) > 1:
        return False
    if header_is_first:
        return True
    start = layout.header_position(rows)
    table = rows[start : len(rows) - layout.footer_length(rows)]
    width = len(rows[start][1])
    if width == 1 or sum(len(cells) > 1 for _, cells in table) < 0.75 * len(table):
        return True
    if separator == "\t" or width > 3 or layout.gap_follows(rows, start - 1):
        return False
    return len(separator) > 1 or len(table) < start or layout.looks_like_record(table)
