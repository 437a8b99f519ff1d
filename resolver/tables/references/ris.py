"""Write references as RIS, so that reading the file gives the same fields."""

import re
from collections.abc import Iterator

from resolver.tables.references.columns import (
    NAMES,
    TAG,
    Reference,
    items,
    page_range,
    with_suffix,
)
from resolver.tables.references.tagged import INDENT, RIS_FIELDS

_TAGS = {field: tags.split()[0] for field, tags in RIS_FIELDS.items()}
_RESERVED = {*_TAGS.values(), "SP", "EP", "ER"}
# Of any other tag that a field of ours has, reference managers keep only the first or the last.
_REPEATABLE = ("AU", "A2", "KW", "AD", "UR", "N1", "SN")
_PARAGRAPH = "\r\n\r\n" + INDENT


def format_reference(reference: Reference) -> str:
    """One reference, with the line ends that the format prescribes.

    rispy's writer is not used: it takes only a fixed set of tags, and numbers the references.
    """
    return "".join(f"{tag}  - {value}\r\n" for tag, value in _lines(reference)) + "\r\n"


def _lines(reference: Reference) -> Iterator[tuple[str, str]]:
    yield "TY", reference["type"]
    # Both standard numbers have the tag SN, whose first value counts.
    last = "isbn" if reference["type"] == "JOUR" else "issn"
    noted: list[str] = []
    for field in sorted(reference, key=lambda it: it == last):
        values = items(field, reference[field])
        if field in NAMES:
            values = [", ".join(with_suffix(it) or [it]) for it in values]
        if field == "type":
            continue
        if field == "pages" and len(values) == 1:
            yield from zip(("SP", "EP"), page_range(values[0]), strict=False)
        elif field == "pmid" and reference[field].isdigit():
            # EndNote has a PMID as the accession number, and Zotero as a line of its Extra field.
            yield from [("AN", values[0])] * ("ris-an" not in reference)
            yield "M2", f"PMID: {values[0]}"
        elif (tag := _tag(field, reference)) is None:
            noted += (f"{TAG}{field}: {it.replace('|', '||')}" for it in values)
        elif tag in _REPEATABLE or field not in _TAGS:
            yield from ((tag, it) for it in values)
        else:
            yield tag, _PARAGRAPH.join(values)
    if noted:
        yield "N1", " | ".join(noted)
    yield "ER", ""


def _tag(field: str, reference: Reference) -> str | None:
    if field == "journal":
        return "JF" if "ris-t2" in reference else "T2"
    if re.fullmatch(r"ris-[a-z][a-z0-9]", field) and field[4:].upper() not in _RESERVED:
        return field[4:].upper()
    return _TAGS.get("issn" if field == "isbn" else field)
