"""The appearance of an .xls sheet, from xlrd."""

import io

import xlrd

from resolver.tables.reading.workbook.appearance import Appearance
from resolver.tables.reading.workbook.number_formats import NumberFormat


def appearance(data: bytes, name: str) -> Appearance | None:
    """None if xlrd cannot read the file: it is stricter than calamine."""
    options = {"formatting_info": True, "on_demand": True, "ragged_rows": True}
    try:
        with xlrd.open_workbook(file_contents=data, logfile=io.StringIO(), **options) as book:
            sheet = book.sheet_by_name(name)
    except Exception:  # It meets damage with assertions and errors of many classes.
        return None
    seen = Appearance(from_1904=bool(book.datemode))
    formats = {key: NumberFormat(it.format_str, key) for key, it in book.format_map.items()}
    styles = {style.xf_index: formats.get(style.format_key) for style in book.xf_list}
    for row in range(sheet.nrows):
        for column, kind in enumerate(sheet.row_types(row)):
            if kind == xlrd.XL_CELL_ERROR:
                text = xlrd.error_text_from_code.get(sheet.cell_value(row, column), "#N/A")
                seen.show(row + 1, column, text)
            elif kind in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
                format = styles.get(sheet.cell_xf_index(row, column))
                if format and (format.is_date or format.is_special):
                    seen.show_number(row + 1, column, sheet.cell_value(row, column), format)
    seen.hidden_rows = [range(at + 1, at + 2) for at, it in sheet.rowinfo_map.items() if it.hidden]
    seen.hidden_columns = [range(at, at + 1) for at, it in sheet.colinfo_map.items() if it.hidden]
    return seen
