"""The appearance of an .xlsx sheet, from one pass of expat over its XML.

Calamine holds a sheet as a dense rectangle, so one value in the far corner would take all the
memory there is. This pass comes first, and also checks the sheet's extent.
"""

import posixpath
from collections.abc import Mapping
from functools import lru_cache
from string import digits
from xml.etree import ElementTree
from xml.parsers import expat
from zipfile import ZipFile

from resolver.tables import limits
from resolver.tables.reading.workbook.appearance import Appearance
from resolver.tables.reading.workbook.number_formats import NumberFormat

_TRUE = ("1", "true")


def appearance(archive: ZipFile, sheet: str, where: str) -> Appearance:
    """Raises LimitError if the sheet reaches too far."""
    book = _xml(archive, "xl/workbook.xml")
    seen = Appearance(from_1904=_is_set(book, "workbookPr", "date1904"))
    scanner = _Scanner(seen, _number_formats(archive))
    with archive.open(_sheet_path(archive, book, sheet)) as stream:
        while block := stream.read(1 << 20):
            scanner.parser.Parse(block)
            scanner.measure()
            limits.check_shape(where, columns=scanner.width)
            advice = "Delete the cells that lie far from the table, or save the sheet as CSV."
            limits.check(where, scanner.height * scanner.width, limits.SHEET_CELLS, "cells", advice)
    scanner.end_cell()
    # XlsxWriter saves 0 as the result of every formula, and asks for a calculation on opening.
    if _is_set(book, "calcPr", "fullCalcOnLoad"):
        for row, column, formula in scanner.zeros:
            if column not in scanner.calculated:
                seen.show_formula(row, column, formula)
    return seen


class _Scanner:
    """Expat's handler. It collects the text of only those cells that calamine would get wrong."""

    def __init__(self, seen: Appearance, formats: Mapping[str, NumberFormat]) -> None:
        self.seen, self.formats = seen, formats
        self.parser = expat.ParserCreate(intern=None)
        self.parser.StartElementHandler = self.start
        self.row = self.height = self.width = 0
        self.cell: dict[str, str] = {}
        self.last_filled: dict[str, str] | None = None
        self.parts: dict[str, list[str]] = {}
        self.zeros: list[tuple[int, int, str]] = []
        self.calculated: set[int] = set()

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "c":
            if self.parts:
                self.end_cell()
            if "r" not in attributes:
                attributes["column"] = str(_column_of(self.cell) + 1)
            self.cell = attributes
        elif tag == "v" or tag == "is" or tag == "f":
            cell = self.last_filled = self.cell
            if tag == "f" or self.parts or cell.get("t") == "e" or cell.get("s") in self.formats:
                self.parser.CharacterDataHandler = self.parts.setdefault(tag, []).append
        elif tag == "row":
            self.end_cell()
            self.measure()
            self.row, self.cell = int(attributes.get("r", self.row + 1)), {}
            if attributes.get("hidden") in _TRUE or attributes.get("ht") == "0":
                self.seen.hidden_rows.append(range(self.row, self.row + 1))
        elif tag == "col":
            if attributes.get("hidden") in _TRUE or attributes.get("width") == "0":
                columns = range(int(attributes["min"]) - 1, int(attributes["max"]))
                self.seen.hidden_columns.append(columns)
        elif ":" in tag:  # Some programs write each tag with a prefix.
            self.start(tag.rpartition(":")[2], attributes)
        elif self.parts:
            self.end_cell()

    def measure(self) -> None:
        """Extend the height and width to the row's last cell that has a value."""
        if self.last_filled is not None:
            self.height = max(self.height, self.row)
            self.width = max(self.width, _column_of(self.last_filled) + 1)
            self.last_filled = None

    def end_cell(self) -> None:
        if not self.parts:
            return
        formula, value = ("".join(self.parts.get(tag, ())).strip() for tag in "fv")
        self.parts, self.parser.CharacterDataHandler = {}, None
        kind, place = self.cell.get("t", "n"), (self.row, _column_of(self.cell))
        if formula and value == "0":
            self.zeros.append((*place, formula))
        elif formula and value:
            self.calculated.add(place[1])
        elif formula and kind == "n":
            self.seen.show_formula(*place, formula)
        if kind == "e":
            self.seen.show(*place, value)
        elif kind == "n" and value and (format := self.formats.get(self.cell.get("s", ""))):
            self.seen.show_number(*place, float(value), format)


def _number_formats(archive: ZipFile) -> dict[str, NumberFormat]:
    """The formats that matter, by the number of the style."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = _xml(archive, "xl/styles.xml")
    codes = {
        item.get("numFmtId"): item.get("formatCode")
        for item in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    numbers = [style.get("numFmtId", "0") for style in styles.iterfind("{*}cellXfs/*")]
    formats = {it: NumberFormat(codes.get(it), int(it)) for it in set(numbers)}
    return {
        str(style): formats[it]
        for style, it in enumerate(numbers)
        if formats[it].is_date or formats[it].is_special
    }


def _sheet_path(archive: ZipFile, book: ElementTree.Element, sheet: str) -> str:
    links = {
        item.get("name"): value
        for item in book.iterfind("{*}sheets/{*}sheet")
        for key, value in item.items()
        if key.endswith("}id")
    }
    relations = _xml(archive, "xl/_rels/workbook.xml.rels")
    targets = {item.get("Id"): item.get("Target", "") for item in relations}
    path = posixpath.normpath(posixpath.join("/xl", targets[links[sheet]]))[1:]
    return {name.lower().replace("\\", "/"): name for name in archive.namelist()}[path.lower()]


def _xml(archive: ZipFile, path: str) -> ElementTree.Element:
    return ElementTree.fromstring(archive.read(path))


def _is_set(book: ElementTree.Element, tag: str, attribute: str) -> bool:
    return any(item.get(attribute) in _TRUE for item in book.iterfind(f"{{*}}{tag}"))


def _column_of(cell: Mapping[str, str]) -> int:
    """From 0; -1 before a row's first cell."""
    return _column(cell["r"].rstrip(digits)) if "r" in cell else int(cell.get("column", -1))


@lru_cache(limits.COLUMNS)
def _column(letters: str) -> int:
    number = 0
    for letter in letters.upper():
        number = number * 26 + ord(letter) - ord("A") + 1
    return number - 1
