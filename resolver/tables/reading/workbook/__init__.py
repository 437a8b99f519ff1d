"""Excel and OpenDocument workbooks: one sheet, with its cells as text.

Calamine gives the values. `xlsx`, `xls` and `ods` add what else a person sees.
"""

import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile, ZipFile

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from resolver.core.wording import listed, quoted
from resolver.errors import InputError, ResolverError
from resolver.tables import limits
from resolver.tables.reading.files import Input, check_unpacked
from resolver.tables.reading.workbook import ods, sheets, xlsx
from resolver.tables.reading.workbook.appearance import Appearance
from resolver.tables.reading.workbook.sheet_table import sheet_table
from resolver.tables.table import ReadOptions, Table

ZIP_SIGNATURE = b"PK\x03\x04"
SIGNATURES = (ZIP_SIGNATURE, b"\xd0\xcf\x11\xe0")
_OTHER_ZIPS = {
    "word/document.xml": "a Word document",
    "ppt/presentation.xml": "a PowerPoint file",
    "xl/workbook.bin": "an .xlsb workbook",
}
_XML_ERRORS = (ParseError, ExpatError, LookupError, ValueError)
_DAMAGE = (CalamineError, BadZipFile, zlib.error, EOFError, *_XML_ERRORS)


def read_workbook(source: Input, options: ReadOptions) -> Table:
    """The table on the sheet that was asked for, or else on the first that has one."""
    with _opened(source) as (book, archive):
        names = tuple(s.name for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet)
        if options.sheet is None:
            hidden = {s.name for s in book.sheets_metadata if s.visible != SheetVisibleEnum.Visible}
            candidates = [name for name in names if name not in hidden] or list(names)
        else:
            candidates = [sheets.asked_sheet(names, str(options.sheet), source.name)]
        if not candidates:
            raise InputError(f"{source.name} is empty.")
        sheet, seen = _chosen(source, book, archive, candidates)
        where = source.name if len(names) == 1 else f"{source.name}, sheet {quoted(sheet.name)}"
        table = sheet_table(where, sheet, seen or Appearance(), options.header_row)
    notes = table.notes
    if seen is None:
        notes += (
            f"{where}: the formats of its cells could not be read, so numbers may lack leading "
            "zeros, and hidden rows are not named. Save it as .xlsx.",
        )
    if options.sheet is None and len(names) > 1:
        others = listed([quoted(name) for name in names if name != sheet.name])
        notes += (f"{source.name}: sheet {quoted(sheet.name)} was read, and not {others}.",)
    assumed = replace(table.assumed, sheet=sheet.name)
    return replace(table, name=source.name, assumed=assumed, notes=notes, sheets=names)


@contextmanager
def _opened(source: Input) -> Iterator[tuple[CalamineWorkbook, ZipFile | None]]:
    """The workbook, and its archive unless it is an .xls file."""
    try:
        with source.open() as packed, source.open() as stream:
            archive = None
            if source.read(4) == ZIP_SIGNATURE:
                archive = ZipFile(packed)
                size = sum(member.file_size for member in archive.infolist())
                check_unpacked(source.name, size, "Save the sheet as CSV.")
                members = set(archive.namelist())
                if not members & {"xl/workbook.xml", "content.xml"}:
                    kinds = (kind for member, kind in _OTHER_ZIPS.items() if member in members)
                    raise InputError(
                        f"{source.name} is {next(kinds, 'a zip archive')}, not an .xlsx or .ods "
                        "workbook. Save its table in one of those formats, or as CSV."
                    )
            with CalamineWorkbook.from_filelike(stream) as book:
                yield book, archive
    except PasswordError as error:
        raise InputError(f"{source.name} has a password. Save a copy without one.") from error
    except ResolverError:
        raise
    except BaseException as error:
        # A panic in calamine arrives as a BaseException whose class cannot be imported.
        panic = type(error).__name__ == "PanicException"
        if not panic and not isinstance(error, (*_DAMAGE, RuntimeError, OverflowError)):
            raise
        message = f"{source.name} is damaged, or is not a workbook: {quoted(error)}. Save it again."
        raise InputError(message) from error


def _chosen(
    source: Input, book: CalamineWorkbook, archive: ZipFile | None, names: Sequence[str]
) -> tuple[CalamineSheet, Appearance | None]:
    """The sheet that holds the table, and its appearance if that can be read."""
    scanned = {}
    is_ods = archive is not None and "xl/workbook.xml" not in archive.namelist()

    def load(name: str) -> CalamineSheet:
        where = f"{source.name}, sheet {quoted(name)}"
        if archive and not is_ods:
            scanned[name] = xlsx.appearance(archive, name, where)
        sheet = book.get_sheet_by_name(name, load_merged_cells=not is_ods)
        limits.check_shape(where, sheet.height - 1, sheet.width)
        return sheet

    sheet = sheets.first_table(names, load)
    if archive is None:
        from resolver.tables.reading.workbook import xls  # xlrd is seldom needed.

        return sheet, xls.appearance(source.read(), sheet.name)
    return sheet, scanned.get(sheet.name) or ods.appearance(archive, sheet.name)
