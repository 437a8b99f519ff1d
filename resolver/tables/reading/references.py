"""Exports of literature databases and reference managers, as tables with one set of columns."""

import re

import numpy as np

from resolver.core.wording import places
from resolver.tables.reading.keyed import keyed_frame
from resolver.tables.references.columns import COLUMNS, Parsed, column_of, standardised
from resolver.tables.table import Table

# Each must fit two lines, so that a cell of a table does not pass for the start of a reference.
_SIGNS = {
    "RIS": r"^TY[ \t]*-[ \t]*[\w ]*\n\s*[A-Z][A-Z0-9][ \t]*-",
    "PubMed": r"^PMID- *\d+ *\n\s*(?=.{4}-)[A-Z]{2,4} *-",
    "Web of Science": r"^PT [A-Z] *\n\s*[A-Z][A-Z0-9] ",
    "BibTeX": (
        r"^[ \t]*@[A-Za-z]+[ \t]*[{(]\s*"
        r"(?:[\w-]+\s*=|[^\n,=]*,\s*(?:%.*+\s*)*+(?:[\w-]+\s*=|\}))"
    ),
}


def reference_format(start: str) -> str | None:
    """The format of the references in a file that starts with this text, if it holds any."""
    start = re.sub(r"\r\n?", "\n", start).replace("\xa0", " ").replace("\u2013", "-")
    found = [
        (sign.start(), format)
        for format, pattern in _SIGNS.items()
        if (sign := re.search(pattern, start, re.MULTILINE))
    ]
    if not found:
        return None
    position, format = min(found)
    # A table may have a whole reference in a quoted cell.
    in_cell = re.search(r'[,;\t]"[^"]*$', start[:position]) and start[:position].count('"') % 2
    return None if in_cell else format


def read_references(text: str, format: str, name: str) -> Table:
    """A row for each reference: the shared columns, then one for each other tag in the file."""
    references, lines, skipped = _parse(text, format, name)
    rows = [
        {column_of(field): value for field, value in standardised(reference).items()}
        for reference in references
    ]
    notes = [f"{name}, {places('line', skipped)}: in no reference, so skipped."] * bool(skipped)
    frame = keyed_frame(rows, name, lines, "line", COLUMNS)
    return Table(name, frame, format, notes=tuple(notes), lines=np.array(lines, dtype=np.int64))


def _parse(text: str, format: str, name: str) -> Parsed:
    if format == "BibTeX":
        from resolver.tables.references import bibtex  # Slow to import, and seldom needed.

        return bibtex.parse(text, name)
    from resolver.tables.references import tagged

    dialects = {"PubMed": tagged.PUBMED, "Web of Science": tagged.WEB_OF_SCIENCE}
    return tagged.parse(text, dialects.get(format) or tagged.ris(text), name)
