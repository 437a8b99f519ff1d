"""Write JSON lines, RIS and BibTeX: the formats in which each record names its own fields."""

import json
import re
from collections.abc import Iterable, Iterator
from decimal import Decimal

import pyarrow as pa

from resolver.tables.references.columns import Reference, fields_of, standardised

_LINE_SEPARATORS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def json_lines(batches: Iterable[pa.Table]) -> Iterator[str]:
    """An object for each row. Some readers end a line at any of Unicode's line separators."""
    for batch in batches:
        for row in batch.to_pylist():
            line = json.dumps(row, ensure_ascii=False, default=_json_number)
            yield (line if line.isascii() else line.translate(_LINE_SEPARATORS)) + "\n"


def _json_number(number: Decimal) -> float | str:
    """A number, or text if JSON's readers, which use floats, would lose some of its digits."""
    return float(number) if Decimal(repr(float(number))) == number else f"{number:f}"


def ris_lines(batches: Iterable[pa.Table]) -> Iterator[str]:
    from resolver.tables.references.ris import format_reference  # Slow to import.

    return map(format_reference, _references(batches))


def bibtex_lines(batches: Iterable[pa.Table]) -> Iterator[str]:
    from resolver.tables.references.bibtex import format_references  # Slow to import.

    return format_references(_references(batches))


def _references(batches: Iterable[pa.Table]) -> Iterator[Reference]:
    """Each row's fields that have a value, always with a type that RIS allows."""
    for batch in batches:
        columns = fields_of(batch.column_names)
        for row in batch.to_pylist():
            reference = {field: text for field, it in columns.items() if (text := row[it].strip())}
            kind = reference.get("type", "")
            if not re.fullmatch(r"[A-Z]{3,7}", kind):
                reference["type"] = _usual_type(kind, "journal" in reference)
                if kind:
                    reference.setdefault("document_type", kind)
            yield standardised(reference)


def _usual_type(kind: str, has_journal: bool) -> str:
    from resolver.tables.references.bibtex import ris_type

    found = ris_type(kind.lower())
    return "JOUR" if found == "GEN" and has_journal else found
