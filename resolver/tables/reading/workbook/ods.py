"""The appearance of an .ods sheet. The file holds each cell's text as it was shown."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

from resolver.tables import limits
from resolver.tables.reading.workbook.appearance import Appearance, Merge

_TABLE, _OFFICE, _STYLE, _NUMBER = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("table", "office", "style", "datastyle")
)
_CALC = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}"
_HIDDEN = ("collapse", "filter")
_AMOUNT = re.compile(
    r"\D*(?:0|[1-9]\d*|[1-9]\d{0,2}(?:[,.'’\s]\d{2,3})*[,.'’\s]\d{3})(?:[.,]\d+)?\D*"
)
_PREFIX = re.compile(r"[^\W\d]+-\d")


def appearance(archive: ZipFile, name: str) -> Appearance:
    seen = Appearance()
    least_digits = _least_digits(archive)
    # Whole numbers that are shown otherwise, by column and style: all are codes if one is.
    styled: dict[tuple[int, str | None], dict[int, str]] = defaultdict(dict)
    for row, column, style, cell in _cells(archive, name, seen):
        kind, formula = cell.get(f"{_OFFICE}value-type"), cell.get(f"{_TABLE}formula")
        if cell.get(f"{_CALC}value-type") == "error":
            seen.show(row, column, _text(cell))
        elif kind == "float":
            value = cell.get(f"{_OFFICE}value", "")
            text = _text(cell) or value
            value = value.removesuffix(".0")
            if text.removesuffix(".0") == value:
                text = value.zfill(least_digits.get(style, 0)) if value.isdigit() else value
            if text != value and re.sub(r"\D", "", text).endswith(value):
                styled[column, style][row] = text
            elif re.match(r"-?0\d", text):
                seen.unknown.add(row)
        elif formula and not kind and not len(cell):
            seen.show_formula(row, column, formula.partition("=")[2])
    for (column, _), texts in styled.items():
        if any(_PREFIX.match(text) or not _AMOUNT.fullmatch(text) for text in texts.values()):
            for row, text in texts.items():
                seen.show(row, column, text)
    return seen


def _cells(
    archive: ZipFile, name: str, seen: Appearance
) -> Iterator[tuple[int, int, str | None, Element]]:
    """The row, column and style of each filled cell. `seen` gets what is hidden or merged."""
    styles: dict[int, str | None] = {}
    rows, declared = range(1), range(0)
    for item in _columns_and_rows(archive, name):
        hidden = item.get(f"{_TABLE}visibility") in _HIDDEN
        if item.tag == f"{_TABLE}table-column":
            declared = _following(declared.stop, item, "columns-repeated")
            style = item.get(f"{_TABLE}default-cell-style-name")
            styles |= dict.fromkeys(declared[: limits.COLUMNS], style)
            seen.hidden_columns += [declared] * hidden
            continue
        rows, columns = _following(rows.stop, item, "rows-repeated"), range(0)
        seen.hidden_rows += [rows] * hidden
        for cell in item:
            columns = _following(columns.stop, cell, "columns-repeated")
            down = _following(rows.start, cell, "rows-spanned")
            across = _following(columns.start, cell, "columns-spanned")
            if down[1:] or across[1:]:
                seen.merges.append(Merge(down, across))
            if f"{_OFFICE}value-type" in cell.attrib or f"{_TABLE}formula" in cell.attrib:
                for row, column in product(rows, columns):
                    yield row, column, cell.get(f"{_TABLE}style-name", styles.get(column)), cell


def _columns_and_rows(archive: ZipFile, name: str) -> Iterator[Element]:
    wanted = False
    with archive.open("content.xml") as stream:
        for event, item in iterparse(stream, ("start", "end")):
            if item.tag == f"{_TABLE}table":
                if wanted:
                    return
                wanted = event == "start" and item.get(f"{_TABLE}name") == name
            elif event == "end" and item.tag in (f"{_TABLE}table-row", f"{_TABLE}table-column"):
                if wanted:
                    yield item
                item.clear()


def _least_digits(archive: ZipFile) -> dict[str | None, int]:
    """To how many digits each cell style pads. A script may save the style and not its effect."""
    numbers, styles = {}, {}
    for member in {"styles.xml", "content.xml"}.intersection(archive.namelist()):
        with archive.open(member) as stream:
            for _, item in iterparse(stream):
                if item.tag == f"{_NUMBER}number-style":
                    for number in item.iterfind(f"{_NUMBER}number"):
                        digits = int(number.get(f"{_NUMBER}min-integer-digits", 0))
                        numbers[item.get(f"{_STYLE}name")] = min(digits, 100)
                elif item.tag == f"{_STYLE}style":
                    styles[item.get(f"{_STYLE}name")] = item.get(f"{_STYLE}data-style-name")
                elif item.tag == f"{_TABLE}table-row":
                    break
    return {style: numbers[it] for style, it in styles.items() if it in numbers}


def _following(start: int, item: Element, count: str) -> range:
    return range(start, start + int(item.get(f"{_TABLE}number-{count}", 1)))


def _text(cell: Element) -> str:
    return "".join(part for it in cell.iterfind("{*}p") for part in it.itertext()).strip()
