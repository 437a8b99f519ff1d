"""A sheet is read as a person sees it, whichever of the three formats holds it."""

import io
from dataclasses import dataclass, field
from typing import NamedTuple

import pytest
import xlrd
import xlsxwriter
import xlwt
from odf import number, style, table, text
from odf.opendocument import OpenDocumentSpreadsheet

from resolver.tables.reading import ReadOptions, read_table


class Styled(NamedTuple):
    """A number, its format in Excel, and the text that LibreOffice saves for it in an .ods file."""

    value: float
    code: str
    shown: str


@dataclass
class Sheet:
    """Everything counts from 0. A merge is (first row, last row, first column, last column)."""

    rows: list
    name: str = "Data"
    merges: list = field(default_factory=list)
    hidden_rows: tuple = ()
    hidden_columns: tuple = ()

    def filled(self):
        cells = ((r, c, cell) for r, row in enumerate(self.rows) for c, cell in enumerate(row))
        return (it for it in cells if it[2] != "")


def xlsx(*sheets):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        for sheet in sheets:
            page = book.add_worksheet(sheet.name)
            for top, bottom, left, right in sheet.merges:
                page.merge_range(top, left, bottom, right, "")
            for row, column, cell in sheet.filled():
                if isinstance(cell, Styled):
                    page.write(row, column, cell.value, book.add_format({"num_format": cell.code}))
                else:
                    page.write(row, column, cell)
            for row in sheet.hidden_rows:
                page.set_row(row, options={"hidden": True})
            for column in sheet.hidden_columns:
                page.set_column(column, column, options={"hidden": True})
    return "book", file.getvalue()


def xls(*sheets):
    book = xlwt.Workbook()
    for sheet in sheets:
        page = book.add_sheet(sheet.name, cell_overwrite_ok=True)
        for merge in sheet.merges:
            page.merge(*merge)
        for row, column, cell in sheet.filled():
            if isinstance(cell, Styled):
                page.write(row, column, cell.value, xlwt.easyxf(num_format_str=cell.code))
            elif cell == "#N/A":
                page.row(row).set_cell_error(column, "#N/A!")
            else:
                page.write(row, column, cell)
        for line in (*map(page.row, sheet.hidden_rows), *map(page.col, sheet.hidden_columns)):
            line.hidden = True
    book.save(file := io.BytesIO())
    return "book", file.getvalue()


def ods(*sheets):
    book = OpenDocumentSpreadsheet()
    zeros = number.NumberStyle(name="zeros")
    zeros.addElement(number.Number(minintegerdigits=5))
    book.automaticstyles.addElement(zeros)
    book.automaticstyles.addElement(
        style.Style(name="zip", family="table-cell", datastylename="zeros")
    )
    for sheet in sheets:
        book.spreadsheet.addElement(page := table.Table(name=sheet.name))
        spans = {
            (top, left): {
                "numberrowsspanned": bottom - top + 1,
                "numbercolumnsspanned": right - left + 1,
            }
            for top, bottom, left, right in sheet.merges
        }
        for column in range(max(map(len, sheet.rows))):
            shown = "collapse" if column in sheet.hidden_columns else "visible"
            page.addElement(table.TableColumn(visibility=shown))
        for row, cells in enumerate(sheet.rows):
            shown = "filter" if row in sheet.hidden_rows else "visible"
            page.addElement(line := table.TableRow(visibility=shown))
            for column, cell in enumerate(cells):
                line.addElement(ods_cell(cell, spans.get((row, column), {})))
    book.write(file := io.BytesIO())
    return "book", file.getvalue()


def ods_cell(cell, span):
    if cell == "":
        return table.TableCell(**span)
    if isinstance(cell, str):
        made, shown = table.TableCell(valuetype="string", **span), cell
    else:
        value, code, shown = cell if isinstance(cell, Styled) else (cell, "", str(cell))
        named = {"stylename": "zip"} if code == "00000" else {}
        made = table.TableCell(valuetype="float", value=value, **span, **named)
    made.addElement(text.P(text=shown))
    return made


every_format = pytest.mark.parametrize("saved", [xlsx, xls, ods])


def cells(table):
    return [list(table.frame.columns), *table.frame.to_numpy().tolist()]


CODES = [
    Styled(731, "00000", "00731"),
    Styled(731, "00000;@", "00731"),
    Styled(731, "[$-407]00000", "00731"),
    Styled(21341234, "00000\\-0000", "02134-1234"),
    Styled(2134, "[<=99999]00000;00000\\-0000", "02134"),
    Styled(21341234, "[<=99999]00000;00000\\-0000", "02134-1234"),
    Styled(612345678, '0#" "##" "##" "##" "##', "06 12 34 56 78"),
    Styled(612345678, "0#\\.##\\.##\\.##\\.##", "06.12.34.56.78"),
    Styled(5550100199, "[<=9999999]###\\-####;\\(###\\)\\ ###\\-####", "(555) 010-0199"),
    Styled(7700900042, '"0"#', "07700900042"),
    Styled(1234, '"C-"0000', "C-1234"),
]
AMOUNTS = [
    Styled(1234567, "#,##0", "1,234,567"),
    Styled(1234567, "#\\ ###\\ ##0", "1 234 567"),
    Styled(0, '#,##0.00 "€"', "0,00 €"),
    Styled(5, '0" kg"', "5 kg"),
    Styled(2.25, "0.0", "2.3"),
]


@every_format
def test_a_code_is_read_as_shown_and_an_amount_as_stored(saved):
    values = [*CODES, *AMOUNTS]
    table = read_table(saved(Sheet([[f"c{'x' * n}" for n in range(len(values))], values])))
    assert cells(table)[1] == [*(it.shown for it in CODES), *(str(it.value) for it in AMOUNTS)]
    assert table.notes == ()


def test_an_ods_style_pads_a_number_whose_text_a_script_left_bare():
    file = ods(Sheet([["name", "zip"], ["Ann", Styled(731, "00000", "731")]]))
    assert cells(read_table(file))[1] == ["Ann", "00731"]


@every_format
def test_a_format_that_cannot_be_applied_is_told(saved):
    table = read_table(saved(Sheet([["name", "code"], ["Ann", Styled(12, "000.00", "012.00")]])))
    assert cells(table)[1] == ["Ann", "12"]
    assert table.notes[0].startswith("book, row 2: a number's format could not be applied")


def test_an_xls_file_whose_formats_cannot_be_read_says_so(monkeypatch):
    monkeypatch.setattr(xlrd, "open_workbook", lambda **_: 1 / 0)
    table = read_table(xls(Sheet([["name", "zip"], ["Ann", CODES[0]]])))
    assert cells(table)[1] == ["Ann", "731"]
    assert "numbers may lack leading zeros" in table.notes[0]


def test_errors_and_early_dates_in_xls():
    rows = [["price", "born"], ["#N/A", Styled(-18_259, "dd/mm/yyyy", "")]]
    assert cells(read_table(xls(Sheet(rows))))[1] == ["#N/A", "1850-01-02"]


PEOPLE = [["a", "Ann", "Lee", "Hull"], ["b", "Bo", "Chan", "Bath"], ["c", "Cy", "Roy", "Ely"]]
TWO_ROWS = [["Ref", "Name", "", "Town"], ["", "First", "Last", ""]]


@every_format
@pytest.mark.parametrize("above", [[], [["Members"], []]], ids=["first", "under a title"])
@pytest.mark.parametrize("down", [(0, 3), ()], ids=["merged down", "only across"])
def test_a_merged_header_of_two_rows_is_one_header(saved, above, down):
    top = len(above)
    merges = [(top, top, 1, 2), *((top, top + 1, column, column) for column in down)]
    file = saved(Sheet([*above, *TWO_ROWS, *PEOPLE], merges=merges))
    table = read_table(file)
    assert cells(table) == [["Ref", "Name First", "Name Last", "Town"], *PEOPLE]
    assert f"rows {top + 1} and {top + 2}: merged cells make these one header" in table.notes[-1]
    assert cells(read_table(file, table.assumed)) == cells(table)


@every_format
@pytest.mark.parametrize("merge", [(0, 0, 1, 2), (0, 3, 4, 4)], ids=["a name", "a margin"])
def test_other_merged_cells_at_the_header_cost_no_record(saved, merge):
    rows = [[*row, "", "x"] for row in [TWO_ROWS[0], *PEOPLE]]
    assert read_table(saved(Sheet(rows, merges=[merge]))).frame["Ref"].tolist() == ["a", "b", "c"]


@every_format
def test_text_merged_over_rows_is_in_each_and_an_amount_only_in_the_first(saved):
    rows = [["firm", "name", "paid"], ["Acme", "Ann", 50], ["", "Bo", ""], ["", "Cy", 7]]
    table = read_table(saved(Sheet(rows, merges=[(1, 2, 0, 0), (1, 2, 2, 2)])))
    assert cells(table)[1:] == [["Acme", "Ann", "50"], ["Acme", "Bo", ""], ["", "Cy", "7"]]
    assert table.notes[0].startswith("book, row 3: text that is merged over several rows")


@every_format
def test_hidden_rows_and_columns_are_read_and_named(saved):
    rows = [["", *row] for row in [["Ref", "First", "Last", "Town"], *PEOPLE]]
    table = read_table(saved(Sheet(rows, hidden_rows=(1, 3), hidden_columns=(0, 3))))
    assert cells(table)[1:] == PEOPLE
    assert table.notes == (
        "book, rows 2 and 4: hidden or filtered out, and read all the same.",
        "book: hidden columns were read all the same: 'Last'.",
    )


@every_format
@pytest.mark.parametrize(
    ("name", "rows", "chosen"),
    [
        ("Sheet1", [["Report", "Members"], ["Date", "March"]], "Data"),
        ("Sheet1", [["Report", "All"], ["By", "Ann"], ["Year", 2024], ["For", "Bo"]], "Data"),
        ("Read me", [["Column", "Type", "Meaning"], ["Ref", "text", "the key"]], "Data"),
        ("Sheet1", [row[1:3] for row in [*PEOPLE, *PEOPLE]], "Sheet1"),
        ("Sheet1", [row[:3] for row in PEOPLE[:2]], "Sheet1"),
    ],
)
def test_a_cover_sheet_is_passed_over_and_a_small_table_is_not(saved, name, rows, chosen):
    file = saved(Sheet(rows, name), Sheet(PEOPLE * 3))
    assert read_table(file).assumed.sheet == chosen
    assert read_table(file, ReadOptions(sheet=name)).assumed.sheet == name


def test_a_list_of_one_column_is_read_in_place_of_its_cover():
    cover = Sheet([["Report", "Firms"], ["Date", "March"]], "Sheet1")
    firms = Sheet([[name] for name in ["firm", "Acme", "Orbit", "Zenith", "Apex"]])
    assert read_table(xlsx(cover, firms)).assumed.sheet == "Data"
