"""What calamine does not tell about an .xlsx sheet: its extent, error cells and leading zeros.

Calamine holds a sheet as a dense rectangle, so one value in the far corner would take all the
memory there is. The sheet's XML is therefore scanned first, a block at a time.
"""

import posixpath
import re
from collections.abc import Iterator
from xml.etree import ElementTree
from zipfile import ZipFile

from resolver.tables import limits

Shown = dict[int, dict[int, str]]
"""Text that replaces calamine's value, by row (from 1) and column (from 0)."""

_BLOCK_BYTES = 1 << 22
_CELL = rb'<(?:\w+:)?c\b(?=[^>]*\br="([A-Z]+)(\d+)")'
_FILLED = re.compile(_CELL + rb"[^>/]*>(?!</)")
_VALUE = rb"[^>/]*>(?:<(?:\w+:)?f\b[^>]*(?:/>|>[^<]*</[^>]*>))?<(?:\w+:)?v>([^<]+)<"
_ERROR = re.compile(_CELL + rb'(?=[^>]*\bt="e")' + _VALUE)
_DIGIT_MASK = re.compile(r"0[0 -]*0")


def check_unpacked(archive: ZipFile, name: str) -> None:
    """Refuse a workbook that unpacks to too many bytes."""
    size = sum(member.file_size for member in archive.infolist())
    limits.check(name, size, limits.UNPACKED_BYTES, "bytes unpacked", "Save the sheet as CSV.")


def scan_sheet(archive: ZipFile, sheet: str, where: str) -> Shown:
    """Check a sheet's extent, and find the cells whose text differs from their value."""
    masks = _digit_masks(archive)
    styles = b"|".join(masks)
    masked = re.compile(_CELL + rb'(?![^>]*\bt="[^n])(?=[^>]*\bs="(%b)")' % styles + _VALUE)
    shown: Shown = {}
    rows = columns = 0
    for block in _blocks(archive, _sheet_path(archive, sheet)):
        filled = _FILLED.findall(block)
        rows = max([rows, *map(int, {row for _, row in filled})])
        columns = max([columns, *(_column(letters) + 1 for letters in {c for c, _ in filled})])
        limits.check_shape(where, columns=columns)
        advice = "Delete the cells that lie far from the table, or save the sheet as CSV."
        limits.check(where, rows * columns, limits.SHEET_CELLS, "cells", advice)
        for letters, row, value in _ERROR.findall(block) if b't="e"' in block else ():
            shown.setdefault(int(row), {})[_column(letters)] = value.decode()
        for letters, row, style, value in masked.findall(block) if masks else ():
            if value.isdigit():
                text = _with_mask(value.decode(), masks[style])
                shown.setdefault(int(row), {})[_column(letters)] = text
    return shown


def _with_mask(digits: str, mask: str) -> str:
    """A whole number as a format of zeros shows it.

    >>> _with_mask("731", "00000"), _with_mask("21341234", "00000-0000")
    ('00731', '02134-1234')
    """
    left = list(digits.zfill(mask.count("0")))
    shown = [left.pop() if sign == "0" else sign for sign in reversed(mask)]
    return "".join(left + shown[::-1])


def _digit_masks(archive: ZipFile) -> dict[bytes, str]:
    """The styles that pad numbers with zeros, as for postal codes, by their number."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = _xml(archive, "xl/styles.xml")
    codes = {
        item.get("numFmtId"): re.sub(r'[\\"]', "", item.get("formatCode", ""))
        for item in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    formats = [codes.get(style.get("numFmtId"), "") for style in styles.iterfind("{*}cellXfs/*")]
    return {b"%d" % at: code for at, code in enumerate(formats) if _DIGIT_MASK.fullmatch(code)}


def _sheet_path(archive: ZipFile, sheet: str) -> str:
    sheets = _xml(archive, "xl/workbook.xml").iterfind("{*}sheets/{*}sheet")
    links = {
        item.get("name"): value
        for item in sheets
        for key, value in item.items()
        if key.endswith("}id")
    }
    relations = _xml(archive, "xl/_rels/workbook.xml.rels")
    targets = {item.get("Id"): item.get("Target", "") for item in relations}
    path = posixpath.normpath(posixpath.join("/xl", targets[links[sheet]]))[1:]
    return {name.lower().replace("\\", "/"): name for name in archive.namelist()}[path.lower()]


def _blocks(archive: ZipFile, path: str) -> Iterator[bytes]:
    """A sheet's XML in pieces that end where a row does."""
    rest = b""
    with archive.open(path) as stream:
        while block := stream.read(_BLOCK_BYTES):
            block = rest + block
            end = block.rfind(b"row>") + 1 or len(block)
            yield block[:end]
            rest = block[end:]
    yield rest


def _xml(archive: ZipFile, path: str) -> ElementTree.Element:
    return ElementTree.fromstring(archive.read(path))


def _column(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = number * 26 + letter - ord("A") + 1
    return number - 1
